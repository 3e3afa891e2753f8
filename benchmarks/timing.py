"""Times whole processes, and keeps what to print at the end."""

import os
import shutil
import socket
import statistics
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.support.agent import encode

# A child's peak memory starts from its parent's, so a small process has to be the parent.
_PEAK = """
import posix, sys
print("", posix.wait4(posix.posix_spawn(sys.argv[1], sys.argv[1:], posix.environ), 0)[2][2])
"""


@dataclass
class Process:
    label: str
    argv: list[str]
    env: dict[str, str]
    stdin: bytes = b""
    seconds: list[float] = field(default_factory=list)
    output: bytes = b""
    average: Callable[[list[float]], float] = statistics.median
    parts: dict[str, float] = field(default_factory=dict)
    """The milliseconds of the average that each cause accounts for."""

    def prepare(self):
        """All that is not the process itself. Hosts give a hook a socket or a pipe."""
        self._ours, self._theirs = socket.socketpair()
        self._out = os.pipe()
        self._feeder = threading.Thread(target=self._feed)
        self._feeder.start()
        self._feeder.join(0.002)

    def run(self):
        actions = [(os.POSIX_SPAWN_DUP2, self._theirs.fileno(), 0), (os.POSIX_SPAWN_DUP2, self._out[1], 1)]
        started = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(self.argv[0], self.argv, self.env, file_actions=actions), 0)
        self.seconds.append(time.perf_counter() - started)
        assert status == 0

    def finish(self):
        self._theirs.close()
        self._feeder.join()
        os.close(self._out[1])
        with open(self._out[0], "rb") as out:
            self.output = out.read()

    def once(self):
        self.prepare()
        self.run()
        self.finish()

    def peak_megabytes(self):
        measured = Process("", [sys.executable, "-I", "-S", "-c", _PEAK, *self.argv], self.env, self.stdin)
        measured.once()
        peak = int(measured.output.split()[-1])
        return peak / (2**20 if sys.platform == "darwin" else 2**10)

    @property
    def milliseconds(self):
        return self.average(self.seconds) * 1000

    def _feed(self):
        with self._ours:
            try:
                self._ours.sendall(self.stdin)
            except OSError:
                return  # It answered without reading everything.


def hook_process(label, agent, payload):
    (command,) = agent.commands(payload["hook_event_name"], payload["tool_name"])
    argv = [shutil.which(agent.shell_program), "-c", command]
    return Process(label, argv, agent.sandbox.env | agent.env(), encode(payload))


def empty_shell(program, env):
    return Process(f"{os.path.basename(program)} -c :", [shutil.which(program), "-c", ":"], env)


def empty_python(env):
    return Process("python -I -S -c pass", [sys.executable, "-I", "-S", "-c", "pass"], env)


def verdict(figure, target):
    return f"{target} {'met' if figure <= target else 'MISSED'}" if target else ""


@dataclass(frozen=True)
class Row:
    hook: Process
    baseline: Process
    target: float | None
    megabytes: float | None = None
    most_megabytes: float | None = None

    @property
    def ratio(self):
        return self.hook.milliseconds / self.baseline.milliseconds

    def __str__(self):
        memory = f" ({verdict(self.megabytes, self.most_megabytes)})" if self.most_megabytes else ""
        cells = (self.hook.label, f"{self.hook.milliseconds:.2f}", f"`{self.baseline.label}`")
        cells += (
            f"{self.baseline.milliseconds:.2f}",
            f"{self.ratio:.2f}",
            verdict(self.ratio, self.target),
            f"{self.megabytes:.0f}{memory}" if self.megabytes else "",
        )
        parts = (
            f"| - of that, {name} | {ms:.2f} | | | {ms / self.baseline.milliseconds:.2f} | | |"
            for name, ms in sorted(self.hook.parts.items())
        )
        return "\n".join([f"| {' | '.join(cells)} |", *parts])


HEADING = "| Case | ms | Baseline | ms | Ratio | Target | Peak MB, at most |\n|---|--:|---|--:|--:|---|--:|"
