"""A detached process that holds a lock file for as long as it lives.

The lock is a POSIX record lock. No child inherits one, and the system names its holder, so that a process id
which has since been given to another is never signalled.
"""

import _signal  # type: ignore[import-not-found]
import fcntl
import posix
import struct
import sys
import time

from gatekit._system import files

# `struct flock`, and the places of its type and its process id.
_LAYOUT, _TYPE, _PID = ("hhqqi0q", 0, 4) if sys.platform == "linux" else ("qqihhi", 3, 2)
_SECONDS_TO_DIE = 2
_LOCK = 3  # Its descriptor there, by which a shell can tell the process from another with its id.


def start(lock: str, command: list[str], environment: dict[str, str]) -> None:
    """Run a command in a session of its own, with none of our streams, unless the lock is held."""
    if holder(lock):
        return
    descriptor = files.create(lock, 0)
    try:
        if not posix.fork():
            _become(descriptor, command, environment)
    finally:
        posix.close(descriptor)


def _become(lock: int, command: list[str], environment: dict[str, str]) -> None:
    try:
        posix.setsid()
        nothing = posix.open("/dev/null", posix.O_RDWR)
        for stream in range(3):
            posix.dup2(nothing, stream)
        posix.dup2(lock, _LOCK)
        posix.set_inheritable(_LOCK, True)
        posix.closerange(_LOCK + 1, max(map(int, posix.listdir("/dev/fd"))) + 1)
        fcntl.lockf(_LOCK, fcntl.LOCK_EX | fcntl.LOCK_NB)  # Last: closing any copy of the file would undo it.
        posix.chdir("/")
        posix.execve(command[0], command, environment)
    finally:
        posix._exit(0)


def holder(lock: str) -> int:
    """Return the id of the process that holds the lock, or 0 if there is none that we can see."""
    question = [fcntl.F_WRLCK if place == _TYPE else 0 for place in range(len(_LAYOUT.removesuffix("0q")))]
    try:
        with open(lock, "rb") as file:
            answer = struct.unpack(_LAYOUT, fcntl.fcntl(file, fcntl.F_GETLK, struct.pack(_LAYOUT, *question)))
    except OSError:
        return 0
    return 0 if answer[_TYPE] == fcntl.F_UNLCK else max(int(answer[_PID]), 0)


def end(lock: str, only: int = 0) -> None:
    """Kill the lock's holder, or `only` if that is the holder, and wait until it is gone."""
    if not (pid := holder(lock)) or only not in (0, pid):
        return
    try:
        posix.kill(pid, _signal.SIGKILL)  # No other signal ends one that is stopped.
    except OSError:
        return  # It is gone, or a sandbox allows no signal.
    give_up = time.monotonic() + _SECONDS_TO_DIE
    while holder(lock) == pid and time.monotonic() < give_up:
        time.sleep(0.002)


def own_id() -> int:
    return posix.getpid()


def peak_memory() -> int:
    """Return the most bytes that this process has had resident."""
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
