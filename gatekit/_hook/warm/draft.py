"""Judges an event as the cold path does, but changes nothing and runs nothing of the policy's."""

from gatekit._codecs import Codec
from gatekit._engine.context import ERROR
from gatekit._hook.pipeline import Pipeline
from gatekit._hook.respond import respond
from gatekit._model.checks import CheckTarget
from gatekit._model.events import POST_TOOL, SESSION_START, HookEvent
from gatekit._model.policy import Policy
from gatekit._store import log
from gatekit._store.install import Install
from gatekit._store.passes import Passes
from gatekit._store.sessions import Session
from gatekit._system import deadline

_SECONDS = 1  # The client waits for two.
_MARKS_KEPT = 8


class Declined(BaseException):
    """The event is left to the cold path. Not an Exception, so that nothing on the way swallows it."""


class DraftSession(Session):
    """A session that stays locked from its first use until `close`, and is written only by `commit`."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.results: list[tuple[CheckTarget, bool]] = []  # Of the checks that the agent has run.
        self._is_loaded, self._for_shim = False, ""

    def __enter__(self) -> Session:
        if not self._is_loaded:
            self._lock.acquire(self._wait_for_lock)
            self._load()
            self._is_loaded = True
        if self.state.fault or self.path != self.usual_path:
            raise Declined
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def _wait_for_lock(self) -> None:
        raise Declined

    def save(self, for_shim: str, *, renew: bool = False) -> bool:
        self._for_shim = for_shim
        return True

    def mark_if_changed(self, worker: str, count: int) -> str:
        """Note in a changed state which request has changed it, in place of this worker's earlier one."""
        if not self.results and self._is_stored(self._encode(self._for_shim)):
            return ""
        others = [each for each in self.state.applied if not each.startswith(f"{worker} ")]
        self.state.applied = [*others, f"{worker} {count}"][-_MARKS_KEPT:]
        return self.state.applied[-1]

    def commit(self) -> None:
        for target, has_passed in self.results:  # Ahead of the mark: recording one again does no harm.
            Passes(target.worktree).record(target, has_passed=has_passed)
        self._write(self._for_shim)

    def close(self) -> None:
        self._lock.release()


class DraftPipeline(Pipeline):
    session: DraftSession

    def run(self, policy_problem: str) -> None:
        kind = self.event.kind
        may_follow_call = kind == POST_TOOL or not self.codec.awaits_post_hooks
        if kind == SESSION_START or any(
            may_follow_call if each["match"] else each["event"] == kind for each in self.policy["handlers"]
        ):
            raise Declined
        super().run(policy_problem)

    def _await_late_hooks(self) -> None:
        with self.session:
            if self.session.state.awaited_requirements():
                raise Declined

    def _decide(self) -> None:
        super()._decide()
        if not self.decision.is_final:
            raise Declined

    def _record_result(self, target: CheckTarget, *, has_passed: bool) -> None:
        self.session.results.append((target, has_passed))


class DraftReply:
    """One event's reply, and the session and log lines that are yet to be written."""

    def __init__(self) -> None:
        self.reply, self.log = b"", b""
        self.session: DraftSession | None = None

    def judge(self, install: Install, payload: bytes, event: str) -> None:
        """Raises Declined. The session may be locked either way."""
        deadline.start(_SECONDS)
        try:
            _, self.reply = respond(install, payload, event, _set_deadline, self._pipeline, self._keep_log)
        finally:
            deadline.move(0)

    def _pipeline(self, install: Install, policy: Policy, codec: Codec, event: HookEvent) -> Pipeline:
        pipeline = DraftPipeline(install, policy, codec, event)
        pipeline.session = self.session = DraftSession(pipeline.session.usual_path)
        return pipeline

    def _keep_log(self, entries: list[dict[str, str]]) -> None:
        if any(entry["what"] == ERROR for entry in entries):
            raise Declined  # The cause may lie with this process.
        self.log = log.encode(entries)


def _set_deadline(seconds: float) -> None:
    deadline.move(min(seconds, _SECONDS))
