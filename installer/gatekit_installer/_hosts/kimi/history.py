"""Kimi Code's logs: sessions/PROJECT/SESSION/agents/AGENT/wire.jsonl, where the first agent is `main`."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gatekit._facade.events import codec_for, text_in
from gatekit_installer._editing.formats import key_paths
from gatekit_installer._history.builder import StepBuilder
from gatekit_installer._history.files import FileHead, FileHistory
from gatekit_installer._history.model import Reading
from gatekit_installer._history.records import WRONG_SHAPE, Record, records_in, seconds, string
from gatekit_installer._hosts.kimi.declaration import KimiHost

# What comes before the dot in the types that say nothing of calls or prompts.
_IGNORED = """
    agent config content context cron file_history forked full_compaction goal interaction
    interruptionReminder llm mcp metadata micro_compaction permission plan plan_mode plugin plugin_command
    profile prompt runtime skill step subagent swarm_mode task token_counting tools tower tower_mode turn
    usage
"""
_IGNORED_FAMILIES = frozenset(_IGNORED.split())
_REFUSALS = ("was not run because", "was denied by permission")


class KimiSteps(StepBuilder):
    codec = codec_for("kimi")
    _has_stopped = False  # It runs the stop hook once a turn.

    def take(self, record: Record) -> None:
        event = record["event"] if record["type"] == "context.append_loop_event" else record
        if read := self._READERS.get(event["type"]):
            self.time = seconds(record["time"])
            read(self, event)
        elif event["type"].partition(".")[0] not in _IGNORED_FAMILIES:
            raise LookupError

    def _turn_start(self, event: Record) -> None:
        self.end_turn()
        self._has_stopped = False
        self._prompt(event)

    def _prompt(self, event: Record) -> None:
        if event["origin"]["kind"] == "user":
            self.prompt(f"{self.time} {event.get('promptId')}", text_in(event["input"]))

    def _message(self, event: Record) -> None:
        if (event["message"].get("origin") or {}).get("name") == "stop_hook":
            self._stop()

    def _turn_end(self, event: Record) -> None:
        if event["reason"] == "completed":
            self._stop()
        self.end_turn()

    def _stop(self) -> None:
        if not self._has_stopped:
            self.stop(f"{self.time} stop")
        self._has_stopped = True

    def _call(self, event: Record) -> None:
        self.begin(event["uuid"], event["toolCallId"], event["name"], event.get("args"))

    def _result(self, event: Record) -> None:
        call_id, result = event["toolCallId"], event["result"]
        output = text_in(result.get("output"))
        if not result.get("isError"):
            self.finish(call_id, {"tool_output": output})
        elif _is_refusal(result, output):
            self.refuse(call_id)
        else:
            self.finish(call_id, {"error": {"message": output}}, event_name="PostToolUseFailure")

    _READERS = {
        "turn.prompt": _turn_start,
        "turn.steer": _prompt,
        "context.append_message": _message,
        "turn.ended": _turn_end,
        "tool.call": _call,
        "tool.result": _result,
    }


def _is_refusal(result: Record, output: str) -> bool:
    """A hook's refusal is marked only by taking no time, and older versions do not even record that."""
    if "Command failed with exit code: " in output:
        return False
    is_worded = output.startswith("gatekit") or any(words in output[:200] for words in _REFUSALS)
    return is_worded or result.get("durationMs") == 0


class KimiHistory(FileHistory):
    host, builder = "kimi", KimiSteps

    def files(self, reading: Reading) -> Iterable[Path]:
        return (KimiHost().config_home() / "sessions").glob("*/*/agents/*/wire.jsonl")

    def files_near(self, file: Path, head: FileHead) -> Iterable[Path]:
        return file.parent.parent.glob("*/wire.jsonl") if file.parent.parent.name == "agents" else ()

    def head(self, file: Path, record: Record) -> FileHead | None:
        if record["type"] != "metadata" or "protocol_version" not in record:
            return None
        started, agent = seconds(record["created_at"]), file.absolute().parent
        if agent.parent.name != "agents":  # A copy, of which only its own records tell.
            is_subagent = _first(file, ("agentId",)) not in ("", "main")
            return FileHead(f"session_{started:.3f}", _folder_in(file), started, "unknown" * is_subagent)
        session = agent.parent.parent
        folder = _first(session / "state.json", ("cwd",), ("workDir",)) or _folder_in(file)
        if agent.name == "main":
            return FileHead(session.name, folder, started)
        return FileHead(f"{session.name}-{agent.name}", folder, started, session.name)


def _folder_in(file: Path) -> str:
    return _first(file, ("environmentDisclosure", "cwd"), ("cwd",), ("event", "display", "cwd"))


def _first(file: Path, *places: tuple[str, ...]) -> str:
    """Return the first text at one of these places in a file's first records, or ""."""
    for record in records_in(file, Reading(), most_lines=100):
        for place in places:
            with suppress(*WRONG_SHAPE):
                return string(key_paths.get(record, place))
    return ""
