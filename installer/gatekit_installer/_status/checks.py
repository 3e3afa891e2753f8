"""Whether each check holds on the files as they are now. No check is run."""

import contextlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gatekit._facade.engine import PASSED, CheckTarget, MachineEnvironment, has_pass, targets_in
from gatekit._facade.events import CannotJudgeError
from gatekit._facade.policy import Check, PolicyError, project_root
from gatekit._facade.store import Install, Passes, RunFiles, current_policy, git_root, runs_folder
from gatekit_installer._checks.running import environment_in
from gatekit_installer._model.target import load, policy_file_for
from gatekit_installer._options import Options

HOLDS, RUNNING, EXPIRED, NOT_RUN = "passed", "running", "expired", "not run"
FAILED, FAILED_EARLIER = "failed", "failed earlier"  # On these files, and on other content.
NO_FILES, UNKNOWN = "no files", "unknown"


@dataclass(frozen=True)
class CheckStanding:
    """One check in one folder. These fields are the keys of an item of `checks` in `status --json`."""

    name: str
    folder: str
    state: str
    time: float | None = None
    """When it passed or failed."""
    log: str = ""
    """The output of a run that failed, or that is under way."""
    problem: str = ""
    """Why the state is not known."""


class Standings:
    """Use one for all hosts, so that git is asked once about each check's files."""

    def __init__(self, cwd: Path) -> None:
        self._cwd = cwd
        self._environment_in = cache(environment_in)
        self._known: dict[tuple[str, str, str, float | None], list[CheckStanding]] = {}

    def of_install(self, install: Install) -> list[CheckStanding]:
        top = git_root(str(self._cwd))
        is_in_git = Path(top, ".git").exists()
        if install.scope == "user" and not is_in_git:
            return []  # This may be the home folder, and reading all of it would take minutes.
        try:
            checks = current_policy(install, only_looks=True)[0]["checks"]
        except CannotJudgeError:
            return []  # The install's own problems name the cause.
        worktree = top if is_in_git else install.root
        return [each for check in checks.values() for each in self._of_check(check, worktree)]

    def of_policy(self, options: Options) -> list[CheckStanding]:
        """For a policy that is in no host, but may serve git's hooks or CI."""
        with contextlib.suppress(PolicyError):
            file = policy_file_for(self._cwd, options)
            checks, worktree = load(file).policy["checks"].values(), str(project_root(self._cwd, file))
            if options.scope != "user":
                return [each for check in checks for each in self._of_check(check, worktree)]
        return []

    def _of_check(self, check: Check, worktree: str) -> list[CheckStanding]:
        name = check["name"]
        if (key := (name, check["key"], worktree, check["expires"])) not in self._known:
            env = self._environment_in(worktree)
            try:
                found = [_standing(target, env) for target in targets_in(check, worktree, env)]
            except CannotJudgeError as error:
                found = [CheckStanding(name, "", UNKNOWN, problem=str(error))]
            self._known[key] = found or [CheckStanding(name, "", NO_FILES)]
        return self._known[key]


def _standing(target: CheckTarget, env: MachineEnvironment) -> CheckStanding:
    name, folder, run_files = target.check["name"], target.folder, RunFiles(runs_folder(), target)
    when, has_passed = Passes(target.worktree).latest(target)
    if has_pass(target, env):
        return CheckStanding(name, folder, HOLDS, when)
    if run_files.is_running():
        return CheckStanding(name, folder, RUNNING, log=run_files.log)
    if has_passed:
        return CheckStanding(name, folder, EXPIRED, when)
    failure = run if (run := run_files.load()) and run.ending != PASSED else None
    if failure and target.fingerprint in failure.fingerprints:
        return CheckStanding(name, folder, FAILED, failure.finished, failure.log)
    if when:  # In another worktree, or in the agent's own run, which leaves no log.
        return CheckStanding(name, folder, FAILED, when)
    if failure:
        return CheckStanding(name, folder, FAILED_EARLIER, failure.finished, failure.log)
    return CheckStanding(name, folder, NOT_RUN)
