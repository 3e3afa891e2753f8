"""Runs a command of the policy's, and ends all that it started if it takes too long or prints too much."""

import contextlib
import math
import os
import signal
import subprocess
import sys
import time

from gatekit._model.errors import CannotJudgeError
from gatekit._system import deadline
from gatekit._system.stdio import HEAD_VARIABLE

_SECONDS_TO_START = 5
_LONGEST_OUTPUT = 64 * 1024
_MOST_PRINTED = 256 << 20  # It all lands in the temporary folder, which may be in memory.
_TICK = 0.005
# Its input ends if the hook is killed. It then gives process group $1 its $2 seconds, so that a formatter can
# finish the file that it is writing.
_WATCHDOG = """read -r _; left=$2
while kill -0 "-$1"; do
  [ $((left -= 1)) -lt 0 ] && kill -9 "-$1" && exit
  sleep 1
done"""


class Ended:
    """How a command ended, with the start of its output and the end of its errors."""

    def __init__(self, status: int | None, timeout: float, output: bytes, errors: bytes) -> None:
        self.status, self.output, self.errors = status, output, errors  # No status: it was timed out.
        self.how = f"did not end within {timeout:g} seconds" if status is None else f"exited with {status}"

    def as_error(self) -> CannotJudgeError:
        last_line = self.errors.decode(errors="replace").strip().rpartition("\n")[2][:200]
        return CannotJudgeError(self.how, last_line and f" (it said: {last_line})")


def shell_words(line: str, *arguments: str) -> list[str]:
    """Return the words that run a shell line with these positional arguments."""
    return ["/bin/sh", "-c", line, "/bin/sh", *arguments]


def run_command(
    words: list[str],
    folder: str,
    variables: dict[str, str],
    stdin: bytes,
    timeout: float,
    *,
    merged: bool = False,
) -> Ended:
    """Run a program. If `merged`, all that it prints counts as errors. Raises CannotJudgeError."""
    import tempfile  # Not for those who want only the environment.

    pause = _DeadlinePause()
    # Files, not pipes: a child left running in the background must not hold the hook up.
    try:
        with (
            tempfile.TemporaryFile() as source,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            source.write(stdin)
            source.seek(0)
            pause.begin()
            process = subprocess.Popen(
                words,
                cwd=folder,
                env=command_environment() | variables,
                stdin=source,
                stdout=err if merged else out,
                stderr=err,
                start_new_session=True,
            )
            status = _wait(process, timeout, pause, (out.fileno(), err.fileno()))
            skipped = max(0, os.fstat(err.fileno()).st_size - _LONGEST_OUTPUT)
            output = os.pread(out.fileno(), _LONGEST_OUTPUT, 0)
            return Ended(status, timeout, output, os.pread(err.fileno(), _LONGEST_OUTPUT, skipped))
    except OSError as error:
        pause.end()
        raise CannotJudgeError(f"could not be started ({error})") from None


class _DeadlinePause:
    """Puts the hook's deadline off while a child starts. Striking inside Popen, it would leave that running.

    The signal is not blocked instead, since the child would inherit that.
    """

    def __init__(self) -> None:
        left = deadline.seconds_left()
        self._due = time.monotonic() + left if left else None

    def begin(self) -> None:
        self._move(_SECONDS_TO_START)

    def end(self) -> None:
        self._move(0)

    def _move(self, later_by: float) -> None:
        if self._due is not None:
            deadline.move(max(self._due + later_by - time.monotonic(), 0.001))


def _wait(
    process: "subprocess.Popen[bytes]", timeout: float, pause: _DeadlinePause, outputs: tuple[int, int]
) -> int | None:
    due, watchdog = time.monotonic() + timeout, None
    try:
        watchdog = _watchdog_for(process.pid, timeout)
        pause.end()
        while process.poll() is None and time.monotonic() < due:
            if sum(os.fstat(each).st_size for each in outputs) > _MOST_PRINTED:
                raise CannotJudgeError(f"was ended for printing more than {_MOST_PRINTED >> 20} MB")
            time.sleep(_TICK)
        return process.returncode
    finally:
        if process.returncode is None:
            # macOS denies a signal to a group that has just ended, and a sandbox may deny any.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(1)  # An interrupted poll may have left Popen's own lock taken.
        if watchdog:
            with watchdog, contextlib.suppress(PermissionError):
                os.kill(watchdog.pid, signal.SIGKILL)


def _watchdog_for(group: int, timeout: float) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        shell_words(_WATCHDOG, str(group), str(math.ceil(timeout))),
        cwd="/",
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def policy_variables(worktree: str, policy_folder: str) -> dict[str, str]:
    """Return the variables by which a policy's own code finds the project and the files beside the policy."""
    return {"GATEKIT_ROOT": worktree, "GATEKIT_POLICY_DIR": policy_folder}


def command_environment() -> dict[str, str]:
    """Return the hook's environment, with programs installed beside gatekit at the end of the PATH."""
    environment = {name: value for name, value in os.environ.items() if name != HEAD_VARIABLE}
    path = environment.get("PATH") or os.defpath
    return environment | {"PATH": os.pathsep.join([path, os.path.dirname(sys.executable)])}
