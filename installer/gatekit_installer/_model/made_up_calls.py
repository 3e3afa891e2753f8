"""Makes up a call, or a stop, as a host would report it."""

import shlex
from typing import Any

from gatekit._facade.events import PRE_TOOL, Codec, HookEvent, ToolCall


def made_up(
    codec: Codec, action: str, subject: str, arguments: dict[str, Any] | None = None, cwd: str = ""
) -> HookEvent:
    """Build the event for a `[[test]]` step, such as the action "command" with the subject "git push"."""
    event = HookEvent(subject if action == "event" else PRE_TOOL, "", cwd, {})
    event.name = codec.native_event(event.kind)
    if action != "event":
        event.call = _call(codec, action, subject, dict(arguments or {}))
    return event


def arguments_that_add(codec: Codec, path: str, text: str, *, is_new: bool) -> dict[str, Any]:
    """Return the arguments with which a made-up edit puts `text` at the end of a file."""
    if codec.tools.get("edit", ("",))[0] != "apply_patch":
        return {"content": f"{text}\n", "mode": "append"}
    header = f"*** Add File: {path}" if is_new else f"*** Update File: {path}\n@@"
    lines = "".join(f"+{line}\n" for line in text.split("\n"))
    return {codec.patch_key: f"*** Begin Patch\n{header}\n{lines}*** End Patch\n"}


def _call(codec: Codec, action: str, subject: str, arguments: dict[str, Any]) -> ToolCall:
    if action == "read" and not codec.reads_files:
        action, subject = "command", shlex.join(["cat", subject])
    if action == "mcp":
        server, _, tool = subject.partition("/")
        call = ToolCall(codec.mcp_hook_names(server, tool)[0], "mcp", arguments)
        call.server, call.tool = server, tool
        return call
    kind = {"command": "shell", "tool": subject, "native": codec.kind_of(subject)}.get(action, action)
    native = subject if action == "native" else codec.tools.get(kind, (kind,))[0]
    if action in ("command", "read", "edit"):
        arguments.setdefault("command" if action == "command" else codec.path_keys[0], subject)
    call = ToolCall(native, kind, arguments)
    call.command = str(arguments.get("command", "")) if kind == "shell" else ""
    call.is_powershell = native.lower() == "powershell"  # A made-up `command` is bash on any machine.
    if kind in ("read", "edit", "search"):
        call.paths = [str(arguments[key]) for key in codec.path_keys if key in arguments]
    return call
