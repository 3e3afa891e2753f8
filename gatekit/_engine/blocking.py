"""Which parts of an event a gate blocks while it is shut, and what those would still lack."""

from gatekit._engine.context import Context
from gatekit._engine.gate_status import Unmet, unmet_requirements
from gatekit._engine.matching import Blocked, Match, Operation, ParsedCall
from gatekit._model.events import STOP
from gatekit._model.gates import has_details, has_event, openers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Matcher


def blocked_by(context: Context, gate: "Gate") -> list[Blocked]:
    """Return the operations, or the stop, that match `block` and are not spared."""
    if call := context.call:
        found, spares = _by_plain_keys(context, call, gate)
    else:
        found = [Blocked(each, None) for each in gate["block"] if has_event([each], STOP)]
        spares = gate["spare"]
    if found and any(map(has_details, spares + [each.matcher for each in found])):
        from gatekit._engine.details.narrowing import narrow

        found = narrow(context, gate, found, spares)
    return found


def find(context: Context, call: ParsedCall, matchers: "list[Matcher]", *, surely: bool) -> list[Match]:
    """Return each pair of a matcher and an operation that all of its keys match."""
    found = call.find(matchers, surely=surely)
    if not any(has_details(each.matcher) for each in found):
        return found
    from gatekit._engine.details.narrowing import that_fit

    return that_fit(context, found, surely=surely)


def _by_plain_keys(context: Context, call: ParsedCall, gate: "Gate") -> "tuple[list[Blocked], list[Matcher]]":
    """Leave out the keys that look into a call. Also return the matchers that may still spare it."""
    if not (block := call.candidates(gate["block"])):
        return [], []
    spared = call.candidates(gate["spare"] + openers_of([gate]))
    all_openers: list[Matcher] = []  # `tool = "*"` spares them, or two such gates could lock each other.
    if any(map(_is_everything, block)):
        if call.tool.native in context.codec.helpers:
            block = [matcher for matcher in block if not _is_everything(matcher)]
        else:
            all_openers = call.candidates(
                openers_of(context.policy["gates"] + context.env.neighbouring_gates())
            )

    def is_blocked(matcher: "Matcher", operation: Operation, path: str) -> bool:
        sparing = spared + all_openers if _is_everything(matcher) else spared
        # An `except` for a symlink's target also spares the link, since the target is what gets touched.
        return call.matches(matcher, operation, path, surely=False) and not any(
            call.matches(each, operation, spelling, surely=True)
            for each in sparing
            if not has_details(each) or each in all_openers
            for spelling in {path, operation.paths[-1]}
        )

    found = [
        Blocked(matcher, operation)
        for operation in call.operations_for(block + spared + all_openers)
        for matcher in block
        if any(is_blocked(matcher, operation, path) for path in operation.paths)
    ]
    return found, spared


def unmet_for(context: Context, gate: "Gate", blocked: Operation | None) -> list[Unmet]:
    """Return the requirements that are unmet by the time that a blocked operation would run."""
    ends = [""]
    if context.call and blocked and any("same" in each for each in openers_of([gate])):
        from gatekit._engine.same_values import values_keys

        ends = values_keys(context.call, blocked, gate)
    unmet = unmet_requirements(gate, context.state, context.env, folder_of(context, blocked), ends)
    if not (context.call and blocked and blocked.command and gate["requirements"]):
        return unmet
    if unmet and not any(each["until"] or each["watch"] for each in gate["requirements"]):
        return unmet  # Nothing opens this gate, in this line or in another repository.
    from gatekit._engine.same_line import unmet_by_then

    unmet = unmet_by_then(context, context.call, gate, blocked, unmet)
    if unmet and _is_in_other_repository(context, context.call, blocked):
        return [each for each in unmet if not each.requirement["watch"]]
    return unmet


def _is_in_other_repository(context: Context, call: ParsedCall, blocked: Operation) -> bool:
    """Whether it is a commit or push of a repository that holds none of this project's files."""
    if not (blocked.folder and context.is_elsewhere(blocked.folder) and call.git_action(blocked)):
        return False
    top = context.env.paths.repository_around(blocked.folder)
    return bool(top) and not f"{top}/".startswith(f"{context.env.paths.real_root}/")


def folder_of(context: Context, operation: Operation | None) -> str:
    return (operation and operation.folder) or context.cwd


def _is_everything(matcher: "Matcher") -> bool:
    return len(matcher) == 1 and "*" in matcher.get("tool", ())
