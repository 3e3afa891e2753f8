"""Plays Claude Code to one tool: runs its hooks, checks every reply, and keeps the times."""

import contextlib
import os
import tempfile
import uuid
from dataclasses import dataclass

from benchmarks import session
from benchmarks.timing import empty_shell, hook_process
from tests.support.agent import Claude, encode
from tests.support.agent.base import Reply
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
    kind: str
    milliseconds: float
    is_refused: bool


class Player:
    def __init__(self, tool_class, root, baseline, stack):
        self.sandbox = Sandbox(root)
        session.make_project(self.sandbox)
        self.agent = TranscribingClaude(self.sandbox)
        self.tool = tool_class(self.agent)
        self.tool.set_up(stack)
        self.tool.start_session()
        self._baseline, self._commands = baseline, 0

    def prove(self):
        """A refusal by the tool's own rule, and then a pass."""
        self.edit()
        for _, command, because in self.tool.refusals():
            self.expect_refusal(command, because)
        run = self.play("other", self._before(self.agent.shell_call("git status")))
        assert not run.is_refused, self.tool.name

    def edit(self):
        call = self.agent.write_call("src/app.py", text := f"answer = '{uuid.uuid4()}'\n")
        self.play("edit", self._before(call))
        self.sandbox.write("src/app.py", text)
        self.play("edit", self.agent.payload(self.agent.write_capture, **call))

    def play(self, kind, payload):
        """Its hook's run, or None if no matcher takes the call. The session goes on past a refusal."""
        event, run = payload["hook_event_name"], None
        if self.agent.commands(event, payload["tool_name"]):
            hook = self._run(payload)
            is_refused = bool(Reply.parse(hook.output).decision)
            assert is_refused or self.tool.passes(event, hook.output.strip()), (
                hook.label,
                payload,
                hook.output,
            )
            run = Run(event, kind, hook.milliseconds, is_refused)
        if event == "PostToolUse":
            self.agent.transcribe(payload)
        return run

    def expect_refusal(self, command, because):
        """Its milliseconds. A tool that fails closed also denies, but for another reason."""
        hook = self._run(self._before(self.agent.shell_call(command)))
        reply = Reply.parse(hook.output)
        assert reply.refused, (hook.label, hook.output)
        assert because in reply.reason, (hook.label, hook.output)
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
