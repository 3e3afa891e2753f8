"""Narrows what a gate's plain keys have matched to what its detailed keys match too, and says why."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import Finding
from gatekit._engine.details.inspector import Fit, Inspector
from gatekit._engine.matching import Blocked, Match, Operation
from gatekit._engine.path_matching import path_in_globs
from gatekit._model.errors import CannotJudgeError, SplitLineError
from gatekit._model.events import DENY
from gatekit._model.gates import DETAIL_KEYS, has_details, openers_of, reads_content, reads_edits
from gatekit._model.git import COMMIT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.details.offences import Offence
    from gatekit._model.policy import Gate, Matcher


def narrow(
    context: Context, gate: "Gate", candidates: list[Blocked], spares: "list[Matcher]"
) -> list[Blocked]:
    """Return those that the gate blocks. Raises CannotJudgeError if there is none, but might be."""
    narrowing, found, error = Narrowing(context, gate, spares), [], None
    for blocked in narrowing.without_repeats(candidates):
        try:
            findings = narrowing.findings(blocked)
        except SplitLineError as split:
            findings = [Finding(str(split), fits=True)]
        except CannotJudgeError as unknown:
            findings = _as_findings(context, gate, unknown)
            error = error or unknown
        if findings is not None:
            blocked.facts = [*dict.fromkeys(each.text for each in findings)]
            blocked.place = "; ".join(dict.fromkeys(each.place for each in findings if each.place))
            found.append(blocked)
    if error and not found:
        raise error
    return found


def _as_findings(context: Context, gate: "Gate", error: CannotJudgeError) -> list[Finding] | None:
    """Take what cannot be judged for blocked, if `on_error` would refuse it and the gate itself might not."""
    may_pass = gate["action"] != DENY or gate["checks"] or gate["when"] or gate["rule"] or gate["max_blocks"]
    if not (may_pass and context.call and context.policy["on_error"] == DENY):
        return None
    return [Finding(f"It may be such a call: {str(error).rstrip('.')}.", fits=True, place=error.cause)]


def that_fit(context: Context, matches: list[Match], *, surely: bool) -> list[Match]:
    """Narrow the matches of an `until`, a `reset` or an `[[on]]`. Raises CannotJudgeError."""
    inspector, found = Inspector(context), []
    for each in matches:
        if has_details(each.matcher) and inspector.is_in_other_repository(each.operation):
            continue
        fit = inspector.fit(each.matcher, each.operation, surely=surely)
        if fit.error and not fit.misfit:
            raise fit.error
        found += [] if fit.misfit else [each]
    return found


class Narrowing:
    def __init__(self, context: Context, gate: "Gate", spares: "list[Matcher]") -> None:
        self._context, self._gate, self._spares = context, gate, spares
        self._inspector = Inspector(context)

    def without_repeats(self, candidates: list[Blocked]) -> list[Blocked]:
        """Keep one operation of each commit. An edit's matcher leaves commits to its backstop."""
        found: dict[tuple[object, int], Blocked] = {}
        for each in candidates:
            operation, matcher = each.operation, each.matcher
            if not (operation and self._is_commit(operation)):
                found[operation, id(matcher)] = each
            elif not reads_edits(matcher):
                found.setdefault((operation.command, id(matcher)), each)
        return [*found.values()]

    def findings(self, blocked: Blocked) -> list[Finding] | None:
        """Say why it is blocked, or return None if it is not."""
        matcher, operation = blocked.matcher, blocked.operation
        spares = [each for each in self._spares if has_details(each) and self._covers(each, operation)]
        keys = {key for each in (matcher, *spares) for key in each}
        if keys & {"branch", "changed", "adds", "lacks"}:
            self._inspector.require_repository(operation)
        if keys & DETAIL_KEYS and self._inspector.is_in_other_repository(operation):
            return None
        if "message" in keys and self._is_stuck_with_message(operation):
            return None
        if (own := self._inspector.fit(matcher, operation, surely=False)).misfit:
            return None
        unspared = []
        for spare in spares:
            if reads_content(spare) and reads_content(matcher):
                continue  # It spares line by line.
            if (fit := self._whole_fit(spare, operation)).is_sure:
                return None
            unspared.append(fit)
        if reads_content(matcher) and operation and own.add(lambda: self._content(matcher, operation)).misfit:
            return None
        for fit in (own, *unspared):
            if fit.error and not fit.misfit:
                raise fit.error
        return own.findings + [fit.misfit for fit in unspared if fit.misfit]

    def is_file_spared(self, path: str) -> bool:
        """Whether an `except` takes a file out of a commit's, by its path alone."""
        return any(not has_details(each) for each in self._spares_of_file(path))

    def unspared(self, offences: "list[Offence]", operation: Operation) -> "list[Offence]":
        """Apply each `except` that goes by a file's path or text."""
        from gatekit._engine.details.offences import Offence, offence_in

        kept = []
        for offence in offences:
            lines, is_spared = offence.lines, False
            for spare in self._spares_of_file(offence.change.path):
                found = offence_in(self._context, spare, offence.change)
                if found and self._inspector.fit(spare, operation, surely=True).is_sure:
                    spared = {line.text for line in found.lines}
                    lines = [line for line in lines if spared and line.text not in spared]
                    is_spared |= not lines
            kept += [] if is_spared else [Offence(offence.change, lines)]
        return kept

    def _is_stuck_with_message(self, operation: Operation | None) -> bool:
        """Whether it goes on replaying old commits, under a gate that only another message could satisfy."""
        from gatekit._engine.details.commit_messages import is_replay

        return is_replay(operation) and not (self._gate["checks"] or openers_of([self._gate]))

    def _content(self, matcher: "Matcher", operation: Operation) -> Finding:
        from gatekit._engine.details.offences import described

        offences = self._inspector.offences(matcher, operation, self.is_file_spared)
        return described(self._context, matcher, self.unspared(offences, operation))

    def _whole_fit(self, spare: "Matcher", operation: Operation | None) -> Fit:
        fit = self._inspector.fit(spare, operation, surely=True)
        if not reads_content(spare):
            return fit
        from gatekit._engine.details.offences import described

        offences = self._inspector.offences
        return fit.add(
            lambda: described(self._context, spare, offences(spare, operation) if operation else [])
        )

    def _covers(self, spare: "Matcher", operation: Operation | None) -> bool:
        """Whether the plain keys of an `except` match."""
        if not (operation and (call := self._context.call)):
            return spare.keys() <= {"branch", "changed"}
        return any(call.matches(spare, operation, path, surely=True) for path in operation.paths)

    def _spares_of_file(self, path: str) -> "list[Matcher]":
        return [
            each
            for each in self._gate["spare"]
            if each.keys() <= {"tool", "path", "git", *DETAIL_KEYS}
            and ("path" in each or reads_content(each))
            if {"*", "edit"} & {*each.get("tool", "*")} and ("git" not in each or each in self._spares)
            if path_in_globs(self._context.env.paths, each.get("path", ["**"]), path)
        ]

    def _is_commit(self, operation: Operation) -> bool:
        return self._context.call is not None and self._context.call.git_action(operation) == COMMIT
