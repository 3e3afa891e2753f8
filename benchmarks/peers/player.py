"""Plays Claude Code to one tool: runs its hooks, checks every reply, and keeps the times."""

import contextlib
import json
import os
import tempfile
import uuid
from dataclasses import dataclass

from benchmarks.timing import empty_shell, hook_process
from tests.support.agent import Claude, encode
from tests.support.sandbox import Sandbox


class TranscribingClaude(Claude):
    """sasy-guard and probity learn a session's history from its transcript."""

    def __init__(self, sandbox):
        super().__init__(sandbox)
        self.transcript = sandbox.home / f".claude/projects/project/{self.session}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)
        self._last = None
        self._append("user", {"type": "text", "text": "Fix the answer."})

    def payload(self, capture, **fields):
        return super().payload(capture, transcript_path=str(self.transcript), **fields)

    def transcribe(self, ended):
        call, name, arguments = ended["tool_use_id"], ended["tool_name"], ended["tool_input"]
        self._append("assistant", {"type": "tool_use", "id": call, "name": name, "input": arguments})
        self._append("user", {"type": "tool_result", "tool_use_id": call, "content": "Done."})

    def _append(self, role, block):
        parent, self._last = self._last, str(uuid.uuid4())
        record = {"type": role, "uuid": self._last, "parentUuid": parent, "sessionId": self.session}
        with self.transcript.open("ab") as file:
            file.write(encode(record | {"message": {"role": role, "content": [block]}}) + b"\n")


@contextlib.contextmanager
def no_complaints(name):
    """A hook inherits our stderr, which is where a tool that fails open would say so."""
    ours = os.dup(2)
    with tempfile.TemporaryFile() as file:
        os.dup2(file.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(ours, 2)
            os.close(ours)
            file.seek(0)
            assert not (complaint := file.read()), f"{name} complained: {complaint}"


@dataclass(frozen=True)
class Run:
    event: str
    command: str | None
    milliseconds: float


class Player:
    def __init__(self, tool_class, root, baseline, stack):
        self.sandbox = Sandbox(root)
        self.sandbox.python_project()
        self.agent = TranscribingClaude(self.sandbox)
        self.tool = tool_class(self.agent)
        self.tool.set_up(stack)
        self.tool.start_session()
        self._baseline, self._commands = baseline, 0

    def prove(self):
        """A refusal by the tool's own rule, and then a pass."""
        self.edit()
        self.expect_refusal()
        self.expect_pass(self._before(self.agent.shell_call("git status")))

    def edit(self):
        call = self.agent.write_call("src/app.py", "answer = 2\n")
        self.expect_pass(self._before(call))
        self.expect_pass(self.agent.payload(self.agent.write_capture, **call))

    def expect_pass(self, payload):
        """Its hook's run, or None if no matcher takes the call."""
        event, run = payload["hook_event_name"], None
        if event == "PostToolUse" and payload["tool_name"] == "Write":
            self.sandbox.write("src/app.py", f"# {payload['tool_use_id']}\n")
        if self.agent.commands(event, payload["tool_name"]):
            hook = self._run(payload)
            assert hook.output.strip() == self.tool.passing_reply(event), (hook.label, payload, hook.output)
            run = Run(event, payload["tool_input"].get("command"), hook.milliseconds)
        if event == "PostToolUse":
            self.agent.transcribe(payload)
        return run

    def expect_refusal(self):
        """Its milliseconds. A tool that fails closed also denies, but for another reason."""
        hook = self._run(self._before(self.agent.shell_call(self.tool.refuses)))
        reply = json.loads(hook.output or "{}").get("hookSpecificOutput", {})
        assert reply.get("permissionDecision") == "deny", (hook.label, hook.output)
        assert self.tool.because in reply["permissionDecisionReason"], (hook.label, hook.output)
        return hook.milliseconds

    def check_afterwards(self):
        self.tool.check_afterwards(self._commands)

    def _before(self, call):
        return self.agent.payload(self.agent.pre_capture, **call)

    def _run(self, payload):
        self._commands += (payload["hook_event_name"], payload["tool_name"]) == ("PreToolUse", "Bash")
        hook = hook_process(self.tool.name, self.agent, payload)
        with contextlib.chdir(self.sandbox.project), no_complaints(self.tool.name):
            # Whatever starts first after a pause or a large process is slower, so let that be a spare shell.
            for process in (empty_shell("sh", self.sandbox.env), self._baseline, hook):
                process.once()
        return hook
