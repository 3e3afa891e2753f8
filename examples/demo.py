"""Installs two gates into a scratch project, and plays a session through the generated hooks.

It stands in for Claude Code, so it needs no host, key or network. Run it with `make demo`.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

POLICY = """\
[mcp.demo]
command = "demo-mcp"

[gate.classify-first]
block  = { tool = "*" }
except = { mcp = "demo/*" }
until  = { mcp = "demo/intent_classify" }

[gate.tests-before-commit]
block = { command = "git commit" }
until = { command = "make test" }
watch = ["src/**"]
"""


class Session:
    def __init__(self, project: Path, environment: dict[str, str]) -> None:
        self.project, self.id = project, str(uuid.uuid4())
        self.environment = environment | {
            "CLAUDE_PROJECT_DIR": str(project),
            "CLAUDE_CODE_SESSION_ID": self.id,
        }
        self.hooks = json.loads((project / ".claude/settings.json").read_text())["hooks"]

    def use(self, tool: str, arguments: dict[str, str], *, is_refused: bool = False) -> None:
        call = {"tool_name": tool, "tool_input": arguments, "tool_use_id": str(uuid.uuid4())}
        started = time.perf_counter()
        reason = self._fire("PreToolUse", call).get("permissionDecisionReason")
        took = (time.perf_counter() - started) * 1000
        print(f"{'refused' if reason else 'ran':<8}{took:5.1f} ms  {arguments.get('command') or tool}")
        if bool(reason) != is_refused:
            sys.exit(f"That was not expected. {reason or ''}")
        if told := reason or self._perform(call, arguments.get("command", ":")):
            print(f"{'':18}-> {told}")

    def _perform(self, call: dict[str, object], command: str) -> str | None:
        status = subprocess.run(
            command, shell=True, cwd=self.project, env=self.environment, capture_output=True
        ).returncode
        ending = {"error": f"Exit code {status}"} if status else {"tool_response": {}}
        return self._fire("PostToolUseFailure" if status else "PostToolUse", call | ending).get(
            "additionalContext"
        )

    def _fire(self, event: str, call: dict[str, object]) -> dict[str, str]:
        payload = json.dumps(
            {"session_id": self.id, "cwd": str(self.project), "hook_event_name": event, **call}
        )
        for group in self.hooks.get(event, []):
            if re.search(group.get("matcher", ""), str(call["tool_name"])):
                command = ["/bin/sh", "-c", group["hooks"][0]["command"]]
                done = subprocess.run(
                    command, input=payload, env=self.environment, capture_output=True, text=True
                )
                return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
        return {}


def play(scratch: Path) -> None:
    project = scratch / "project"
    (project / "src").mkdir(parents=True)
    (project / "src/answer").write_text("41\n")
    (project / "Makefile").write_text("test:\n\tgrep -q 42 src/answer\n")
    (project / "gatekit.toml").write_text(POLICY)
    environment = {"HOME": str(scratch), "PATH": os.environ["PATH"]}
    environment |= {
        f"GIT_{role}_{part}": "demo" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
    }

    def gatekit(*arguments: str) -> None:
        print(f"\n$ gatekit {' '.join(arguments)}", flush=True)
        command = [sys.executable, "-m", "gatekit_installer", *arguments]
        subprocess.run(command, cwd=project, env=environment, stderr=subprocess.STDOUT, check=True)

    subprocess.run(
        "git init -q && git add -A", shell=True, cwd=project, env=environment, capture_output=True, check=True
    )
    print(f"$ cat gatekit.toml\n{POLICY}", end="")
    gatekit("install", "claude", "--yes", "--trust", "--no-verify")
    print("\nA session. The time is the hook's, before each call; -> is what the model is told.")
    session, read = Session(project, environment), {"file_path": str(project / "Makefile")}
    session.use("Read", read, is_refused=True)
    session.use("mcp__demo__intent_classify", {})
    session.use("Read", read)
    session.use("Bash", {"command": "grep -r 'git commit' src"})
    session.use("Bash", {"command": "make test | tail"})
    session.use("Bash", {"command": "git commit -am Answer"}, is_refused=True)
    session.use("Bash", {"command": "echo 42 > src/answer"})
    session.use("Bash", {"command": "make test"})
    session.use("Bash", {"command": "git commit -am Answer"})
    session.use("Bash", {"command": "echo 43 > src/answer"})
    session.use("Bash", {"command": "git commit -am Oops"}, is_refused=True)
    gatekit("uninstall")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        play(Path(folder).resolve())
