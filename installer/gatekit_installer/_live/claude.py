"""Claude Code, on the Anthropic Messages API."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from gatekit_installer._live.driver import Driver, Launch
from gatekit_installer._live.messages import Call, Json, Message, Reply, Request, new_id
from gatekit_installer._live.server import Post, Response, event_stream, json_response
from gatekit_installer._live.steps import Action, Mcp, Native, Read, Shell, Write, walk


class Claude(Driver):
    host = "claude"
    full_context_tokens = 990_000

    def command(self, launch: Launch) -> list[str]:
        # Allow rules, since the host refuses bypassPermissions to root.
        allowed = {"Agent", "Bash", "Edit", "Read", "Write"}
        allowed |= {self.call(s, Path()).name for s in walk(launch.steps) if isinstance(s, Mcp | Native)}
        return [
            *("claude", "--print", launch.prompt),
            *("--permission-mode", "default", "--allowedTools", ",".join(sorted(allowed))),
            # Plain text output leaves out what hooks say to the person.
            *("--output-format", "stream-json", "--verbose"),
            *(["--continue"] if launch.resume else []),
            *launch.flags,
        ]

    def environment(self, url: str) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
        }

    def call(self, action: Action, cwd: Path) -> Call:
        match action:
            case Shell(command, background):
                return Call("Bash", {"command": command, "run_in_background": background})
            case Write(path, content):
                return Call("Write", {"file_path": str(cwd / path), "content": content})
            case Read(path):
                return Call("Read", {"file_path": str(cwd / path)})
            case Mcp(server, tool, arguments):
                return Call(self.wire_name(server, tool), arguments)
            case Native(name, native_arguments):
                return Call(name, native_arguments)

    def delegate(self, task: str) -> Call:
        return Call("Agent", {"description": "Scripted steps", "prompt": task, "run_in_background": False})

    def respond(self, post: Post, model: Callable[[Request], Reply]) -> Response:
        if post.path.endswith("/count_tokens"):
            return json_response({"input_tokens": 10})
        reply = model(Request(post.body, list(_history(post.body)), is_turn=bool(post.body.get("tools"))))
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
