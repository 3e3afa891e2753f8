"""Plays a host's part: reads its installed config, and runs the matching hook commands as it would.

Payloads are the captured ones in tests/payloads, with the call and the session replaced.
"""

import json
import re
import uuid
from dataclasses import dataclass
from pathlib import Path

from gatekit._hosts import codec_for
from gatekit_installer._formats import FORMATS

HOSTS = ("claude", "codex", "gemini")
PAYLOADS = Path(__file__).parent.parent / "payloads"


def captured(host, name):
    return json.loads((PAYLOADS / host / f"{name}.json").read_bytes())


def encode(payload):
    return json.dumps(payload, separators=(",", ":"), ensure_ascii=False).encode(errors="backslashreplace")


@dataclass
class Reply:
    """All of an event's hooks together."""

    decision: str = ""
    reason: str = ""
    context: str = ""
    notice: str = ""
    hooks_run: int = 0

    @property
    def refused(self):
        return self.decision == "deny"

    @property
    def silent(self):
        return not (self.decision or self.context or self.notice)

    def add(self, output):
        self.hooks_run += 1
        reply = json.loads(output or "{}")
        specific = reply.get("hookSpecificOutput", {})
        decision = specific.get("permissionDecision") or reply.get("decision", "")
        assert decision != "allow"
        self.decision = "deny" if self.refused or decision == "block" else decision or self.decision
        self.reason += specific.get("permissionDecisionReason") or reply.get("reason", "")
        self.context += specific.get("additionalContext", "")
        self.notice += reply.get("systemMessage", "")


class Agent:
    """One session. A tool's method runs the pre hook and, unless that refuses, the tool and the post hook."""

    host = ""
    shell_program = "bash"
    pre_capture = "PreToolUse-shell-exit0"
    prompt_capture = "UserPromptSubmit-prompt"
    stop_capture = "Stop-first"
    end_capture = "SessionEnd-other"
    shell_tool = "Bash"

    def __init__(self, sandbox, session=None, launch=None):
        self.sandbox = sandbox
        self.session = session or str(uuid.uuid4())
        self.launch = self.cwd = launch or sandbox.project
        self.shell_command = [self.shell_program]

    def commands(self, event, tool=None):
        groups = [
            group
            for file in self.config_files()
            if file.exists()
            for group in FORMATS["jsonc"].parse(file.read_text()).get("hooks", {}).get(event, [])
            if tool is None or re.search(group.get("matcher", ""), tool)
        ]
        return list(dict.fromkeys(hook["command"] for group in groups for hook in group["hooks"]))

    def send(self, event, tool, data):
        reply = Reply()
        for command in self.commands(event, tool):
            done = self.sandbox.run(
                *self.shell_command, "-c", command, stdin=data, cwd=self.launch, env=self.env()
            )
            assert done.returncode == 0, done.stderr
            assert "Traceback" not in done.stderr
            reply.add(done.stdout)
        return reply

    def payload(self, capture, **fields):
        return captured(self.host, capture) | {"session_id": self.session, "cwd": str(self.cwd)} | fields

    def fire(self, payload):
        return self.send(payload["hook_event_name"], payload.get("tool_name"), encode(payload))

    def start(self, source="startup"):
        return self.fire(self.payload("SessionStart-startup", source=source))

    def prompt(self, text="Go on."):
        return self.fire(self.payload(self.prompt_capture, prompt=text))

    def stop(self):
        return self.fire(self.payload(self.stop_capture))

    def end(self):
        return self.fire(self.payload(self.end_capture))

    def wire_name(self, server, tool):
        return codec_for(self.host).wire_name(server, tool)

    def call(self, tool, arguments, **fields):
        identity = {} if self.host == "gemini" else {"tool_use_id": f"call-{uuid.uuid4()}"}
        return {"tool_name": tool, "tool_input": arguments, **identity, **fields}

    def before(self, call):
        return self.fire(self.payload(self.pre_capture, **call))

    def after(self, call, capture, **fields):
        return self.fire(self.payload(capture, **call, **fields))

    def shell_call(self, command):
        return self.call(self.shell_tool, {"command": command})

    def attempt(self, command):
        """Only the pre hook of a shell call."""
        return self.before(self.shell_call(command))

    def shell(self, command):
        call = self.shell_call(command)
        return self._use(
            call,
            lambda: self.shell_ended(call, self.sandbox.run("bash", "-c", command, cwd=self.cwd).returncode),
        )

    def mcp(self, server, tool, arguments=None, *, succeeds=True):
        call = self.mcp_call(server, tool, arguments or {})
        return self._use(call, lambda: self.mcp_ended(call, succeeds))

    def read(self, path):
        call = self.read_call(str(path))
        return self._use(call, lambda: self.after(call, self.read_capture))

    def write(self, path, content="text\n"):
        call = self.write_call(str(path), content)

        def perform():
            self.sandbox.write(self.cwd / path, content)
            return self.after(call, self.write_capture)

        return self._use(call, perform)

    def _use(self, call, perform):
        reply = self.before(call)
        if not reply.decision:
            later = perform()
            reply.context += later.context
            reply.notice += later.notice
            reply.hooks_run += later.hooks_run
        return reply


