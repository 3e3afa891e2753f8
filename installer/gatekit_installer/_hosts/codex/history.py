"""Codex's rollouts: sessions/YEAR/MONTH/DAY/rollout-*.jsonl, one for each thread, a subagent's too."""

from collections.abc import Iterable
from pathlib import Path

from gatekit._facade.events import text_in
from gatekit_installer._history.files import FileHead, FileHistory
from gatekit_installer._history.model import UNSUPPORTED_FILE, PastSession, Reading
from gatekit_installer._history.records import Record, seconds, string
from gatekit_installer._hosts.codex.calls import CodexCalls
from gatekit_installer._hosts.codex.declaration import CodexHost

_IGNORED = """
    compacted inter_agent_communication inter_agent_communication_metadata token_usage_record world_state

    additional_tools agent_message compaction context_compaction ghost_snapshot image_generation_call
    reasoning tool_search_call tool_search_output web_search_call

    agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end collab_agent_spawn_end
    collab_close_end collab_resume_end collab_waiting_end context_compacted dynamic_tool_call_request
    dynamic_tool_call_response entered_review_mode error exited_review_mode guardian_assessment
    image_generation_end sub_agent_activity thread_goal_updated thread_name_updated thread_rolled_back
    thread_settings_applied token_count undo_completed view_image_tool_call web_search_end

    AgentMessage CollabAgentToolCall ContextCompaction DynamicToolCall EnteredReviewMode ExitedReviewMode
    Extension HookPrompt ImageGeneration Plan Reasoning SubAgentActivity WebSearch
"""
_IGNORED_TYPES = frozenset(_IGNORED.split())


class CodexSteps(CodexCalls):
    """Follows a thread's turns, and hands each record to its reader."""

    def __init__(self, session: PastSession, reading: Reading, *, is_subagent: bool) -> None:
        super().__init__(session, reading, is_subagent=is_subagent)
        self._messages = 0  # In this turn.
        self._first_own = 0  # A subagent's file starts with a copy of its parent's records.
        self._readers |= {
            "session_meta": self._start,
            "turn_context": self._context,
            "task_started": self._turn_start,
            "task_complete": self._turn_end,
            "turn_aborted": self._turn_end,
            "message": self._message,
            "user_message": self._prompt,
            "UserMessage": self._prompt,
        }

    def take(self, record: Record) -> None:
        kind, body = record["type"], record["payload"]
        if kind in ("event_msg", "response_item"):
            body = body["item"] if body["type"] == "item_completed" else body
            kind = body["type"]
        if kind not in _IGNORED_TYPES and record.get("ordinal", self._first_own) >= self._first_own:
            self.time = seconds(record["timestamp"])
            self._readers[kind](body)

    def _start(self, meta: Record) -> None:
        if not self._mode:
            self._mode, self.cwd = meta.get("history_mode") or "legacy", string(meta["cwd"])
            self._first_own = int(meta.get("subagent_history_start_ordinal") or 0)
            self.branch = string((meta.get("git") or {}).get("branch"))

    def _context(self, context: Record) -> None:
        self.cwd = string(context["cwd"])

    def _turn_start(self, event: Record) -> None:
        self.end_turn()
        # A fork copies the turns with their ids. Those were once mere numbers.
        if len(turn := string(event.get("turn_id"))) > 8:
            self._turn, self._messages = turn, 0

    def _turn_end(self, event: Record) -> None:
        self._abandon_scripts()
        if event["type"] == "task_complete" and not event.get("error"):
            self.may_stop(self._next_key())
        self.end_turn()
        self.branch = ""

    def _next_key(self) -> str:
        self._messages += 1
        return f"{self._turn} {self._messages}"

    def _message(self, message: Record) -> None:
        if message["role"] == "user" and text_in(message["content"][:1]).startswith("<hook_prompt"):
            self.stop(self._next_key())

    def _prompt(self, message: Record) -> None:
        self.prompt(self._next_key(), text_in(message.get("message", message.get("content"))))


class CodexHistory(FileHistory):
    host, builder = "codex", CodexSteps

    def files(self, reading: Reading) -> Iterable[Path]:
        for folder in ("sessions", "archived_sessions"):
            for file in (CodexHost().config_home() / folder).rglob("rollout-*.jsonl*"):
                if file.suffix == ".jsonl":
                    yield file
                elif file.suffix == ".zst":
                    reading.skipped[UNSUPPORTED_FILE] += 1

    def files_near(self, file: Path, head: FileHead) -> Iterable[Path]:
        # A subagent may have started on a later day.
        is_in_place = len(file.parents) > 3 and file.parents[3].name == "sessions"
        return (
            file.parents[3].rglob("rollout-*.jsonl") if is_in_place else file.parent.glob("rollout-*.jsonl")
        )

    def head(self, file: Path, record: Record) -> FileHead | None:
        if record["type"] != "session_meta":
            return None
        meta, parent = record["payload"], ""
        if isinstance(source := meta.get("source"), dict) and (origin := source.get("subagent")):
            spawn = origin.get("thread_spawn", {}) if isinstance(origin, dict) else {}
            parent = meta.get("parent_thread_id") or spawn.get("parent_thread_id") or "unknown"
        return FileHead(string(meta["id"]), string(meta["cwd"]), seconds(record["timestamp"]), string(parent))
