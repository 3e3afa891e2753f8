"""Picks the past calls that would have reached the evaluator. Passing over the rest only saves time."""

from gatekit._facade.engine import ParsedCall
from gatekit._facade.events import POST_TOOL, PRE_TOOL, CannotJudgeError, ToolCall
from gatekit._facade.policy import Policy, Route, route_key


def has_hook(policy: Policy, call: ToolCall) -> bool:
    """Whether the host would run a hook, before or after the call. This needs no parse."""
    return bool(_route(policy, PRE_TOOL, call) or _route(policy, POST_TOOL, call))


def is_judged(policy: Policy, event: str, call: ParsedCall) -> bool:
    """Whether the host would run a hook, and the call has the words or paths that its shim looks for."""
    if not (route := _route(policy, event, call.tool)):
        return False
    if route["rules"] or (route["names"] and _may_name(call, route["names"])):
        return True
    words = route["blocks"] + route["notes"] + route["awaited"] + [[word] for word, _ in route["runs"]]
    return bool(words) and (
        call.tool.kind not in ("shell", "edit") or bool(call.candidates([{"words": words}]))
    )


def _route(policy: Policy, event: str, call: ToolCall) -> Route | None:
    return policy["routes"].get(route_key(policy, event, call.kind))


def _may_name(call: ParsedCall, names: list[str]) -> bool:
    """Whether a call may touch a path that holds one of a route's `names`."""
    try:
        operations = call.operations()
    except CannotJudgeError:
        return True
    paths = f"{'/'.join(path for each in operations for path in each.paths)}/".lower()
    is_unsure = not paths.isascii() or any(each.removes for each in operations)
    return is_unsure or any(name.lower() in paths for name in names)
