"""Takes one past session through the engine, step by step."""

import contextlib
import copy
from dataclasses import dataclass, field

from gatekit._facade.engine import (
    ASKED,
    ERROR,
    REFUSED,
    WARNED,
    Context,
    Decision,
    SessionState,
    UnfinishedError,
    blocked_by,
    decide,
    record,
)
from gatekit._facade.events import (
    DENY,
    POST_TOOL,
    PRE_TOOL,
    SESSION_START,
    STOP,
    CannotJudgeError,
    HookEvent,
    codec_for,
)
from gatekit._facade.policy import Gate, Policy, openers_of
from gatekit_installer._history.model import PastSession, PastStep
from gatekit_installer._replay.effects import PastEffects
from gatekit_installer._replay.environment import NotInHistoryError, PastEnvironment
from gatekit_installer._replay.looking import only_looks
from gatekit_installer._replay.past_call import PastCall
from gatekit_installer._replay.paths import PastPaths
from gatekit_installer._replay.routing import has_hook, is_judged
from gatekit_installer._replay.untested import CommitCounts, UntestedCommits

CHECKED, UNKNOWN = "checked", "unknown"
VERDICTS = (REFUSED, ASKED, WARNED, CHECKED, UNKNOWN)
_CHANGING = ("shell", "edit", "mcp")  # The kinds of tool that can change a repository.


@dataclass(frozen=True)
class GateVerdict:
    """What one gate would have done about one step, where that is more than letting it pass."""

    gate: str
    what: str
    """One of VERDICTS."""
    detail: str
    """It holds no content of a file or a command."""


@dataclass(slots=True)
class Played:
    step: PastStep
    verdicts: list[GateVerdict] = field(default_factory=list)
    commits: CommitCounts | None = None


class Player:
    """The history goes on as it was after a refusal, since what the agent would have done is not known."""

    def __init__(self, policy: Policy, session: PastSession, paths: PastPaths) -> None:
        self._policy, self._codec, self._session = policy, codec_for(session.host), session
        self._env = PastEnvironment(policy, self._codec, paths)
        self._untested = UntestedCommits(policy)
        self._state = SessionState(0)
        # Any other gate that matches a step also has a verdict on it.
        self._openable = [
            gate
            for gate in policy["gates"]
            if gate["checks"] or openers_of([gate]) or gate["start"] != "shut"
        ]

    def take(self, step: PastStep, matched: set[str]) -> Played:
        """Play a step, and add to `matched` the gates that block its like, be they open or shut."""
        self._env.clock = step.time
        self._env.checks.runs.clear()
        if self._state.is_new:
            self._start(step)
        call, played = step.event.call, Played(step)
        may_change = call is not None and call.kind in _CHANGING and not only_looks(call.command)
        if call and not (may_change or has_hook(self._policy, call)):
            return played
        context = self._context(step.event)
        if step.branch:
            self._env.tree_of(context.cwd).switch(step.branch)
        past, is_refused = self._set_scene(step, context) if may_change else None, False
        if not context.call or is_judged(self._policy, PRE_TOOL, context.call):
            is_refused = self._before(context, past, played, matched).answer.decision == DENY
        if past and step.has_run:
            with contextlib.suppress(CannotJudgeError):
                PastEffects(past, self._untested, is_refused=is_refused).carry_out()
            played.commits = self._untested.take_counts()
        if context.call and step.has_run and is_judged(self._policy, POST_TOOL, context.call):
            self._after(context, step)
        self._state.running.clear()
        return played

    def _start(self, first: PastStep) -> None:
        self._state.started = first.time
        context = self._context(HookEvent(SESSION_START, self._session.id, self._session.folder, {}))
        self._record(context, Decision(self._state.copy()))
        self._state.is_new = False

    def _context(self, event: HookEvent) -> Context:
        return Context(self._policy, self._state, event, self._codec, self._env)

    def _set_scene(self, step: PastStep, context: Context) -> PastCall | None:
        with contextlib.suppress(CannotJudgeError):
            if context.call:
                past = PastCall(step, context, context.call, self._env)
                past.set_scene()
                return past
        return None

    def _before(self, context: Context, past: PastCall | None, played: Played, matched: set[str]) -> Decision:
        """Do what the hook before a call does, or that of a prompt or a stop."""
        self._env.checks.is_change_unseen = past is not None and past.is_change_unseen()
        decision = self._judge(context, played.verdicts)
        self._env.checks.is_change_unseen = False
        matched.update(each.gate for each in played.verdicts)
        for gate in self._openable:
            if gate["name"] not in matched and _matches(context, gate):
                matched.add(gate["name"])
        self._record(context, decision)
        return decision

    def _judge(self, context: Context, verdicts: list[GateVerdict]) -> Decision:
        """Decide on a step. Gates for which the history does not show enough are left out."""
        try:
            return self._decide(context, verdicts)
        except UnfinishedError:
            unknown = [each for gate in self._policy["gates"] if (each := self._why_unknown(context, gate))]
        verdicts += unknown
        decision = self._decide(_lifting(context, [each.gate for each in unknown]), verdicts)
        decision.state.lifted = []
        return decision

    def _why_unknown(self, context: Context, gate: Gate) -> GateVerdict | None:
        others = [each["name"] for each in self._policy["gates"] if each is not gate]
        try:
            decide(_lifting(context, others), only_judge=True)
        except UnfinishedError as unfinished:
            if not isinstance(unfinished.error, NotInHistoryError):
                raise unfinished.error from None
            return GateVerdict(gate["name"], UNKNOWN, str(unfinished.error))
        return None

    def _decide(self, context: Context, verdicts: list[GateVerdict]) -> Decision:
        """A check is taken to pass, unless the agent's own run of it has failed on the same files."""
        checks = self._env.checks
        while (decision := decide(context, only_judge=True)).checks:
            for target in decision.checks:
                checks.record(target, has_passed=not checks.has_failed(target))
            names = [*dict.fromkeys(target.check["name"] for target in decision.checks)]
            verdicts += [
                GateVerdict(gate["name"], CHECKED, ", ".join(run))
                for gate in self._policy["gates"]
                if (run := [name for name in names if name in gate["checks"]]) and _matches(context, gate)
            ]
        for entry in decision.log:
            is_refusing_error = entry.what == ERROR and context.call and self._policy["on_error"] == DENY
            if entry.what in VERDICTS or is_refusing_error:
                verdicts.append(
                    GateVerdict(entry.gate, REFUSED if is_refusing_error else entry.what, entry.detail)
                )
        return decision

    def _record(self, context: Context, decision: Decision) -> None:
        with contextlib.suppress(CannotJudgeError, NotInHistoryError):
            record(context, decision)
        for target, has_passed in decision.results:
            self._env.checks.record(target, has_passed=has_passed)
        self._state = decision.state

    def _after(self, before: Context, step: PastStep) -> None:
        after = copy.copy(before)  # So that the line is parsed once.
        after.state, after.event = self._state, copy.copy(step.event)
        after.event.kind, self._env.last_outcome = POST_TOOL, step.outcome
        self._record(after, Decision(self._state.copy()))


def _lifting(context: Context, gates: list[str]) -> Context:
    twin = copy.copy(context)
    twin.state = context.state.copy()
    twin.state.lifted = gates
    return twin


def _matches(context: Context, gate: Gate) -> bool:
    """Whether the gate would block this step if it were shut."""
    with contextlib.suppress(CannotJudgeError, NotInHistoryError):
        return (bool(context.call) or context.event.kind == STOP) and bool(blocked_by(context, gate))
    return False
