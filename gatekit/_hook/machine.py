"""The engine's `Environment` for this machine, as it is now."""

import time

from gatekit._codecs import Codec
from gatekit._engine.context import Context
from gatekit._model.errors import CannotJudgeError
from gatekit._model.events import HookEvent, ToolCall
from gatekit._store.install import Install
from gatekit._store.policy_cache import current_policy
from gatekit._system.paths import DiskPaths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._hook.machine_checks import MachineChecks
    from gatekit._hook.machine_details import MachineDetails
    from gatekit._model.checks import CheckRun, CheckTarget
    from gatekit._model.conditions import Condition, Opinion
    from gatekit._model.policy import Gate
    from gatekit._watch.survey import Survey


class MachineEnvironment:
    def __init__(self, install: Install, codec: Codec) -> None:
        self.paths = DiskPaths(install.root, covers_every_repository=install.scope == "user")
        self._install, self._codec = install, codec
        self._survey: Survey | None = None
        self._opinions: dict[tuple[str, str, str], Opinion | CannotJudgeError] = {}
        self._started = time.time()
        self._checks: MachineChecks | None = None
        self._details: MachineDetails | None = None

    @property
    def details(self) -> "MachineDetails":
        from gatekit._hook.machine_details import MachineDetails

        self._details = self._details or MachineDetails(self._look)
        return self._details

    @property
    def checks(self) -> "MachineChecks":
        if not self._checks:
            from gatekit._hook.machine_checks import MachineChecks

            self._checks = MachineChecks(self._look, self._started)
        return self._checks

    def run_checks(self, targets: "list[CheckTarget]", wait: float) -> "list[tuple[CheckTarget, CheckRun]]":
        """Run the checks that a decision asks for, and keep their results for the next one."""
        self._survey = None  # A formatter may change the files.
        return self.checks.run(targets, wait)

    def run_conditions(self, context: Context, conditions: "list[Condition]") -> None:
        """Run the `when` commands and rules that a decision asks for, and keep their answers for the next."""
        from gatekit._actions.commands import run_when
        from gatekit._actions.rules import run_rule

        for each in conditions:
            key, run = (
                (each.gate["name"], each.key, each.folder),
                run_when if each.key == "when" else run_rule,
            )
            try:
                self._opinions[key] = run(context, each)
            except CannotJudgeError as error:
                self._opinions[key] = error
        self._survey = None  # The files may have changed meanwhile.

    def opinion(self, condition: "Condition") -> "Opinion | None":
        answer = self._opinions.get((condition.gate["name"], condition.key, condition.folder))
        if isinstance(answer, CannotJudgeError):
            raise answer
        return answer

    def now(self) -> float:
        return time.time()

    def fingerprint(self, worktree: str, globs: list[str]) -> str:
        return self._look().files(worktree, globs).fingerprint()

    def is_clean(self, worktree: str, globs: list[str]) -> bool:
        return self._look().files(worktree, globs).is_clean()

    def search(self, regexes: list[str], text: str) -> bool:
        from gatekit._system.regex import any_found

        return any_found(regexes, text)

    def search_each(self, regexes: list[str], texts: set[str]) -> set[str]:
        from gatekit._system.regex import those_found

        return those_found(regexes, texts)

    def neighbouring_gates(self) -> "list[Gate]":
        gates = []
        for install in self._install.neighbours():
            # Nothing in a project may loosen the user's gates. The project's spare the user's openers.
            if self._install.scope == "user" and install.scope != "user":
                continue
            try:
                gates += current_policy(install)[0]["gates"]
            except CannotJudgeError:
                continue  # Its own hook reports that.
        return gates

    def uninstall_command(self) -> str:
        return self._install.uninstall_command()

    def outcome(self, event: HookEvent, call: ToolCall) -> tuple[str, str]:
        return self._codec.outcome(event, call)

    def started_in(self, event: HookEvent, call: ToolCall) -> str:
        return self._codec.started_in(event, call)

    def may_miss_failure(self, call: ToolCall) -> bool:
        from gatekit._hook.failure_hook import is_missing

        return is_missing(self._install, self._codec, call.native)

    def _look(self) -> "Survey":
        from gatekit._watch.survey import Survey

        self._survey = self._survey or Survey()
        return self._survey
