"""Claude Code."""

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
from gatekit._hosts.base import Codec, table, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._hosts.base import Payload


class Claude(Codec):
    host = "claude"
    events = {
        "SessionStart": SESSION_START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": PRE_TOOL,
        "PostToolUse": POST_TOOL,
        "PostToolUseFailure": POST_TOOL,
        "Stop": STOP,
        "SessionEnd": SESSION_END,
    }
    tools = {
        "shell": ("Bash", "Monitor"),
        "read": ("Read",),
        "edit": ("Edit", "Write", "NotebookEdit"),
        "search": ("Grep", "Glob"),
        "web": ("WebFetch", "WebSearch"),
        "agent": ("Agent", "Workflow"),
        "skill": ("Skill",),
    }
    content_searches = ("Grep",)
    helpers = ("ToolSearch",)
    config_files = (".claude/settings.json", ".claude/settings.local.json")
    path_keys = ("file_path", "notebook_path", "path")
    mcp_punctuation = "_-"
    can_ask = True

    def decode_call(self, payload: "Payload") -> Call:
        call = super().decode_call(payload)
        if call.kind == "mcp" and (server := text(table(payload, "mcp_server"), "name")):
            prefix = self.wire_name(server, "")
            if call.native.startswith(prefix):
                call.server, call.tool = server, call.native.removeprefix(prefix)
        return call

    def is_users_prompt(self, event: Event) -> bool:
        return super().is_users_prompt(event) and not event.prompt.startswith("<task-notification>")

    def outcome(self, event: Event, call: Call) -> tuple[str, str]:
        payload = event.payload
        if payload["hook_event_name"] == "PostToolUseFailure":
            exited = text(payload, "error").startswith("Exit code ") and not payload.get("is_interrupt")
            return (FAILED, "") if exited or call.kind != "shell" else (UNKNOWN, "it did not run to its end")
        if call.kind != "shell":
            return SUCCEEDED, ""
        response = payload.get("tool_response")
        if not isinstance(response, dict):
            return UNKNOWN, "the host did not report how it ended"
        if "timedOutAfterMs" in response:
            return UNKNOWN, "it timed out and went to the background (give it a longer timeout)"
        if (
            call.native == "Monitor"
            or "backgroundTaskId" in response
            or call.arguments.get("run_in_background")
        ):
            return UNKNOWN, "it runs in the background"
        if response.get("interrupted"):
            return UNKNOWN, "it was interrupted"
        if "returnCodeInterpretation" in response or "exitMeaning" in response:
            return FAILED, "the line exited with 1"
        return SUCCEEDED, ""


CODEC = Claude()
