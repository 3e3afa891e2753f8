"""The engine's `Checks` for this machine: git for content, and the state folder for passes."""

import time

from gatekit._model.checks import PASSED, CheckRun, CheckTarget
from gatekit._model.git import Push, Tip
from gatekit._store.passes import Passes
from gatekit._system import deadline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from gatekit._watch import Watched
    from gatekit._watch.survey import Survey

# Seconds left over for the reply. Running out of time would follow on_error, which may let the call through.
_MARGIN = 8


class MachineChecks:
    def __init__(self, look: "Callable[[], Survey]", since: float) -> None:
        self._look, self._since = look, since
        self._runs: dict[str, list[CheckRun]] = {}

    def run(self, targets: list[CheckTarget], wait: float) -> list[tuple[CheckTarget, CheckRun]]:
        """Run checks one after another, up to the first that does not pass, for `wait` seconds in all."""
        from gatekit._actions.checks import run_for_hook

        done = []
        for target in {each.slot: each for each in targets}.values():
            seconds = wait - (time.time() - self._since)
            if left := deadline.seconds_left():
                seconds = min(seconds, left - _MARGIN)
            run = run_for_hook(target, self._since, seconds)
            self._runs.setdefault(target.slot, []).append(run)
            done.append((target, run))
            if run.ending != PASSED:
                break
        return done

    def run_of(self, target: CheckTarget) -> CheckRun | None:
        runs = self._runs.get(target.slot, [])
        # A later check may have formatted what this one passed on, so it gets one more go.
        return runs[-1] if runs[1:] or (runs and runs[0].ending != PASSED) else None

    def passed_at(self, target: CheckTarget) -> float | None:
        return Passes(target.worktree).passed_at(target)

    def files(self, worktree: str, globs: list[str]) -> "Watched":
        return self._look().files(worktree, globs)

    def resolve(self, worktree: str, revision: str) -> str:
        return self._look().history(worktree).resolve(revision)

    def committed_fingerprint(self, worktree: str, commit: str, globs: list[str], folder: str) -> str:
        return self._look().history(worktree).fingerprint(commit, globs, folder)

    def changed(self, worktree: str, base: str, commit: str, globs: list[str]) -> list[str]:
        return self._look().history(worktree).changed(base, commit, globs)

    def tips(self, worktree: str, push: Push) -> "Iterable[Tip]":
        from gatekit._watch.pushes import tips_of

        return tips_of(self._look().history(worktree), push)
