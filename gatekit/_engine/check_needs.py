"""Which of a gate's checks a blocked call needs: those whose files the change in question touches."""

from gatekit._engine.call_needs import CallNeeds
from gatekit._engine.check_status import has_pass
from gatekit._engine.context import Context, Decision
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._model.checks import BY_AGENT, CheckTarget
from gatekit._model.git import PR, PUSH
from gatekit._text.terminal import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate


class CheckNeeds:
    """What stands between a call and a gate's checks. It is false if nothing does."""

    def __init__(self) -> None:
        self.targets: list[CheckTarget] = []  # Each needs a run on the work tree as it is.
        self.obstacles: list[str] = []  # What no run could mend, as advice for the model.

    def __bool__(self) -> bool:
        return bool(self.targets or self.obstacles)

    def advice(self, context: Context, decision: Decision) -> str:
        """Say what the model has to do. If that takes runs to know, ask `decision` for them and return ""."""
        from gatekit._engine import check_messages

        command = context.policy["command"]
        if self.targets and (worktree := self.targets[0].worktree) != context.worktree_of(None):
            command = f"cd {quoted(worktree)} && {command}"
        if self.obstacles:
            return " ".join(self.obstacles)
        if own := [each for each in self.targets if each.check["run_by"] == BY_AGENT]:
            return check_messages.run_it_yourself(own, command)
        for target in self.targets:
            if run := context.env.checks.run_of(target):
                return check_messages.about_run(target, run, command, self.targets)
        decision.checks += self.targets
        return ""


def check_needs(context: Context, gate: "Gate", blocked: Operation | None) -> CheckNeeds:
    return needs_of_checks(context, gate["checks"], blocked, for_agent=True)


def needs_of_checks(
    context: Context, names: list[str], blocked: Operation | None, *, for_agent: bool
) -> CheckNeeds:
    """Without `for_agent`, the obstacles are worded for a person at a terminal."""
    needs, checks = CheckNeeds(), [context.policy["checks"][name] for name in names]
    if context.call and blocked:
        found = _needs_of(context, context.call, blocked)
        found.add(checks)
        needs.targets, needs.obstacles = found.targets, [*dict.fromkeys(found.obstacles)]
        if not for_agent:
            from gatekit._engine.check_messages import for_person

            needs.obstacles = [*map(for_person, needs.obstacles)]
    else:
        from gatekit._engine.session_changes import changed_in_session

        changed = [target for check in checks for target in changed_in_session(context, check)]
        needs.targets = [target for target in changed if not has_pass(target, context.env)]
    return needs


def _needs_of(context: Context, call: ParsedCall, blocked: Operation) -> CallNeeds:
    if call.git_action(blocked) not in (PUSH, PR):
        return CallNeeds(context, call, blocked)
    from gatekit._engine.push_needs import PushNeeds

    return PushNeeds(context, call, blocked)
