"""Runs a check, and records what that says about its content. Hooks do it in a process of its own."""

import time
from collections.abc import Callable

from gatekit._actions.check_output import CheckOutput
from gatekit._model.checks import BROKEN, EXITED, PASSED, TIMED_OUT, UNSTABLE, CheckRun, CheckTarget
from gatekit._model.errors import CannotJudgeError
from gatekit._store.check_runs import RunFiles
from gatekit._store.passes import Passes, file_name
from gatekit._system import files
from gatekit._system.detached import become_detached
from gatekit._system.long_command import run_long_command
from gatekit._system.shell_command import policy_variables
from gatekit._text import json
from gatekit._watch import Watched

_RUNNING = "GATEKIT_RUNNING_CHECKS"


def is_inside(target: CheckTarget) -> bool:
    """Whether this process was started by that very check, as through `pre-commit run`."""
    return file_name(target.slot) in files.getenv(_RUNNING)


def run_check(target: CheckTarget, run_files: RunFiles, echo: Callable[[bytes], None]) -> CheckRun:
    """Run it, and once more if the watched files changed meanwhile. The caller holds the run's lock."""
    check, run, started = target.check, CheckRun(UNSTABLE), time.monotonic()
    after = _look(target)
    for _ in range(2):
        before = after
        ran_on = CheckTarget(check, target.worktree, target.folder, before.fingerprint(target.folder))
        run.fingerprints.append(ran_on.fingerprint)
        status, run.output = _run_once(target, run_files.log, echo)
        after = _look(ran_on)
        is_stable = after.fingerprint(target.folder) == ran_on.fingerprint
        run.ending = TIMED_OUT if status is None else EXITED if status else PASSED if is_stable else UNSTABLE
        if run.ending != UNSTABLE:
            Passes(target.worktree).record(ran_on, has_passed=run.ending == PASSED)
        if is_stable or status is None:
            break
    run.status, run.log = status or 0, run_files.log
    run.changed = [path for path in after.differing_from(before) if path.startswith(target.folder)][:20]
    run.seconds, run.finished = time.monotonic() - started, time.time()
    return run


def _look(likely: CheckTarget) -> Watched:
    """Return the watched files as they are now. Where they still are the target's, that takes less of git."""
    found = Watched(likely.worktree, likely.check["watch"])
    quick = found.unconverted()
    return quick if quick.fingerprint(likely.folder) == likely.fingerprint else found


def _run_once(target: CheckTarget, log: str, echo: Callable[[bytes], None]) -> tuple[int | None, str]:
    output = CheckOutput(log)

    def consume(chunk: bytes) -> None:
        output.add(chunk)
        echo(chunk)

    try:
        check = target.check
        variables = policy_variables(target.worktree, check["policy_folder"])
        variables[_RUNNING] = f"{files.getenv(_RUNNING)} {file_name(target.slot)}"
        status = run_long_command(check["run"], target.place, variables, check["timeout"], consume)
    finally:
        text = output.close()
    return status, text


def job_for(target: CheckTarget, run_files: RunFiles) -> bytes:
    """Describe a run for `main`. Paths are in hex, since they need not be valid text."""
    paths = (target.worktree, target.folder, run_files.folder)
    return json.dumps(
        [target.check, target.fingerprint, *(each.encode(errors="surrogateescape").hex() for each in paths)]
    )


def main() -> None:
    """Be the detached process of one run, which has inherited its lock."""
    check, fingerprint, *paths = json.loads(become_detached())
    worktree, folder, runs_folder = (bytes.fromhex(each).decode(errors="surrogateescape") for each in paths)
    target = CheckTarget(check, worktree, folder, fingerprint)
    run_files = RunFiles(runs_folder, target)
    try:
        run = run_check(target, run_files, echo=lambda _: None)
    except (OSError, CannotJudgeError) as error:
        run = CheckRun(BROKEN)
        run.output, run.finished = str(error), time.time()
    run.fingerprints.append(fingerprint)
    run_files.save(run)
