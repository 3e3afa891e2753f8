"""OpenAI Codex CLI."""

from gatekit import _json
from gatekit._event import (
    FAILED,
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    SESSION_END,
    SESSION_START,
    STOP,
    SUCCEEDED,
    UNKNOWN,
    Call,
    Event,
)
from gatekit._hosts.base import Codec, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._hosts.base import Payload

# The record is nearly always among the last lines, but it holds the command's output, which can be long.
_TRANSCRIPT_TAILS = (1 << 16, 1 << 20, 1 << 24)


class Codex(Codec):
    host = "codex"
    events = {
        "SessionStart": SESSION_START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": PRE_TOOL,
        "PostToolUse": POST_TOOL,
        "Stop": STOP,
        "SessionEnd": SESSION_END,
    }
    tools = {
        "shell": ("Bash",),
        "read": ("view_image",),
        "edit": ("apply_patch",),
        "agent": ("collaborationspawn_agent", "spawn_agent"),
    }
    config_files = (".codex/hooks.json", ".codex/config.toml")

    def decode_call(self, payload: "Payload") -> Call:
        call = super().decode_call(payload)
        if call.kind == "edit":
            from gatekit._patches import patch_paths

            call.paths = patch_paths(text(call.arguments, "command"))
        return call

    def is_users_prompt(self, event: Event) -> bool:
        return super().is_users_prompt(event) and not event.prompt.startswith("<hook_prompt")

    def outcome(self, event: Event, call: Call) -> tuple[str, str]:
        if call.kind != "shell":
            response = event.payload.get("tool_response")
            return (FAILED if isinstance(response, dict) and response.get("isError") else SUCCEEDED), ""
        transcript = text(event.payload, "transcript_path")
        if not transcript:
            return UNKNOWN, "Codex gives exit codes only in its transcript, and this session keeps none"
        try:
            code = _exit_code(transcript, call.key)
        except (OSError, ValueError) as error:
            return UNKNOWN, f"its exit code is in Codex's transcript, which cannot be read ({error})"
        if code is None:
            return UNKNOWN, "its exit code is not in Codex's transcript"
        return (FAILED if code else SUCCEEDED), ""


def _exit_code(transcript: str, call_id: str) -> int | None:
    with open(transcript, "rb") as file:
        size = file.seek(0, 2)
        for length in _TRANSCRIPT_TAILS:
            file.seek(max(0, size - length))
            for line in reversed(file.read(length).split(b"\n")):
                if call_id.encode() in line and (code := _recorded_code(line, call_id)) is not None:
                    return code
            if length >= size:
                break
    return None


def _recorded_code(line: bytes, call_id: str) -> int | None:
    try:
        record = _json.loads(line)["payload"]
        if record["type"] != "item_completed" or record["item"]["id"] != call_id:
            return None
        code = record["item"]["exit_code"]
    except (ValueError, KeyError, TypeError):  # Another kind of record, or a line cut by the tail's start.
        return None
    return code if type(code) is int else None


CODEC = Codex()
