"""Gets a check's result: from a run that is under way, or else from a new one. Runs never overlap."""

import contextlib
import time
from collections.abc import Callable

from gatekit._actions.check_runner import job_for, run_check
from gatekit._model.checks import KILLED, PASSED, RUNNING, CheckRun, CheckTarget
from gatekit._store.check_runs import RunFiles, runs_folder
from gatekit._store.passes import Passes
from gatekit._system import files
from gatekit._system.detached import Detached
from gatekit._system.long_command import private_temp_folder

_SHORTEST_TICK, _TICK = 0.002, 0.02


def run_for_hook(target: CheckTarget, since: float, seconds: float) -> CheckRun:
    """Wait this long for a result. A run that takes longer goes on, and ends only if we are killed first.

    A run that finished after `since` counts as ours. So does a failure that nobody has been told of.
    """
    run_files, begun, started = _writable_run_files(target), time.monotonic(), None
    try:
        while True:
            if run_files.lock.try_acquire():
                if run := _shared_result(target, run_files, since, takes_unreported=True):
                    return run
                if started:
                    return CheckRun(KILLED)
                assert run_files.lock.descriptor is not None
                started = Detached(job_for.__module__, job_for(target, run_files), run_files.lock.descriptor)
                run_files.lock.release()  # The runner has it now.
            if time.monotonic() >= begun + seconds:
                if started:
                    started.let_go()
                return CheckRun(RUNNING)
            time.sleep(min(_TICK, _SHORTEST_TICK + (time.monotonic() - begun) / 50))
    finally:
        run_files.lock.release()
        if started:
            started.close()


def run_in_foreground(
    target: CheckTarget, since: float, echo: Callable[[bytes], None], on_wait: Callable[[], None]
) -> CheckRun:
    """Run a check here, with its output going to `echo`. If it is running, call `on_wait` and join it."""
    run_files, hooks_files = _writable_run_files(target), RunFiles(runs_folder(), target)
    is_apart = run_files.folder != hooks_files.folder and files.stat(hooks_files.lock_file)
    with contextlib.ExitStack() as stack:
        for each in (hooks_files, run_files) if is_apart else (run_files,):
            stack.callback(each.lock.release)
            if not each.lock.try_acquire():
                on_wait()
                while not each.lock.try_acquire():
                    time.sleep(_TICK)
            if run := _shared_result(target, each, since, takes_unreported=False):
                echo(f"{run.output}\n".encode() if run.output else b"")
                return run
        run = run_check(target, run_files, echo)
        run.is_reported = True
        run_files.save(run)
        return run


def _shared_result(
    target: CheckTarget, run_files: RunFiles, since: float, *, takes_unreported: bool
) -> CheckRun | None:
    """Return the result of another run on this content, if it answers this caller too."""
    run = run_files.load()
    if run and target.fingerprint in run.fingerprints:
        is_news = takes_unreported and not run.is_reported and run.ending != PASSED
        if since <= run.finished <= time.time() or is_news:
            run.is_reported = True
            with contextlib.suppress(OSError):
                run_files.save(run)
            return run
    is_passed = since <= (Passes(target.worktree).passed_at(target) or 0) <= time.time()
    return CheckRun(PASSED) if is_passed else None


def _writable_run_files(target: CheckTarget) -> RunFiles:
    """Return the run's files in the state folder or, if that is read-only, in the temporary one."""
    run_files = RunFiles(runs_folder(), target)
    try:
        files.touch(run_files.lock_file, time.time_ns())  # Or a sweep could take a lock that is in use.
    except OSError:
        return RunFiles(private_temp_folder(), target)
    return run_files
