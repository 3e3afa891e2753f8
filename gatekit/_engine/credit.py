"""Gives credit for an opener that has succeeded, and takes it back for one that has not."""

from gatekit._engine.blocking import find, folder_of
from gatekit._engine.context import EARNED, EARNED_NOTHING, TAKEN_BACK, Context, Decision, LogEntry
from gatekit._engine.gate_status import fingerprint_for
from gatekit._engine.matching import Match, Operation, ParsedCall
from gatekit._model.errors import CannotJudgeError
from gatekit._model.events import FAILED, SUCCEEDED
from gatekit._model.state import Credit, RunningCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Requirement

_MOST_CREDITS = 256  # With `same`, there is one for each value.


def apply_outcome(
    context: Context,
    call: ParsedCall,
    gate: "Gate",
    notes: RunningCall,
    resets: list[Operation],
    decision: Decision,
) -> None:
    """Apply a finished call to one gate, and tell the model why it earned nothing, unless it can see."""
    undoing, earners = [each.command for each in resets if each.command], []
    for requirement in gate["requirements"]:
        account = _Account(context, call, gate, requirement, decision)
        try:
            openers = [
                each
                for each in find(context, call, requirement["until"], surely=True)
                if not any(
                    each.operation.command and one.may_follow(each.operation.command) for one in undoing
                )
            ]
            why = account.settle(openers, notes) if openers else _near_miss(context, call, requirement)
        except CannotJudgeError as error:
            why = str(error)
        earners += account.earners
        if why:
            from gatekit._engine import messages

            how = messages.how_to_meet(requirement, context.codec.host)
            text = messages.no_credit(gate, how, why, is_shell=call.tool.kind == "shell")
            decision.answer.context.append(text)
            decision.gate_by_message[text] = gate["name"]
            decision.log.append(LogEntry(EARNED_NOTHING, gate["name"], why))
    if earners and gate["uses"]:
        from gatekit._engine.uses import count_use

        count_use(context, call, gate, decision, earned_by=earners)


def set_aside(
    context: Context,
    call: ParsedCall,
    gate: "Gate",
    requirement: "Requirement",
    notes: RunningCall,
    decision: Decision,
) -> None:
    """Before a call, move into its notes what its failure would take back. No hook may hear of that."""
    account = _Account(context, call, gate, requirement, decision)
    for opener in filter(account.is_failure_its_own, find(context, call, requirement["until"], surely=True)):
        notes.set_aside |= account.withdraw(opener)


def _near_miss(context: Context, call: ParsedCall, requirement: "Requirement") -> str:
    if not call.tool.command:
        return ""
    from gatekit._engine.near_misses import why_no_opener

    why = why_no_opener(call, requirement["until"], context.env.paths)
    return why if why and context.env.outcome(context.event, call.tool)[0] != FAILED else ""


def doubt_about(context: Context, call: ParsedCall, requirement: "Requirement", opener: Match) -> str:
    """Say why the call's success would not prove the opener's, or return ""."""
    if opener.matcher.keys() & {"same", "writes"}:
        from gatekit._engine.details.openers import why_not_tied

        if why := why_not_tied(call, opener):
            return why
    if not opener.operation.command:
        return ""
    from gatekit._engine.same_line import why_unproved

    return why_unproved(context, call, requirement, opener)


class _Account:
    """One requirement's credits."""

    def __init__(
        self, context: Context, call: ParsedCall, gate: "Gate", requirement: "Requirement", decision: Decision
    ) -> None:
        self._context, self._call, self._gate, self._requirement = context, call, gate, requirement
        self._state, self._log = decision.state, decision.log
        self.earners: list[Operation] = []

    def settle(self, openers: list[Match], notes: RunningCall) -> str:
        """Give or take back credit. Return why the call earned nothing, if the model needs telling."""
        context, call = self._context, self._call
        outcome, why = context.env.outcome(context.event, call.tool)
        for opener in filter(self.is_failure_its_own, openers) if outcome == FAILED else ():
            self._take_back(opener)
        if outcome != SUCCEEDED:
            return why
        doubts = [
            doubt_about(context, call, self._requirement, each) or self._wrong_result(each)
            for each in openers
        ]
        if all(doubts):
            return doubts[0]
        if (key := self._requirement["key"]) in notes.doubts:
            return notes.doubts[key]
        # Of several that earn the same credit, the first says where.
        proved = [each for each, doubt in zip(openers, doubts, strict=True) if not doubt]
        for own_key, opener in {self._key_of(each): each for each in reversed(proved)}.items():
            self._give(own_key, opener, None if "writes" in opener.matcher else notes.fingerprints.get(key))
        self._note_earning()
        return ""

    def _wrong_result(self, opener: Match) -> str:
        if "result" not in opener.matcher:
            return ""
        from gatekit._engine.details.openers import why_result_fails

        if why := why_result_fails(self._context, self._call, opener):
            self._take_back(opener)
        return why

    def _give(self, key: str, opener: Match, fingerprint: str | None) -> None:
        credits, now = self._state.credits, self._context.env.now()
        credits[key] = credits.pop(key, {})  # The newest comes last.
        credit = Credit(now, self._fingerprint(opener) if fingerprint is None else fingerprint)
        credits[key][self._worktree(opener)] = credit
        self._state.uses.pop(key, None)
        for oldest in [each for each in credits if "#" in each][:-_MOST_CREDITS]:
            del credits[oldest]
        self.earners.append(opener.operation)

    def _note_earning(self) -> None:
        state, gate, name = self._state, self._gate, self._gate["name"]
        state.streaks.pop(name, None)
        state.held = {text: about for text, about in state.held.items() if about != name}
        if gate["start"] == "clean" and all(state.credits.get(each["key"]) for each in gate["requirements"]):
            state.reset = [each for each in state.reset if each != name]
        self._log.append(LogEntry(EARNED, name))

    def is_failure_its_own(self, opener: Match) -> bool:
        command = opener.operation.command
        if not ("command" in opener.matcher and command and command.decisive):
            return False
        from gatekit._engine.same_line import why_irrelevant

        return not why_irrelevant(self._context, self._requirement, opener)

    def _take_back(self, opener: Match) -> None:
        self._log += [LogEntry(TAKEN_BACK, self._gate["name"]) for _ in self.withdraw(opener)]

    def withdraw(self, opener: Match) -> dict[str, Credit]:
        """Remove the credits that this opener's failure speaks against. Return them, by key and worktree."""
        credits = self._state.credits.get(key := self._key_of(opener), {})
        own = credits.get(self._worktree(opener))
        # Another worktree's success on the very same content is as much in doubt.
        contents = (own and own.fingerprint, self._fingerprint(opener))
        worktrees = [worktree for worktree, credit in credits.items() if credit.fingerprint in contents]
        for notes in self._state.running.values():  # Or a run that began earlier would bring it back.
            notes.set_aside.pop(f"{key} {self._worktree(opener)}", None)
        return {f"{key} {worktree}": credits.pop(worktree) for worktree in worktrees}

    def _key_of(self, opener: Match) -> str:
        if "same" not in opener.matcher:
            return self._requirement["key"]
        from gatekit._engine.same_values import values_key

        return self._requirement["key"] + values_key(self._call, opener.operation, opener.matcher["same"])

    def _worktree(self, opener: Match) -> str:
        """Return whose credit a run is. Agents in separate worktrees must not undo each other."""
        return self._context.worktree_of(opener.operation.folder) if self._requirement["watch"] else ""

    def _fingerprint(self, opener: Match) -> str:
        context = self._context
        return fingerprint_for(self._requirement, context.env, folder_of(context, opener.operation))
