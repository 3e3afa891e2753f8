"""The engine's entry: judges a tool call or a stop against every gate, and records what was not refused."""

from gatekit._engine.blocking import blocked_by, unmet_for
from gatekit._engine.context import Context, Decision, UnfinishedError, add_error
from gatekit._model.errors import CannotJudgeError, OutOfTime
from gatekit._model.events import DENY, PRE_TOOL, STOP
from gatekit._model.gates import can_lapse, openers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.matching import Blocked
    from gatekit._model.policy import Gate
    from gatekit._model.state import SessionState


def decide(context: Context, *, only_judge: bool = False) -> Decision:
    """Decide on one event. With `only_judge`, leave out what it earns or resets. Raises UnfinishedError."""
    decision = Decision(context.state.copy())
    try:
        for gate in context.policy["gates"] if context.event.kind in (PRE_TOOL, STOP) else ():
            try:
                _judge(context, gate, decision)
            except CannotJudgeError as error:
                add_error(context, decision, gate, error)
        if decision.answer.decision == DENY:
            decision.checks.clear()  # Their result could not change the answer.
        elif decision.is_final and not only_judge:
            from gatekit._engine.record import record

            record(context, decision)
    except (Exception, OutOfTime) as error:
        raise UnfinishedError(decision, error) from error
    return decision


def _judge(context: Context, gate: "Gate", decision: Decision) -> None:
    if gate["name"] in context.state.lifted or _is_open_to_any_call(gate, context.state):
        return
    try:
        blocked = blocked_by(context, gate)
    except CannotJudgeError:
        if context.state.fault or gate["checks"] or unmet_for(context, gate, None):
            raise
        return  # It is open, so it does not matter what the call is.
    if not blocked:
        return
    needs_state = gate["start"] != "shut" or openers_of([gate]) or not context.call
    if needs_state and context.state.fault:
        from gatekit._engine.messages import steps_to_open

        steps = steps_to_open(unmet_for(context, gate, None), context.codec.host)
        decision.has_reported_fault = True
        raise CannotJudgeError(f"{context.state.fault}. {steps}".strip())
    for each in _one_for_each_command(blocked) if gate["checks"] else blocked:
        if _objects(context, gate, each, decision):
            return
    decision.state.streaks.pop(gate["name"], None)


def _is_open_to_any_call(gate: "Gate", state: "SessionState") -> bool:
    """Whether all of it has been earned, and neither time, files nor the call itself could shut it."""
    if state.fault or gate["checks"] or gate["reset"] or can_lapse(gate):
        return False
    return all(state.credits.get(each["key"]) for each in gate["requirements"])


def _one_for_each_command(blocked: "list[Blocked]") -> "list[Blocked]":
    by_command = {(each.operation and each.operation.command) or each.operation: each for each in blocked}
    return [*by_command.values()]


def _objects(context: Context, gate: "Gate", blocked: "Blocked", decision: Decision) -> bool:
    """Enforce the gate on one blocked operation, or ask for what has to run first. Return whether it did."""
    unmet, needs = unmet_for(context, gate, blocked.operation), None
    if gate["checks"] and not unmet:
        from gatekit._engine.check_needs import check_needs

        needs = check_needs(context, gate, blocked.operation)
    if not (unmet or needs):
        return False
    from gatekit._engine.enforce import object_to

    return object_to(context, gate, blocked, needs or unmet, decision)
