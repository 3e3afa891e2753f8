"""Pairs the calls in a Codex rollout with their results.

The model asks for a call directly, or from a script. An *item* then says what ran and how it ended. There is
none for a refused call, nor for any command in a thread with legacy history.
"""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from gatekit._facade.events import FAILED, SUCCEEDED, UNKNOWN, codec_for, text_in
from gatekit_installer._history.builder import StepBuilder
from gatekit_installer._history.model import PastSession, Reading
from gatekit_installer._history.records import Record, parse_json, string
from gatekit_installer._hosts.codex.commands import is_powershell, line_of, report_in
from gatekit_installer._hosts.codex.scripts import calls_in, patch_for

_SHELL_TOOLS = ("exec_command", "shell_command", "shell")
_REFUSAL = re.compile(r"blocked by PreToolUse hook|rejected by user|rejected: |Rejected\(")


class CodexCalls(StepBuilder):
    codec = codec_for("codex")

    def __init__(self, session: PastSession, reading: Reading, *, is_subagent: bool) -> None:
        super().__init__(session, reading, is_subagent=is_subagent)
        self._turn = session.id
        self._mode = ""  # Of its history: legacy or paginated.
        self._scripts: dict[str, list[tuple[str, Record]]] = {}  # Their calls that no item has matched yet.
        self._processes: dict[str, str] = {}  # The call that started each, by its number.
        self._polls: dict[str, str] = {}  # The call that each `write_stdin` asks after.
        self._readers: dict[str, Callable[[Record], None]] = {
            "function_call": self._request,
            "custom_tool_call": self._request,
            "function_call_output": self._output,
            "custom_tool_call_output": self._output,
            "CommandExecution": self._command,
            "exec_command_end": self._command,
            "FileChange": self._patch,
            "patch_apply_end": self._patch,
            "McpToolCall": self._mcp_call,
            "mcp_tool_call_end": self._mcp_call,
            "ImageView": self._image,
        }

    def finish_file(self) -> None:
        self._abandon_scripts()
        super().finish_file()

    def _abandon_scripts(self) -> None:
        for script in [*self._scripts]:
            with self.counting_unknown():
                self._script_output(script, "")

    def _request(self, request: Record) -> None:
        call_id, name, space = request["call_id"], request["name"], string(request.get("namespace"))
        if name == "exec" and "input" in request:
            self._scripts[string(call_id)] = [*calls_in(request["input"])]
            return
        is_text = "input" in request
        arguments = {"command": request["input"]} if is_text else parse_json(request["arguments"] or "{}")
        if name == "write_stdin":
            self._polls[call_id] = self._processes.get(str(arguments["session_id"]), "")
        elif space.startswith("mcp__"):
            self._begin(call_id, f"{space.rstrip('_')}__{name.lstrip('_')}", arguments)
        elif space or name != "wait":
            self._begin(call_id, space.removeprefix("functions") + name, arguments)

    def _begin(self, call_id: str, name: str, arguments: Record) -> None:
        folder = self.cwd
        if name in _SHELL_TOOLS:
            folder = posixpath.normpath(posixpath.join(folder, arguments.get("workdir") or ""))
            name, arguments = "Bash", {"command": line_of(arguments.get("cmd") or arguments["command"])}
        elif name == "apply_patch" and "input" in arguments:
            arguments = {"command": arguments["input"]}
        self.begin(f"{self._turn} {call_id}", call_id, name, arguments, cwd=folder)

    def _output(self, output: Record) -> None:
        call_id = output["call_id"]
        if self._scripts.get(call_id) == []:  # Items have told all, as they mostly do.
            del self._scripts[call_id]
        elif call_id in self._scripts:
            self._script_output(call_id, text_in(output["output"]))
        elif (call_id := self._polls.pop(call_id, call_id)) in self.running:
            self._judge(call_id, text_in(output["output"]))

    def _judge(self, call_id: str, output: str) -> None:
        """End a call that no item has ended, by what the model was told."""
        if not (step := self.running.get(call_id)) or not step.event.call:
            return
        kind, report = step.event.call.kind, report_in(output)
        result = {"tool_response": report.text if kind in ("shell", "edit") else output}
        if kind == "shell" and report.process:
            self._processes[report.process] = call_id
        elif kind in ("shell", "edit") and report.exit_code is not None:
            self.finish(call_id, result, outcome=FAILED if report.exit_code else SUCCEEDED)
        elif output.startswith("unsupported "):  # There is no such tool, so no hook ran.
            del self.running[call_id]
        elif _REFUSAL.search(output, 0, 200):
            self.refuse(call_id)
        elif not output or kind == "shell" or output.startswith("aborted by user"):
            self.finish(call_id, result, outcome=UNKNOWN)
        else:
            self.finish(call_id, result, outcome=FAILED if kind == "edit" else SUCCEEDED)

    def _script_output(self, script: str, output: str) -> None:
        calls = self._scripts.pop(script)
        printed = output.partition("\nOutput:\n")[2].lstrip()
        error = printed.partition("Script error:\n")[2] if output.startswith("Script failed") else ""
        if self._mode == "paginated":
            # What has no item did not run, unless it stopped the script or is still running.
            calls = calls[:1] if error or not output or report_in(printed).process else []
        for number, (name, arguments) in enumerate(calls):
            told = (error or printed) if len(calls) == 1 and (error or name != "apply_patch") else ""
            if name != "write_stdin":
                self._begin(f"{script} {number}", name, arguments)
                self._judge(f"{script} {number}", told)
            elif told:
                self._judge(self._processes.get(arguments["session_id"], ""), told)

    def _claim(self, item: Record, name: str, arguments: Record) -> str:
        """Return the id of the call that `item` ends, and begin that call if it came from a script."""
        call_id = string(item.get("call_id") or item["id"])
        if call_id in self.running:
            return call_id
        if started_by := self._processes.get(str(item.get("process_id"))):
            return started_by
        for calls in self._scripts.values():
            if match := next((each for each in calls if _is_same(each, name, arguments)), None):
                calls.remove(match)
                break
        self._begin(call_id, name, arguments)
        return call_id

    def _command(self, item: Record) -> None:
        if item.get("source") in ("user_shell", "unified_exec_interaction"):
            return
        folder = _path_in(string(item["cwd"]))
        call_id = self._claim(item, "exec_command", {"cmd": line_of(item["command"]), "workdir": folder})
        self._processes.pop(str(item.get("process_id")), None)
        if (step := self.running.get(call_id)) and step.event.call and len(item["command"]) > 1:
            step.event.call.is_powershell = is_powershell(item["command"][0])
        code = item.get("exit_code")
        outcome = UNKNOWN if type(code) is not int else FAILED if code else SUCCEEDED
        self._end(call_id, item, item.get("aggregated_output"), outcome)

    def _patch(self, item: Record) -> None:
        changes = item.get("changes") or {}
        call_id = self._claim(item, "apply_patch", {"command": patch_for(changes)})
        for path, change in changes.items():
            if change["type"] != "update":
                self.note_text_before(
                    call_id, path, change["content"] if change["type"] == "delete" else None
                )
        has_failed = item.get("status") == "failed" or item.get("success") is False
        self._end(call_id, item, item.get("stdout"), FAILED if has_failed else SUCCEEDED)

    def _mcp_call(self, item: Record) -> None:
        asked, result = item.get("invocation", item), item.get("result") or {"Err": ""}
        name = self.codec.wire_name(string(asked["server"]), string(asked["tool"]))
        call_id = self._claim(item, name, asked.get("arguments") or {})
        self._end(call_id, item, result.get("Ok", result), FAILED if "Err" in result else "")

    def _image(self, item: Record) -> None:
        self._end(self._claim(item, "view_image", {"path": _path_in(item["path"])}), item, "", SUCCEEDED)

    def _end(self, call_id: str, item: Record, response: object, outcome: str) -> None:
        if item.get("status") == "declined":
            self.refuse(call_id)
        else:
            self.finish(call_id, {"tool_response": response}, outcome=outcome)


def _is_same(written: tuple[str, Record], name: str, arguments: Record) -> bool:
    if name == "exec_command" and written[0] in _SHELL_TOOLS:
        return bool(written[1].get("cmd", written[1].get("command")) == arguments["cmd"])
    return written[0] == name


def _path_in(place: str) -> str:
    """Read a path, which may be given as a URL."""
    return unquote(place[7:], errors="surrogateescape") if place.startswith("file://") else place
