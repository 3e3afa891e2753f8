"""Runs checks in the foreground. Their passes are the ones that hooks go by."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gatekit._facade.engine import PASSED, CheckTarget, MachineEnvironment, ending_of, has_pass, targets_in
from gatekit._facade.events import CannotJudgeError, codec_for
from gatekit._facade.hook import is_inside, run_in_foreground
from gatekit._facade.policy import Check
from gatekit._facade.store import Install
from gatekit_installer._checks.pass_cache import PassCache
from gatekit_installer._errors import InstallError
from gatekit_installer._model.target import ANY_HOST


@dataclass(frozen=True)
class CheckResult:
    """One check in one folder. These fields are the keys of `check --json`."""

    name: str
    folder: str
    passed: bool
    skipped: bool
    """It had passed on this content already."""
    exit_status: int | None = None
    seconds: float = 0
    problem: str = ""
    log: str = ""


class Listener(Protocol):
    """Hears how the checks go, as `_cli.check.CheckPrinter` does."""

    def starting(self, target: CheckTarget) -> None: ...

    def waiting(self, target: CheckTarget) -> None:
        """Another process is running this check, and its result will do."""

    def output(self, chunk: bytes) -> None: ...

    def finished(self, target: CheckTarget, result: CheckResult) -> None: ...


def run_checks(
    checks: Sequence[Check],
    worktree: str,
    listener: Listener,
    *,
    folders: Sequence[str] = (),
    force: bool = False,
    cache: PassCache | None = None,
) -> list[CheckResult]:
    """Run a compiled policy's `checks` in a worktree, but for those that have passed on its content.

    `folders` limits the checks that have `each`. A check that fails does not stop the others.
    """
    results = []
    try:
        for check in checks:
            for folder in _folders(check, worktree, folders):
                since, env = time.time(), environment_in(worktree)  # Anew, since a check may change files.
                for target in targets_in(check, worktree, env, [folder]):
                    if is_inside(target):
                        continue  # It would wait for itself.
                    if not force and (has_pass(target, env) or (cache and cache.has_pass(target, env))):
                        results.append(CheckResult(check["name"], folder, passed=True, skipped=True))
                    else:
                        results.append(run_target(target, since, listener))
                    if cache:
                        cache.follow(target, env if results[-1].skipped else environment_in(worktree))
                    listener.finished(target, results[-1])
    except CannotJudgeError as error:
        raise InstallError(str(error)) from None
    return results


def environment_in(worktree: str) -> MachineEnvironment:
    return MachineEnvironment(Install("", ANY_HOST, "project", worktree), codec_for(ANY_HOST))


def _folders(check: Check, worktree: str, chosen: Sequence[str]) -> list[str]:
    found = [target.folder for target in targets_in(check, worktree, environment_in(worktree))]
    if not found:
        raise InstallError(f'`each` of check "{check["name"]}" matches no folder with watched files')
    return [folder for folder in found if not (folder and chosen) or folder in chosen]


def run_target(target: CheckTarget, since: float, listener: Listener) -> CheckResult:
    listener.starting(target)
    run = run_in_foreground(target, since, listener.output, lambda: listener.waiting(target))
    has_passed = run.ending == PASSED
    problem = "" if has_passed else ending_of(target, run)
    status = run.status if has_passed or run.status else None
    seconds = round(run.seconds, 2)
    return CheckResult(
        target.check["name"], target.folder, has_passed, False, status, seconds, problem, run.log
    )
