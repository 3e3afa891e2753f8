"""Updates a session's state for an event: the gates that it resets, and notes for the hook after a call."""

from gatekit._engine.blocking import find, folder_of
from gatekit._engine.context import RESET, Context, Decision, LogEntry, add_error, call_id
from gatekit._engine.gate_status import baseline_key, fingerprint_for
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._model.errors import CannotJudgeError
from gatekit._model.events import PRE_TOOL, PROMPT, SESSION_START
from gatekit._model.gates import goes_by_committed_files, has_event, openers_of, watching_requirements
from gatekit._model.state import RunningCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate

_MOST_RUNNING = 64


def record(context: Context, decision: Decision) -> None:
    """Update `decision.state` for an event that was not refused."""
    kind = context.event.kind
    if context.call:
        (_before_call if kind == PRE_TOOL else _after_call)(context, context.call, decision)
    if kind == PROMPT:
        _start_turn(context, decision)
    if kind in (SESSION_START, PROMPT) and context.state.is_new and not context.state.fault:
        _take_baselines(context, decision)
    if watched := context.policy["watched_at_stop"]:
        from gatekit._engine.session_changes import note_worktrees

        try:
            note_worktrees(context, watched, decision)
        except CannotJudgeError:
            pass  # The stop then measures from HEAD, or reports the error.


def _start_turn(context: Context, decision: Decision) -> None:
    decision.state.refusals.clear()
    decision.state.reminded = False
    if not context.codec.awaits_post_hooks:
        decision.state.running.clear()  # Or each later hook would wait for a call that never came back.
    for gate in context.policy["gates"]:
        if has_event(gate["reset"], PROMPT):
            _shut(gate, decision)


def _take_baselines(context: Context, decision: Decision) -> None:
    for gate in context.policy["gates"]:
        for requirement in watching_requirements(gate) if gate["start"] == "open" else ():
            try:
                fingerprint = fingerprint_for(requirement, context.env, context.cwd)
                decision.state.baselines[baseline_key(gate, requirement)] = fingerprint
            except CannotJudgeError as error:
                add_error(context, decision, gate, error)


def _before_call(context: Context, call: ParsedCall, decision: Decision) -> None:
    """Apply resets, and note how the watched files stand for the hook after the call."""
    notes = RunningCall(call.folder)
    is_noted = context.codec.cwd_follows_cd and any(
        call.tool.command and call.candidates(each["match"]) for each in context.policy["handlers"]
    )
    for gate in context.policy["gates"]:
        if gate["uses"] and gate["name"] not in context.state.lifted:
            from gatekit._engine.uses import count_use

            count_use(context, call, gate, decision)
        if _resets(context, gate, call):
            _shut(gate, decision)
        for requirement in gate["requirements"]:
            if not call.candidates(requirement["noted"]):
                continue
            is_noted = True
            try:
                for opener in call.find(requirement["noted"], surely=True):
                    folder = folder_of(context, opener.operation)
                    notes.fingerprints[requirement["key"]] = fingerprint_for(requirement, context.env, folder)
                if _may_fail_unheard(context, call, requirement["key"]):
                    from gatekit._engine.credit import set_aside

                    set_aside(context, call, gate, requirement, notes, decision)
            except CannotJudgeError as error:
                notes.doubts[requirement["key"]] = str(error)
    try:
        _note_content(context, call, notes)
    except CannotJudgeError:
        pass  # The call then earns no pass, and gatekit runs the check itself.
    if is_noted or notes.fingerprints or notes.heads:
        running = decision.state.running
        if len(running) >= _MOST_RUNNING:  # Calls that never came back.
            del running[next(iter(running))]
        running[call_id(call.tool)] = notes


