"""A sandbox in which the warm evaluator is on, and its answers are counted."""

import shlex
import sys
import time
from pathlib import Path

import psutil

from gatekit._codecs import CODECS
from gatekit._system import daemon
from tests.support.sandbox import Sandbox

START = """
import sys
preface, policy, host, library, dependencies = sys.argv[1:]
sys.path += [library, *dependencies.split(":")]
from gatekit._hook.warm import takeover
takeover._MAIN = preface + takeover._MAIN
takeover.start_worker(takeover.Install("", host, "", "", policy), [library, *dependencies.split(":")])
"""


class WarmSandbox(Sandbox):
    def __enter__(self):
        assert self.attempt("warm", "on").returncode == 0
        self._tally = self.root / "answers"
        self._tally.touch()
        self.edit_client("&& leave", f"&& echo >>{shlex.quote(str(self._tally))} && leave")
        return self

    def __exit__(self, *_):
        assert self.attempt("warm", "off").returncode == 0
        wait_until(lambda: not self.processes())

    def edit_client(self, old, new):
        client = self.state / "warm/client-1.sh"
        before, after = client.read_text().split(old)
        client.write_text(before + new + after)

    def answers(self):
        """How many replies hooks have had from a worker."""
        return self._tally.stat().st_size

    def install(self, *arguments, **options):
        done = super().install(*arguments, **options)
        self.start_workers()
        self._tally.write_bytes(b"")
        return done

    def start_workers(self, preface=""):
        """As a hook would, so that even a test's first call is warm. They first run `preface`."""
        for cache in self.state.glob("policies/**/*.json"):
            if cache.stem in CODECS:
                policy = f"/{cache.parent.relative_to(self.state / 'policies')}"
                libraries = cache.with_name("runtime").read_text().splitlines()[1:]
                arguments = (START, preface, policy, cache.stem, *libraries)
                assert not self.run(sys.executable, "-I", "-S", "-c", *arguments).stderr
                await_worker(self, self.state / f"warm/workers-1{policy}/{cache.stem}")

    def processes(self):
        """This sandbox's workers, found without asking gatekit."""
        return [
            each
            for each in psutil.process_iter(["cmdline"])
            if any(Path(word).is_relative_to(self.state / "warm") for word in each.info["cmdline"] or ())
        ]


def await_worker(sandbox, folder=None):
    """Wait until a worker takes requests, and return its process."""
    folder = folder or wait_until(lambda: next(sandbox.state.glob("warm/**/lock"), None)).parent

    def ready():
        current, pid = folder / "current", daemon.holder(str(folder / "lock"))
        return current.exists() and current.read_text().startswith(f"{pid} ") and pid

    return psutil.Process(wait_until(ready))


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.01)
    return result
