"""The time that hooks add to a tool call inside the pinned Claude Code. `make bench-claude` runs this.

A call's time is from the scripted model's reply to the host's next request. One session has no hook, and
the sessions take turns call by call, so that a slow moment of the machine's falls on all alike.
"""

import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import mix, session, traffic
from benchmarks.timing import Process, Row
from gatekit_installer._scripted_model.session import run_host
from tests.hosts.commands import COMMANDS, Run
from tests.hosts.drivers import DRIVERS
from tests.hosts.host import Host
from tests.hosts.script import StepScript
from tests.hosts.steps import Read, Shell, Write
from tests.support.sandbox import Sandbox
from tests.support.warm import await_worker

pytestmark = pytest.mark.real_host

ROUNDS = 30
SECONDS = 900
CASES = {
    "Read": lambda n: Read(f"src/part{n % 20 + 1}/module_{n // 20}.py"),
    "Edit": lambda n: Write(f"src/new{n}.py", "".join(map(mix.CODE.format, range(n, n + 10)))),
    "Unrelated shell command": lambda n: Shell(traffic.UNRELATED),
    "Run of the checks": lambda n: Shell("uv run ruff check && uv run pytest"),
    "Commit whose checks have passed": lambda n: Shell(traffic.COMMIT),
}
STEPS = [step(number) for number in range(ROUNDS) for step in CASES.values()]


class TimedScript(StepScript):
    """Gives the next call only on its turn, and passes the turn on when that call's result comes."""

    def __init__(self, sandbox):
        super().__init__(DRIVERS["claude"], STEPS, sandbox.project)
        self.sandbox, self.seconds = sandbox, []
        self.turn, self.following = threading.Semaphore(0), self
        self._sent = None

    def reply(self, request):
        if not request.is_turn:
            return super().reply(request)
        if self._sent:
            self.seconds.append(time.perf_counter() - self._sent)
        reply = super().reply(request)
        if self._sent:
            self.following.turn.release()
        if reply.calls:
            assert self.turn.acquire(timeout=120), "another session has stopped"
            time.sleep(0.05)  # For the host before this one to come to rest.
        self._sent = time.perf_counter() if reply.calls else None
        return reply

    def play(self):
        def start(url):
            command = COMMANDS["claude"](Run(self.driver, url, "Run the scripted steps.", STEPS, False, ()))
            return command, self.sandbox.env | self.driver.environment(url)

        run_host(self, start, cwd=self.sandbox.project, timeout=SECONDS)
        assert len(self.seconds) == len(STEPS)
        assert self.sandbox.git("log", "--format=%s").split().count("Fix") == ROUNDS

    def times_of(self, case):
        return self.seconds[[*CASES].index(case) :: len(CASES)]


def test_added_time(tmp_path_factory, rows, request):
    def prepared(recipes, *, is_warm=False):
        sandbox = Sandbox(tmp_path_factory.mktemp("box"))
        session.make_project(sandbox)
        if is_warm:
            sandbox.gatekit("warm", "on")
            request.addfinalizer(lambda: sandbox.gatekit("warm", "off"))
        if recipes is not None:
            session.install(sandbox, "claude", recipes)
        Host("claude", sandbox)
        return TimedScript(sandbox)

    bare, gated = prepared(None), {name: prepared(recipes) for name, recipes in session.POLICIES.items()}
    gated |= {f"{name}, warm": prepared(recipes, is_warm=True) for name, recipes in session.POLICIES.items()}
    scripts = [bare, *gated.values()]
    for script, following in zip(scripts, [*scripts[1:], bare], strict=True):
        script.following = following
    bare.turn.release()
    with ThreadPoolExecutor(len(scripts)) as pool:
        [*pool.map(TimedScript.play, scripts)]
    for name, script in gated.items():
        assert len([*script.sandbox.state.glob("checks/passes/*")]) == 2 * ROUNDS, "the hooks did not run"
        if name.endswith("warm"):
            await_worker(script.sandbox)
        for case in CASES:
            pairs = zip(script.times_of(case), bare.times_of(case), strict=True)
            added = 1000 * statistics.median(ours - theirs for ours, theirs in pairs)
            label = f"{case} in Claude Code, {name}: {added:+.1f} ms"
            baseline = Process("no hook", [], {}, seconds=bare.times_of(case))
            rows.append(Row(Process(label, [], {}, seconds=script.times_of(case)), baseline, None))