class Claude(Agent):
    host, shell_program = "claude", "/bin/sh"
    read_capture, write_capture = "PostToolUse-read", "PostToolUse-write"

    def config_files(self):
        local = self.sandbox.project / ".claude/settings.local.json"
        return [self.sandbox.home / ".claude/settings.json", self.launch / ".claude/settings.json", local]

    def env(self):
        return {"CLAUDE_PROJECT_DIR": str(self.launch), "CLAUDE_CODE_SESSION_ID": _as_variable(self.session)}

    def shell_ended(self, call, status):
        if status:
            return self.after(call, "PostToolUseFailure-shell-exit1", error=f"Exit code {status}")
        return self.after(call, "PostToolUse-shell-exit0")

    def mcp_call(self, server, tool, arguments):
        return self.call(
            self.wire_name(server, tool), arguments, mcp_server={"name": server, "source": "project"}
        )

    def mcp_ended(self, call, succeeds):
        return self.after(call, "PostToolUse-mcp-ok" if succeeds else "PostToolUseFailure-mcp-iserror")

    def read_call(self, path):
        return self.call("Read", {"file_path": str(self.cwd / path)})

    def write_call(self, path, content):
        return self.call("Write", {"file_path": str(self.cwd / path), "content": content})


class Codex(Agent):
    host = "codex"
    write_capture = "PostToolUse-write"

    def config_files(self):
        return [self.sandbox.home / ".codex/hooks.json", self.sandbox.project / ".codex/hooks.json"]

    def env(self):
        return {}

    def shell_ended(self, call, status, workdir=None):
        record = json.loads((PAYLOADS / "codex/transcript.jsonl").read_text().splitlines()[0])
        record["payload"]["item"] |= {
            "id": call["tool_use_id"],
            "exit_code": status,
            "cwd": (workdir or self.cwd).as_uri(),
        }
        transcript = self.sandbox.root / "tmp/transcript.jsonl"
        with transcript.open("ab") as file:
            file.write(encode(record) + b"\n")
        return self.after(call, "PostToolUse-shell-exit0", transcript_path=str(transcript))

    def mcp_call(self, server, tool, arguments):
        return self.call(self.wire_name(server, tool), arguments)

    def mcp_ended(self, call, succeeds):
        return self.after(call, "PostToolUse-mcp-ok") if succeeds else Reply()

    def read_call(self, path):
        return self.shell_call(f"cat '{path}'")

    def read(self, path):
        return self.shell(f"cat '{path}'")

    def write_call(self, path, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        return self.call(
            "apply_patch", {"command": f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"}
        )


class Gemini(Agent):
    host, shell_tool = "gemini", "run_shell_command"
    pre_capture, prompt_capture = "BeforeTool-shell-exit0", "BeforeAgent-prompt"
    stop_capture, end_capture = "AfterAgent-stop", "SessionEnd-exit"
    read_capture, write_capture = "AfterTool-read", "AfterTool-write"

    def config_files(self):
        return [self.sandbox.home / ".gemini/settings.json", self.launch / ".gemini/settings.json"]

    def env(self):
        return {"GEMINI_PROJECT_DIR": str(self.launch), "GEMINI_SESSION_ID": _as_variable(self.session)}

    def shell_ended(self, call, status):
        return self.after(call, "AfterTool-shell-exit1" if status else "AfterTool-shell-exit0")

    def mcp_call(self, server, tool, arguments):
        return self.call(
            self.wire_name(server, tool), arguments, mcp_context={"server_name": server, "tool_name": tool}
        )

    def mcp_ended(self, call, succeeds):
        return self.after(call, "AfterTool-mcp-ok" if succeeds else "AfterTool-mcp-error")

    def read_call(self, path):
        return self.call("read_file", {"file_path": path})

    def write_call(self, path, content):
        return self.call("write_file", {"file_path": path, "content": content})


AGENTS = {"claude": Claude, "codex": Codex, "gemini": Gemini}


def _as_variable(session):
    return session.encode(errors="replace").decode().replace("\0", "")
