"""Qwen Code, on the chat completions API."""

from pathlib import Path

from gatekit_installer._live.chat import MODEL, ChatDriver
from gatekit_installer._live.driver import Launch
from gatekit_installer._live.messages import Call
from gatekit_installer._live.steps import Action, Mcp, Native, Read, Shell, Write, walk


class Qwen(ChatDriver):
    host = "qwen"
    compact_prompt = "/compress"

    def command(self, launch: Launch) -> list[str]:
        # Allow rules, since yolo mode would also load MCP servers that nobody approved.
        allowed = {"agent", "edit", "read_file", "run_shell_command", "write_file"}
        allowed |= {self.call(s, Path()).name for s in walk(launch.steps) if isinstance(s, Mcp | Native)}
        return [
            *("qwen", "--auth-type", "openai", "--allowed-tools", ",".join(sorted(allowed))),
            *([] if "--approval-mode" in launch.flags else ["--approval-mode", "default"]),
            *(["--continue"] if launch.resume else []),
            *launch.flags,
            *("--prompt", launch.prompt),
        ]

    def environment(self, url: str) -> dict[str, str]:
        return {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "made-up",
            "OPENAI_MODEL": MODEL,
            "QWEN_USAGE_STATISTICS_ENABLED": "false",
            "QWEN_CODE_NO_RELAUNCH": "1",
        }

    def call(self, action: Action, cwd: Path) -> Call:
        match action:
            case Shell(command, background):
                return Call("run_shell_command", {"command": command, "is_background": background})
            case Write(path, content):
                return Call("write_file", {"file_path": str(cwd / path), "content": content})
            case Read(path):
                return Call("read_file", {"file_path": str(cwd / path)})
            case Mcp(server, tool, arguments):
                return Call(self.wire_name(server, tool), arguments)
            case Native(name, native_arguments):
                return Call(name, native_arguments)

    def delegate(self, task: str) -> Call:
        agent = {"subagent_type": "general-purpose", "run_in_background": False}
        return Call("agent", {"description": "Scripted steps", "prompt": task, **agent})
