"""The hook dialect that most hosts share. A host's codec declares its names and overrides what differs."""

from gatekit import _json
from gatekit._event import (
    IGNORED,
    POST_TOOL,
    PRE_TOOL,
    PROMPT,
    SESSION_END,
    STOP,
    STOP_TAG,
    Answer,
    Call,
    CannotJudgeError,
    Event,
)
from gatekit._globs import word_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Payload = dict[str, Any]


class Codec:
    host: str
    events: dict[str, str]  # Native name -> neutral kind.
    tools: dict[str, tuple[str, ...]]  # Portable kind -> native names.
    content_searches: tuple[str, ...] = ()  # Search tools that also read the file that they are given.
    helpers: tuple[str, ...] = ()  # Tool discovery and subagent return, which `tool = "*"` spares.
    config_files: tuple[str, ...]  # What can turn the hooks off, for `protect`.
    path_keys: tuple[str, ...] = ("file_path", "path")
    mcp_prefix = "mcp__"
    mcp_punctuation = "_"  # What survives in an MCP name, beside ASCII letters and digits.
    can_ask = False
    shows_folder = True  # Of a command, before it runs.
    takes_context_before_tool = True

    def decode(self, payload: "Payload") -> Event:
        kind = self.events.get(required(payload, "hook_event_name"), IGNORED)
        if kind == IGNORED:
            return Event(kind, "", "", payload)
        event = Event(kind, required(payload, "session_id"), text(payload, "cwd"), payload)
        event.prompt, event.source = text(payload, "prompt"), text(payload, "source")
        if kind in (PRE_TOOL, POST_TOOL):
            event.call = self.decode_call(payload)
        elif kind == PROMPT and not self.is_users_prompt(event):
            event.kind = IGNORED
        return event

    def decode_call(self, payload: "Payload") -> Call:
        native = required(payload, "tool_name")
        call = Call(native, self.kind_of(native), table(payload, "tool_input"))
        call.key = text(payload, "tool_use_id")
        if call.kind == "shell":
            call.command = text(call.arguments, "command")
        elif call.kind in ("read", "edit", "search"):
            call.paths = [path for key in self.path_keys if (path := text(call.arguments, key))]
        return call

    def kind_of(self, native: str) -> str:
        if native.startswith(self.mcp_prefix):
            return "mcp"
        return next((kind for kind, names in self.tools.items() if native in names), "other")

    def is_users_prompt(self, event: Event) -> bool:
        return not event.prompt.lstrip().startswith(STOP_TAG) and "agent_id" not in event.payload

    def outcome(self, event: Event, call: Call) -> tuple[str, str]:
        """SUCCEEDED, FAILED or UNKNOWN, and why if the model cannot see that for itself."""
        raise NotImplementedError

    def started_in(self, event: Event, call: Call) -> str:
        """The folder of a finished command, where the host tells that only afterwards."""
        return ""

    def wire_name(self, server: str, tool: str) -> str:
        return f"{self.mcp_prefix}{self.spell(server)}__{self.spell(tool)}"

    def is_mcp_tool(self, call: Call, server: str, tool: str) -> bool:
        """Match globs in the server's own spelling."""
        if call.server:
            return word_matches(server, call.server) and word_matches(self.spell(tool), self.spell(call.tool))
        return word_matches(self.wire_name(server, tool), call.native)

    def spell(self, name: str) -> str:
        """A server's or tool's name as this host writes it, with a glob's wildcards left in."""
        kept, spelled, in_class = self.mcp_punctuation + "*?", "", False
        for letter in name:
            in_class = in_class or letter == "["
            spelled += (
                letter if in_class or letter in kept or (letter.isascii() and letter.isalnum()) else "_"
            )
            in_class = in_class and letter != "]"
        return spelled

    def native_event(self, kind: str) -> str:
        return next(name for name, neutral in self.events.items() if neutral == kind)

    def encode(self, native_event: str, answer: Answer) -> bytes:
        kind, reason = self.events.get(native_event, IGNORED), "\n".join(answer.reasons)
        reply: Payload = {}
        if answer.decision and kind == PRE_TOOL:
            reply = self.refusal(answer.decision, "\n".join([reason, *answer.context]))
        elif answer.decision and kind == STOP:
            reply = {"decision": "block", "reason": f"{STOP_TAG} {reason}"}
        elif answer.context and kind not in (STOP, SESSION_END, IGNORED):
            context = {"hookEventName": native_event, "additionalContext": "\n".join(answer.context)}
            reply = {"hookSpecificOutput": context}
        if answer.notices:
            reply["systemMessage"] = "\n".join(answer.notices)
        return _json.dumps(reply) if reply else b""

    def refusal(self, decision: str, reason: str) -> "Payload":
        verdict = {"permissionDecision": decision, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **verdict}}


def parse_payload(data: bytes) -> "Payload":
    while data.startswith(b"\xef\xbb\xbf"):
        data = data[3:]
    if not data or data.isspace():
        raise CannotJudgeError("the hook's payload is empty")
    try:
        payload = _json.loads(data)
    except UnicodeDecodeError as error:
        raise CannotJudgeError(f"the hook's payload is not UTF-8 (at byte {error.start})") from None
    except (ValueError, RecursionError) as error:
        raise CannotJudgeError(f"the hook's payload is cut short or is not valid JSON ({error})") from None
    if not isinstance(payload, dict):
        raise CannotJudgeError("the hook's payload is not a JSON object")
    return payload


def text(holder: "Payload", key: str) -> str:
    value = holder.get(key)
    if value is not None and not isinstance(value, str):
        raise CannotJudgeError(f'"{key}" in the hook\'s payload is not a string')
    return value or ""


def table(holder: "Payload", key: str) -> "Payload":
    value = holder.get(key)
    if value is not None and not isinstance(value, dict):
        raise CannotJudgeError(f'"{key}" in the hook\'s payload is not an object')
    return value or {}


def required(holder: "Payload", key: str) -> str:
    if value := text(holder, key):
        return value
    raise CannotJudgeError(f'the hook\'s payload has no "{key}"')
