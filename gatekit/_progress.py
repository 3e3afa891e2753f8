"""How events move a session's gates: what a call earns, what it takes back, and what shuts them."""

import time

from gatekit._acts import Act, Acts
from gatekit._event import FAILED, PROMPT, SUCCEEDED, CannotJudgeError
from gatekit._standing import only_asks_for_help

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._scene import Scene
    from gatekit._types import Gate, Matcher, Requirement

# In place of a fingerprint, for a call that can earn nothing.
_SPOILED = "spoiled: "


def start_turn(scene: "Scene") -> None:
    scene.state.refusals.clear()
    scene.state.reminded = False
    for gate in scene.policy["gates"]:
        if any(PROMPT in matcher.get("event", ()) for matcher in gate["reset"]):
            _shut(scene, gate)


def take_baselines(scene: "Scene") -> None:
    for gate in scene.policy["gates"]:
        for requirement in gate["requirements"]:
            key, globs = requirement["key"], requirement["watch"]
            if gate["start"] == "open" and globs and key not in scene.state.baselines:
                try:
                    scene.state.baselines[key] = scene.fingerprint(scene.tree_of(None), globs)
                except CannotJudgeError as error:
                    scene.report_error(gate["name"], str(error))


def before_call(scene: "Scene", acts: Acts) -> None:
    for gate in scene.policy["gates"]:
        if _resets(gate, acts):
            _shut(scene, gate)
        for requirement in gate["requirements"]:
            openers = [matcher for matcher in requirement["until"] if is_noted(gate, requirement, matcher)]
            if not acts.possible(openers):
                continue
            notes = scene.notes_on(acts.call)
            notes["folder"] = acts.folder
            try:
                for _, act in acts.matching(openers, surely=True):
                    notes[requirement["key"]] = _fingerprint(scene, requirement, act)
            except CannotJudgeError as error:
                notes[requirement["key"]] = f"{_SPOILED}{error}"


def is_noted(gate: "Gate", requirement: "Requirement", opener: "Matcher") -> bool:
    """Whether it matters how things stood when an opening call began."""
    can_be_overtaken = any("event" not in matcher for matcher in gate["reset"])
    return bool(requirement["watch"]) or "cwd" in opener or "path" in opener or can_be_overtaken


def after_call(scene: "Scene", acts: Acts) -> None:
    notes = scene.take_notes(acts.call)
    if "folder" in notes and scene.tree_of(notes["folder"]) != scene.tree_of(acts.folder):
        notes = {}  # It ran in another worktree than the host had shown, so these are of the wrong files.
    scene.answer.context += [text for key, text in notes.items() if key.startswith("warning ")]
    for gate in scene.policy["gates"]:
        if resets := _resets(gate, acts):
            _shut(scene, gate)
        for requirement in gate["requirements"]:
            try:
                why = _settle(scene, gate, requirement, acts, notes.get(requirement["key"]), resets)
            except CannotJudgeError as error:
                why = str(error)
            if why:
                scene.answer.context.append(_no_credit(gate, requirement, why, acts))
                scene.log("earned nothing", gate["name"], why)


def _settle(
    scene: "Scene",
    gate: "Gate",
    requirement: "Requirement",
    acts: Acts,
    began_on: str | None,
    resets: list[Act],
) -> str:
    """Credit or take back `requirement`. Returns why it earned nothing, if the model needs telling."""
    if not (openers := acts.matching(requirement["until"], surely=True)):
        return ""
    state, key = scene.state, requirement["key"]
    outcome, why = scene.codec.outcome(scene.event, acts.call)
    if outcome == FAILED:
        disproved = any("command" in matcher and _is_disproved(matcher, act) for matcher, act in openers)
        if disproved and _forget(scene, requirement):
            scene.log("taken back", gate["name"])
    if outcome != SUCCEEDED:
        return why
    doubts = [_doubt(matcher, act, resets) for matcher, act in openers]
    if all(doubts):
        return doubts[0]
    fingerprint = (
        _fingerprint(scene, requirement, openers[doubts.index("")][1]) if began_on is None else began_on
    )
    if fingerprint.startswith(_SPOILED):
        return fingerprint.removeprefix(_SPOILED)
    state.earned_at[key], state.earned_on[key] = time.time(), fingerprint
    state.streaks.pop(gate["name"], None)
    scene.log("earned", gate["name"])
    return ""


def _doubt(matcher: "Matcher", act: Act, resets: list[Act]) -> str:
    """Why the call's success does not prove this act's."""
    if not (command := act.command):
        return ""
    if only_asks_for_help(matcher, act):
        return "it only asks for help or the version"
    if any(
        other.command and other.command is not command and other.command.may_follow(command)
        for other in resets
    ):
        return "a later command in the line shut the gate again"
    return command.doubt or ""


def _is_disproved(matcher: "Matcher", act: Act) -> bool:
    return bool(act.command and act.command.decisive) and not only_asks_for_help(matcher, act)


def _no_credit(gate: "Gate", requirement: "Requirement", why: str, acts: Acts) -> str:
    advice = ", in the foreground and alone or joined only by &&" if acts.call.kind == "shell" else ""
    return (
        f'gatekit: this call does not count for gate "{gate["name"]}", because {why}. '
        f"To count, {requirement['how']}{advice}."
    )


def _fingerprint(scene: "Scene", requirement: "Requirement", act: Act) -> str:
    return scene.fingerprint(scene.tree_of(act.folder), requirement["watch"]) if requirement["watch"] else ""


def _resets(gate: "Gate", acts: Acts) -> list[Act]:
    try:
        return [act for _, act in acts.matching(gate["reset"], surely=False)]
    except CannotJudgeError:  # It might have.
        return [Act((acts.call.kind,), None)]


def _shut(scene: "Scene", gate: "Gate") -> None:
    state = scene.state
    if gate["start"] == "open" and gate["name"] not in state.reset:
        state.reset.append(gate["name"])
        scene.log("reset", gate["name"])
    for requirement in gate["requirements"]:
        if _forget(scene, requirement):
            scene.log("reset", gate["name"])
        for notes in state.running.values():
            if requirement["key"] in notes:
                notes[requirement["key"]] = f"{_SPOILED}the gate was reset while it ran"


def _forget(scene: "Scene", requirement: "Requirement") -> bool:
    scene.state.earned_on.pop(requirement["key"], None)
    return scene.state.earned_at.pop(requirement["key"], None) is not None
