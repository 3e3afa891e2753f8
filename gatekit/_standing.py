"""Whether a gate is open, and if not, what it still waits for."""

import time

from gatekit._acts import Act, Acts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._scene import Scene
    from gatekit._session import State
    from gatekit._types import Gate, Matcher, Policy, Requirement

_CHANGED = "the watched files have changed"


def lacks(scene: "Scene", gate: "Gate", acts: Acts | None = None, act: Act | None = None) -> dict[str, str]:
    """For each requirement that is not met by the time of `act`: why it lapsed, or "" if it never held."""
    tree = scene.tree_of(act.folder if act else None) if _watchers(gate) else ""
    found = {}
    for requirement in gate["requirements"]:
        why = _lack(scene, gate, requirement, tree)
        if acts and act and act.command:
            why = _within_line(scene, gate, requirement, acts, act, why)
        if why is not None:
            found[requirement["key"]] = why
    return found


def _lack(scene: "Scene", gate: "Gate", requirement: "Requirement", tree: str) -> str | None:
    state, key, why = scene.state, requirement["key"], ""
    # Asked first, git does the work for both questions at once.
    if gate["start"] == "clean" and all(
        scene.is_clean(tree, each["watch"]) for each in _watchers(gate, requirement)
    ):
        return None
    if key in state.earned_at:
        if _has_expired(gate, state.earned_at[key]):
            why = "its last success has expired"
        elif scene.fingerprint(tree, requirement["watch"]) == state.earned_on.get(key, ""):
            return None
        else:
            why = f"{_CHANGED} since it last succeeded"
    if gate["start"] == "clean":
        return why or "the watched files differ from HEAD"
    if gate["start"] == "shut" or gate["name"] in state.reset or _has_expired(gate, state.started):
        return why
    for watcher in _watchers(gate, requirement):
        # With no record of the session's start, HEAD is the best stand-in.
        baseline, globs = state.baselines.get(watcher["key"]), watcher["watch"]
        if not (scene.fingerprint(tree, globs) == baseline if baseline else scene.is_clean(tree, globs)):
            return why or _CHANGED
    return None


def _within_line(
    scene: "Scene", gate: "Gate", requirement: "Requirement", acts: Acts, act: Act, why: str | None
) -> str | None:
    """Earlier commands of the same line can spoil a requirement, or meet it."""
    command = act.command
    assert command
    earned = requirement["key"] in scene.state.earned_at
    watchers = [requirement] if earned else _watchers(gate, requirement)
    spoilers = [other for _, other in acts.matching(gate["reset"], surely=False)]
    spoilers += [
        other for other in acts.parts() if any(_edits(scene, other, each["watch"]) for each in watchers)
    ]
    before = [
        other.command
        for other in spoilers
        if other.command and other.command is not command and command.may_follow(other.command)
    ]
    for matcher, opener in acts.matching(requirement["until"], surely=True):
        if (
            (proof := opener.command)
            and command.follows(proof)
            and not only_asks_for_help(matcher, opener)
            and not any(spoiler is not proof and spoiler.may_follow(proof) for spoiler in before)
            and (not requirement["watch"] or scene.tree_of(opener.folder) == scene.tree_of(act.folder))
        ):
            return None
    return "an earlier command in this line changes what it covers" if before and not why else why


def _edits(scene: "Scene", act: Act, globs: list[str]) -> bool:
    return "edit" in act.kinds and any(
        path and scene.project.matches(globs, path, or_below=act.removes) for path in act.paths
    )


def only_asks_for_help(matcher: "Matcher", act: Act) -> bool:
    from gatekit._shell import asks_for_help, matches

    if not (command := act.command) or "command" not in matcher:
        return False
    patterns = [pattern for pattern in matcher["command"] if matches(pattern, command, [], False)]
    return all(asks_for_help(pattern, command) for pattern in patterns)


def _watchers(gate: "Gate", requirement: "Requirement | None" = None) -> "list[Requirement]":
    """Whose files decide how `requirement` starts: its own, or else all that the gate watches."""
    if requirement and requirement["watch"]:
        return [requirement]
    return [each for each in gate["requirements"] if each["watch"]]


def _has_expired(gate: "Gate", since: float) -> bool:
    return gate["expires"] is not None and not 0 <= time.time() - since < gate["expires"]


def summary_for_shim(policy: "Policy", state: "State") -> str:
    """The policy's digest, then the routes on which a call may matter whatever its words."""
    gates = {gate["name"]: gate for gate in policy["gates"]}
    busy = [
        key
        for key, route in policy["routes"].items()
        if not all(_is_settled(role, gates[name], state) for role, name in route["rules"])
    ]
    return " ".join([policy["digest"], *busy, ""])


def _is_settled(role: str, gate: "Gate", state: "State") -> bool:
    """Whether calls in this role can be ignored until the state next changes."""
    earned = [each["key"] in state.earned_at for each in gate["requirements"]]
    starts_open = gate["start"] == "open" and gate["name"] not in state.reset
    if role == "reset":
        return not (any(earned) or starts_open or state.running)
    if role == "warn":
        return not state.running
    if role == "block" and gate["name"] in state.lifted:
        return True
    if gate["expires"] or _watchers(gate):
        return False
    if role != "block":  # A command's later failure takes back what it earned.
        return all(earned) and not any("command" in m for each in gate["requirements"] for m in each["until"])
    return all(earned) or starts_open
