"""Runs a command that may take long and print much. Whoever is killed, none of its processes is left."""

import contextlib
import os
import signal
import stat
import subprocess
import sys
import time
from collections.abc import Callable

from gatekit._system.processes import readable
from gatekit._system.shell_command import command_environment

# It reads a process group's id. At the end of its input, which means that we are gone, it kills that group.
_WATCHDOG = 'read -r group && { read -r _; kill -s KILL -- "-$group"; }'
# The command gives its own id before it starts, since we may be killed before we have learnt it.
_ANNOUNCED = 'echo $$ >&0; exec /bin/sh -c "$1" </dev/null'
_GRACE, _TICK, _CHUNK = 2, 0.02, 1 << 16


def run_long_command(
    command: str, folder: str, variables: dict[str, str], timeout: float, consume: Callable[[bytes], None]
) -> int | None:
    """Run a shell line with no input, and pass on what it prints. Return its status, or None on a timeout."""
    with _start(["/bin/sh", "-c", _WATCHDOG], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as watchdog:
        assert watchdog.stdin
        line, to_watchdog = ["/bin/sh", "-c", _ANNOUNCED, "sh", command], watchdog.stdin.fileno()
        process = _start(line, stdin=to_watchdog, stdout=subprocess.PIPE, cwd=folder, **variables)
        try:
            return _follow(process, time.monotonic() + timeout, consume)
        finally:
            with process:
                _end(process)
                with contextlib.suppress(PermissionError):  # A sandbox may allow no signal.
                    watchdog.kill()


def _start(
    command: list[str], *, stdin: int, stdout: int, cwd: str = "/", **variables: str
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command,
        bufsize=0,
        cwd=cwd,
        env=command_environment() | variables,
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )


def _follow(process: "subprocess.Popen[bytes]", due: float, consume: Callable[[bytes], None]) -> int | None:
    """Read until the process ends. Its output need not end with it, if it has left a child running."""
    assert process.stdout
    still_open = [output := process.stdout.fileno()]
    while time.monotonic() < due:
        status = process.poll()
        if not still_open:
            with contextlib.suppress(subprocess.TimeoutExpired):
                return process.wait(_TICK)
        elif readable(still_open, _TICK if status is None else 0):
            # Once it has ended, one read takes all that a pipe can hold.
            if chunk := os.read(output, _CHUNK if status is None else 16 * _CHUNK):
                consume(chunk)
            else:
                still_open.clear()
        if status is not None:
            return status
    return None


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End its process group, and any descendant that has left that. They get a moment to tidy up."""
    strays = _descendants(process.pid) if process.poll() is None else []
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(OSError):
            os.killpg(process.pid, number)
        for send_signal in strays:
            send_signal(number)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_GRACE)


def _descendants(pid: int) -> list[Callable[[int], None]]:
    """Return a function for each that signals it, unless it has ended and its id is someone else's."""
    import psutil

    def signaller(child: psutil.Process) -> Callable[[int], None]:
        def send_signal(number: int) -> None:
            with contextlib.suppress(psutil.Error, OSError):
                child.send_signal(number)

        return send_signal

    with contextlib.suppress(psutil.Error, OSError):  # A sandbox may not list processes.
        return [*map(signaller, psutil.Process(pid).children(recursive=True))]
    return []


def unwind_on_signals() -> None:
    """Have a request to end run the `finally` blocks, which end what was started."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # If our parent ignores it, every child seems to exit 0.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))


def private_temp_folder() -> str:
    """Return a folder under the temporary one that is this user's alone."""
    import tempfile  # These take longer to import than a quick check to run.
    from pathlib import Path

    folder = Path(tempfile.gettempdir(), f"gatekit-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
    return str(folder) if is_ours else tempfile.mkdtemp(prefix="gatekit-")
