"""The first line of a session's state, by which a shim can pass calls without the evaluator."""

from gatekit._model.gates import can_lapse, openers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Policy
    from gatekit._model.state import SessionState


def summary_for_shim(policy: "Policy", state: "SessionState", *, has_late_hooks: bool = False) -> str:
    """Return the policy's digest, then the routes on which a call may matter whatever its words.

    `ROUTE+paths` says that its `names` matter, and `ROUTE+notes` that its `awaited` words do.
    `has_late_hooks` is for a host that does not wait for the hook after a call.
    """
    gates = {gate["name"]: gate for gate in policy["gates"]}

    def any_matters(rules: list[tuple[str, str]]) -> bool:
        return not all(
            name and _can_be_skipped(role, gates[name], state, has_late_hooks) for role, name in rules
        )

    routes = policy["routes"].items()
    has_notes = any(each.fingerprints or each.heads for each in state.running.values())
    marks = [key for key, route in routes if any_matters(route["rules"])]
    marks += [f"{key}+paths" for key, route in routes if any_matters(route["path_rules"])]
    marks += [f"{key}+notes" for key, route in routes if route["awaited"] and has_notes]
    return " ".join([policy["digest"], *marks, ""])


def _can_be_skipped(role: str, gate: "Gate", state: "SessionState", has_late_hooks: bool) -> bool:
    """Whether calls in this role can be ignored until the state next changes."""
    keys = [each["key"] for each in gate["requirements"]]
    earned = [bool(state.credits.get(key)) for key in keys]
    starts_open = gate["start"] != "shut" and gate["name"] not in state.reset
    if role == "reset":
        has_credit = any(key.startswith(f"{gate['name']}:") and each for key, each in state.credits.items())
        return not (has_credit or starts_open or state.running)
    if role == "warn":
        return not state.held
    if role == "visit":
        return not state.has_other_worktrees
    if role == "block" and (gate["name"] in state.lifted or gate["checks"]):
        return gate["name"] in state.lifted
    # A call that was declined or failed unheard stays noted, so a blocked call minds only a late hook.
    is_awaited = (role != "block" or has_late_hooks) and state.awaited_requirements().intersection(keys)
    if can_lapse(gate) or is_awaited:
        return False
    if role != "block":  # A command's later failure takes back what it earned, and so does another result.
        return all(earned) and not any(each.keys() & {"command", "result"} for each in openers_of([gate]))
    return all(earned) or starts_open