def _may_fail_unheard(context: Context, call: ParsedCall, key: str) -> bool:
    """Whether a command that runs again could lose this requirement's credit without a hook to say so."""
    if not call.tool.command or call.tool.arguments.get("run_in_background"):
        return False
    state = context.state
    held = [*state.credits, *(place for notes in state.running.values() for place in notes.set_aside)]
    return any(each.startswith(key) for each in held) and context.env.may_miss_failure(call.tool)


def _put_back(notes: RunningCall, decision: Decision) -> None:
    """Return the credits that were set aside, now that the call's real outcome can be applied."""
    for place, credit in notes.set_aside.items():
        key, _, worktree = place.partition(" ")
        if key.partition("#")[0] not in notes.doubts:  # Else the gate was reset meanwhile.
            decision.state.credits.setdefault(key, {}).setdefault(worktree, credit)


def _note_content(context: Context, call: ParsedCall, notes: RunningCall) -> None:
    """Note how things stand, if a line may run a check, or commit what cannot be seen ahead."""
    checks = context.policy["checks"].values()
    if call.tool.kind != "shell":
        return
    if any(check["run"] in call.tool.command for check in checks) or (checks and _commits_unseen(call)):
        from gatekit._engine.check_record import note_before_call

        note_before_call(context, call, notes)
    if _looks_at_commits(context) and _commits_unseen(call):
        from gatekit._engine.details.after_commit import note_heads

        note_heads(context, call, notes)


def _commits_unseen(call: ParsedCall) -> bool:
    """Whether a line commits beside a push or another program."""
    from gatekit._model.git import COMMIT, PUSH

    if not call.find([{"git": [COMMIT]}], surely=True):
        return False
    forms = [each.command.forms[-1] for each in call.commands() if each.command and each.command.forms]
    return any(words[0] not in ("git", "cd") or PUSH in words for words in forms)


def _looks_at_commits(context: Context) -> bool:
    return any(goes_by_committed_files(each) for gate in context.policy["gates"] for each in gate["block"])


def _after_call(context: Context, call: ParsedCall, decision: Decision) -> None:
    running = decision.state.running
    notes = running.pop(call_id(call.tool), None) if running else None
    if notes:
        _put_back(notes, decision)
    if context.codec.never_ran(context.event):
        return
    # If it ran in another worktree than the host had shown, the notes are of the wrong files.
    if not notes or context.worktree_of(notes.folder) != context.worktree_of(call.folder):
        notes = RunningCall(call.folder)
    if context.policy["checks"] and (notes.fingerprints or notes.heads):
        from gatekit._engine.check_record import record_after_call

        record_after_call(context, call, notes, decision)
    for gate in context.policy["gates"]:
        if resets := _resets(context, gate, call):
            _shut(gate, decision)
        if call.candidates(openers_of([gate])):
            from gatekit._engine.credit import apply_outcome

            apply_outcome(context, call, gate, notes, resets, decision)
    if notes.heads and _looks_at_commits(context):
        from gatekit._engine.details.after_commit import tell_about_commits

        tell_about_commits(context, call, notes, decision)


def _resets(context: Context, gate: "Gate", call: ParsedCall) -> list[Operation]:
    """Return the operations that reset the gate. A call that cannot be read might have."""
    try:
        return [each.operation for each in find(context, call, gate["reset"], surely=False)]
    except CannotJudgeError:
        return [Operation((call.tool.kind,), None)]


def _shut(gate: "Gate", decision: Decision) -> None:
    state, name = decision.state, gate["name"]
    if gate["start"] != "shut" and name not in state.reset:
        state.reset.append(name)
        decision.log.append(LogEntry(RESET, name))
    state.uses = {key: count for key, count in state.uses.items() if key.partition(":")[0] != name}
    for key in (each["key"] for each in gate["requirements"]):
        for held in [each for each in state.credits if each.startswith(key)]:
            decision.log += [LogEntry(RESET, name) for _ in state.credits.pop(held)]
        for notes in state.running.values():
            if key in notes.requirements():
                notes.doubts[key] = "the gate was reset while it ran"
