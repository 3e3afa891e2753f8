"""A process that does one job for this one. It ends with this one, unless it is let go.

Its standard input is a pipe, the leash. The job comes through that, and then a second line if it is let go.
"""

import builtins
import contextlib
import importlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable

from gatekit._system.long_command import unwind_on_signals
from gatekit._system.shell_command import command_environment
from gatekit._text.paths import parent

_DESCRIPTORS = "/dev/fd"
_MAIN = "import sys; sys.path += sys.argv[2:]; __import__(sys.argv[1], fromlist=['main']).main()"


class Detached:
    """Runs a module's `main`, which inherits one descriptor and has to start with `become_detached`."""

    def __init__(self, module: str, job: bytes, inherited: int) -> None:
        theirs, ours = os.pipe()
        self._leash = open(ours, "wb", buffering=0)  # noqa: SIM115
        try:
            wait = (_fork if _may_fork() else _spawn)(module, theirs, inherited)
        finally:
            os.close(theirs)
        self._leash.write(job + b"\n")
        wait()  # Only until it has forked.

    def let_go(self) -> None:
        with contextlib.suppress(OSError):
            self._leash.write(b"\n")

    def close(self) -> None:
        self._leash.close()


def become_detached() -> bytes:
    """Begin the `main` of a `Detached` process, and return its job."""
    job = sys.stdin.buffer.readline()
    if os.fork():
        os._exit(0)

    def watch_leash() -> None:
        if not os.read(0, 1):
            os.kill(os.getpid(), signal.SIGTERM)

    unwind_on_signals()
    threading.Thread(target=watch_leash, daemon=True).start()
    return job


def _may_fork() -> bool:
    """Whether a shim seems to have started us. A program that embeds gatekit may not survive a fork."""
    is_alone = bool(sys.flags.isolated and sys.flags.no_site) and threading.active_count() == 1
    return is_alone and os.path.isdir(_DESCRIPTORS)  # A sandbox may hide that.


def _spawn(module: str, leash: int, inherited: int) -> Callable[[], object]:
    libraries = [parent(parent(parent(__file__))), *filter(os.path.isabs, sys.path)]
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-c", _MAIN, module, *libraries],
        cwd="/",
        env=command_environment(),
        stdin=leash,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[inherited],
        start_new_session=True,
    ).wait


def _fork(module: str, leash: int, inherited: int) -> Callable[[], object]:
    """Do as `_spawn` does, but save starting Python and importing all again."""
    if child := os.fork():
        return lambda: os.waitpid(child, 0)
    try:
        os.setsid()
        os.chdir("/")
        for stream, source in enumerate([leash, *[os.open(os.devnull, os.O_WRONLY)] * 2]):
            os.dup2(source, stream)
        os.closerange(3, inherited)
        os.closerange(inherited + 1, max(map(int, os.listdir(_DESCRIPTORS))) + 1)
        builtins.__import__ = importlib.__import__  # The hook's own reads a file that is now closed.
        sys.modules[module].main()
    finally:
        os._exit(0)
