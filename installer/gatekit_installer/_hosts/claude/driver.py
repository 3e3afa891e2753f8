"""Claude Code, on the Anthropic Messages API."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gatekit_installer._editing.parsed import table
from gatekit_installer._scripted_model.confinement import (
    PROMPT,
    Confinement,
    Launch,
    managed_preferences,
    refuse_if_set,
    settings_in,
)
from gatekit_installer._scripted_model.driver import Driver
from gatekit_installer._scripted_model.messages import Json, Message, ModelCall, ModelRequest, Reply, new_id
from gatekit_installer._scripted_model.server import Post, Response, event_stream, json_response
from gatekit_installer._scripted_model.variables import concerns_provider, fence
from gatekit_installer._system.folders import home_folder
from gatekit_installer._system.git import main_checkout

UNKNOWN_MODEL = "gatekit-probe"  # A name that no real provider would serve.
HELPERS = ("apiKeyHelper", "policyHelper")
MANAGED = (Path("/etc/claude-code"), Path("/Library/Application Support/ClaudeCode"))
DEFERRED = re.compile(r"(?:deferred tools are now available.*|<available-deferred-tools>)\n((?:[\w-]+\n)+)")


class ClaudeDriver(Driver):
    host = "claude"
    hookless_variables = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")

    def confine(self, launch: Launch) -> Confinement:
        for file in _managed_files(launch):
            settings = settings_in(file)
            keys = [*filter(concerns_provider, table(settings, "env")), *settings.keys() & {*HELPERS}]
            refuse_if_set(file, keys)
        # An `env` in the settings beats the real environment, and only --settings beats that.
        files = launch.in_project(".claude/settings.json", ".claude/settings.local.json")
        files += [main_checkout(launch.cwd) / ".claude/settings.local.json", launch.home / "settings.json"]
        files += [(launch.target.host.moved_home() or home_folder()) / ".claude.json"]
        configured = [name for file in files for name in table(settings_in(file), "env")]
        env = dict.fromkeys(filter(concerns_provider, configured), "")
        env |= fence(launch.url) | self.environment(launch.url)
        overrides = launch.write("settings.json", {"env": env, "apiKeyHelper": ""})
        return Confinement(
            [
                *("--print", PROMPT, "--settings", overrides, "--model", UNKNOWN_MODEL),
                # Hooks run before the permission check, so the probe needs no permission.
                *("--permission-mode", "default", "--strict-mcp-config", "--no-session-persistence"),
            ]
        )

    def environment(self, url: str) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }

    def shell(self, command: str) -> ModelCall:
        return ModelCall("Bash", {"command": command, "run_in_background": False})

    def offered_tools(self, request: ModelRequest) -> Iterable[str]:
        deferred = " ".join(DEFERRED.findall(request.all_text())).split()
        return [*(tool["name"] for tool in request.body["tools"]), *deferred]

    def respond(self, post: Post, model: Callable[[ModelRequest], Reply]) -> Response:
        if post.path.endswith("/count_tokens"):
            return json_response({"input_tokens": 10})
        reply = model(
            ModelRequest(post.body, list(_history(post.body)), is_turn=bool(post.body.get("tools")))
        )
        message = _message(reply, post.body["model"])
        return event_stream(_events(message)) if post.body.get("stream") else json_response(message)


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(block: Json) -> str:
    return str(block["text"]) if block["type"] == "text" else json.dumps(block)


def _history(body: Json) -> Iterator[Message]:
    for message in body["messages"]:
        for block in _blocks(message["content"]):
            if block["type"] == "tool_result":
                output = "\n".join(map(_text, _blocks(block.get("content", ""))))
                yield Message(output, call_id=block["tool_use_id"])
            else:
                yield Message(_text(block), from_model=message["role"] == "assistant")


def _message(reply: Reply, model_name: str) -> Json:
    uses = [{"type": "tool_use", "id": c.id, "name": c.name, "input": c.arguments} for c in reply.calls]
    return {
        "id": new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": model_name,
        "content": uses or _blocks(reply.text),
        "stop_reason": "tool_use" if uses else "end_turn",
        "usage": {"input_tokens": reply.input_tokens, "output_tokens": 1},
    }


def _events(message: Json) -> Iterator[Json]:
    yield {"type": "message_start", "message": message | {"content": [], "stop_reason": None}}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            start = block | {"text": ""}
            delta = {"type": "text_delta", "text": block["text"]}
        else:
            start = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {"stop_reason": message["stop_reason"]},
        "usage": message["usage"],
    }
    yield {"type": "message_stop"}


def _managed_files(launch: Launch) -> list[Path]:
    """The files with an organisation's managed settings, which override any flag."""
    files = [launch.home / "remote-settings.json", *managed_preferences("com.anthropic.claudecode")]
    for folder in MANAGED:
        files += [folder / "managed-settings.json", *folder.glob("managed-settings.d/*.json")]
    return files
