"""Run a host in a process group of its own."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

POLL_SECONDS = 0.02
GRACE_SECONDS = 2


def run(
    command: Sequence[str], cwd: Path, env: Mapping[str, str], timeout: float, give_up: Callable[[], bool]
) -> tuple[int | None, str]:
    """Return the exit code, or None if the host had to be ended, and its output."""
    deadline = time.monotonic() + timeout
    # A pipe would stay open for as long as any command that the host left in the background.
    with tempfile.TemporaryFile() as output:
        host = subprocess.Popen(
            command,
            cwd=cwd,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            while host.poll() is None and time.monotonic() < deadline and not give_up():
                time.sleep(POLL_SECONDS)
            exit_code = host.returncode
        finally:
            if host.returncode is None:
                _end_group(host)
        output.seek(0)
        return exit_code, output.read().decode(errors="replace")


def _end_group(host: subprocess.Popen[bytes]) -> None:
    # SIGTERM first, so that the host can end the commands that it runs in other groups.
    for ending in (signal.SIGTERM, signal.SIGKILL):
        # macOS reports a group of zombies as a permission error.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(host.pid, ending)
        with suppress(subprocess.TimeoutExpired):
            host.wait(GRACE_SECONDS)
