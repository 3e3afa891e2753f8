"""Takes one event through its session: lock, ask the engine, save, and run what the policy asks for."""

from gatekit._codecs import Codec
from gatekit._engine.context import ERROR, Context, Decision, LogEntry, UnfinishedError
from gatekit._engine.decide import decide
from gatekit._engine.shim_summary import summary_for_shim
from gatekit._hook.machine import MachineEnvironment
from gatekit._model.events import DENY, PRE_TOOL, SESSION_END, SESSION_START, STOP, HookEvent
from gatekit._model.state import SessionState
from gatekit._store.install import Install
from gatekit._store.sessions import Session, session_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._hook.call_handlers import CallHandlers
    from gatekit._model.checks import CheckTarget
    from gatekit._model.policy import Policy

_MOST_HELD = 16


class Pipeline:
    """One event's way. `decision` is the latest one, so that an error loses no refusal found before it."""

    def __init__(self, install: Install, policy: "Policy", codec: Codec, event: HookEvent) -> None:
        self.install, self.policy, self.codec, self.event = install, policy, codec, event
        self.session = Session(session_path(install.sessions_folder(), install.host, event.session))
        self.env = MachineEnvironment(install, codec)
        self.decision = Decision(self.session.state)
        self._decided: Context
        self._is_repeat = False

    def run(self, policy_problem: str) -> None:
        kind = self.event.kind
        if call_handlers := self._call_handlers():
            call_handlers.before_gates(self._context())
        if kind in (PRE_TOOL, STOP) and not self.codec.awaits_post_hooks:
            self._await_late_hooks()
        self._decide_and_save(policy_problem)
        runs: list[LogEntry] = []
        while not self.decision.is_final:  # Without the lock: these may be slow, or call gatekit.
            if self.decision.conditions:
                self.env.run_conditions(self._context(), self.decision.conditions)
            else:
                done = self.env.run_checks(self.decision.checks, self.policy["wait"])
                runs += [LogEntry(f"check {run.ending}", detail=target.label) for target, run in done]
            self._decide_and_save(policy_problem)
        self.decision.log[:0] = runs
        self._keep_check_results()
        if self._is_repeat:
            return
        if (fault := self.session.state.fault) and not self.decision.has_reported_fault:
            self.decision.answer.announce(f"gatekit: {fault}.")
            self.decision.log.append(LogEntry(ERROR, detail=fault))
        if not self.event.call:
            from gatekit._hook.session_events import SessionEvents

            SessionEvents(self.install, self._context(), self.session, self._save).follow(self.decision)
        if call_handlers:
            call_handlers.after_gates(self._decided, self.decision)
        self._hold_or_release_context()

    def _await_late_hooks(self) -> None:
        from gatekit._hook.late_hooks import await_post_hooks

        await_post_hooks(self._context(), self.session.path)

    def _call_handlers(self) -> "CallHandlers | None":
        if not any(handler["match"] for handler in self.policy["handlers"]):
            return None
        if self.codec.awaits_post_hooks:
            from gatekit._hook.call_handlers import CallHandlers

            return CallHandlers(self.session, self._save)
        from gatekit._hook.late_handlers import LateHandlers

        return LateHandlers(self.session, self._save)

    def _context(self) -> Context:
        return Context(self.policy, self.session.state, self.event, self.codec, self.env)

    def _decide_and_save(self, policy_problem: str) -> None:
        with self.session:
            if self.codec.host == self.install.host:
                self._decide()
            else:
                self._decide_once()
            if not self.decision.is_final:
                return
            if not self._is_repeat and (policy_problem or self._is_not_as_installed()):
                from gatekit._hook.policy_notices import tell_about_policy

                tell_about_policy(self.install, self.policy, self.codec, policy_problem, self.decision)
            before, self.session.state = self.session.state, self.decision.state
            if not self._save() and not self._is_repeat:
                self._decide_without_saving(before)

    def _is_not_as_installed(self) -> bool:
        if self.install.digest:
            return self.install.digest != self.policy["digest"]
        return self.install.is_taken_away()  # No shim has started this hook.

    def _decide_without_saving(self, before: SessionState) -> None:
        """Decide again, now that the state has a fault: a stop that was not counted could loop."""
        before.fault, notices = self.session.state.fault, self.decision.answer.notices
        self.session.state = before
        self._decide()
        self.session.state = self.decision.state
        self.decision.answer.notices = [*dict.fromkeys(notices + self.decision.answer.notices)]

    def _decide(self) -> None:
        self._decided = self._context()  # Only the state from before knows where a line started.
        try:
            self.decision = decide(self._decided)
        except UnfinishedError as unfinished:
            self.decision = unfinished.decision
            raise unfinished.error from None

    def _decide_once(self) -> None:
        """Decide for a foreign host, which sends each payload once for every file that lists our hooks."""
        from gatekit._hook import foreign_hosts

        past = foreign_hosts.past_verdict(self.session.state, self.event)
        self._is_repeat = past is not None
        if past and (past.decision or self.event.kind != STOP):  # Two stops can have equal payloads.
            self.decision = foreign_hosts.repeat(past, self.session.state)
        else:
            self._decide()
        foreign_hosts.update_verdicts(self.decision, self.event, is_repeat=self._is_repeat)

    def _keep_check_results(self) -> None:
        for target, has_passed in self.decision.results:
            self._record_result(target, has_passed=has_passed)
            what = "check passed" if has_passed else "check failed"
            self.decision.log.append(LogEntry(what, detail=f"{target.label}, run by the agent"))

    def _record_result(self, target: "CheckTarget", *, has_passed: bool) -> None:
        from gatekit._store.passes import Passes

        Passes(target.worktree).record(target, has_passed=has_passed)

    def _save(self) -> bool:
        state = self.session.state
        state.root, state.session = self.install.root, self.event.session
        summary = summary_for_shim(self.policy, state, has_late_hooks=not self.codec.awaits_post_hooks)
        return self.session.save(summary, renew=self.event.kind == SESSION_START)

    def _hold_or_release_context(self) -> None:
        """Keep text for the model in the session if this event cannot carry it, until one comes that can."""
        answer, is_heard = self.decision.answer, self.codec.takes_context(self.event.name)
        if not (self.codec.shows_notices or answer.decision):
            answer.context += [notice for notice in answer.notices if notice not in answer.context]
        if self.session.state.held and (answer.decision == DENY or (is_heard and not answer.decision)):
            with self.session as session:
                (answer.reasons if answer.decision else answer.context).extend(session.state.held)
                session.state.held = {}
                self._save()
        elif answer.context and not (is_heard or answer.decision or self.event.kind in (STOP, SESSION_END)):
            with self.session as session:
                held = session.state.held | {
                    text: self.decision.gate_by_message.get(text, "") for text in answer.context
                }
                session.state.held = dict([*held.items()][-_MOST_HELD:])
                self._save()
