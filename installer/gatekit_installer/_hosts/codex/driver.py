"""Codex CLI, on the OpenAI Responses API. A tool in a namespace is named NAMESPACE.TOOL here."""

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
from gatekit_installer._scripted_model.server import Post, Response, event_stream

PROVIDER = "gatekit_scripted"
MANAGED = Path("/etc/codex/managed_config.toml")
ROUTING = ("model_provider", "model_providers", "profile", "config_toml_base64")
SHELL_TOOLS = ("exec_command", "shell_command")  # Hooks see each as "Bash".
NESTED = re.compile(r"^### `(\w+)`", re.MULTILINE)
STILL_RUNNING = re.compile(r'(?:^Process running with session ID |[{,]"session_id":)(\d+)', re.MULTILINE)


class CodexDriver(Driver):
    host = "codex"

    def confine(self, launch: Launch) -> Confinement:
        for file in (MANAGED, launch.home / MANAGED.name, *managed_preferences("com.openai.codex")):
            refuse_if_set(file, [key for key in ROUTING if key in settings_in(file)])
        files = [launch.home / "config.toml", *launch.in_project(".codex/config.toml")]
        settings = [*self.model_settings(launch.url), 'approval_policy="never"', "notify=[]"]
        # Memories would have the scripted model summarise the user's earlier sessions.
        settings += ["features.memories=false", _without_servers(files)]
        # In versions that have it, the chosen profile beats -c.
        profiles = {str(name) for file in files if (name := settings_in(file).get("profile"))}
        settings += [f'profiles={{{json.dumps(name)}={{model_provider="{PROVIDER}"}}}}' for name in profiles]
        return Confinement(
            [
                *("exec", "--skip-git-repo-check", "--ephemeral", "--sandbox", "read-only"),
                *(word for setting in settings for word in ("-c", setting)),
                PROMPT,
            ]
        )

    def model_settings(self, url: str) -> list[str]:
        """The `-c` settings that make Codex contact only the model at `url`."""
        return [
            f'model_provider="{PROVIDER}"',
            f'model_providers.{PROVIDER}={{name="scripted",base_url="{url}/v1",wire_api="responses",'
            'env_key="SCRIPTED_API_KEY",request_max_retries=0,stream_max_retries=0}',
            "analytics.enabled=false",
            "features.plugins=false",
        ]

    def environment(self, url: str) -> dict[str, str]:
        return {"SCRIPTED_API_KEY": "made-up"}

    def shell(self, command: str) -> ModelCall:
        return ModelCall("exec_command", {"cmd": command})

    def offered_tools(self, request: ModelRequest) -> Iterable[str]:
        names = [name.replace(".", "") for name in _offered_tools(request.body)]
        # In code mode, the description of `exec` has a heading for each tool that a script can call.
        for tool in _tools_in(request.body):
            for each in tool.get("tools", [tool]):
                nested = NESTED.findall(each.get("description", "")) if each.get("name") == "exec" else []
                names += [name if name.startswith("mcp__") else name.replace("__", "") for name in nested]
        return ["Bash" if name in SHELL_TOOLS else name for name in names]

    def wait_for(self, call: ModelCall, output: str, request: ModelRequest) -> ModelCall | None:
        if call.name == "exec_command" and (running := STILL_RUNNING.search(output)):
            return ModelCall("write_stdin", {"session_id": int(running[1])})
        return None

    def respond(self, post: Post, model: Callable[[ModelRequest], Reply]) -> Response:
        kind = json.loads(post.headers.get("x-codex-turn-metadata", "{}")).get("request_kind", "turn")
        reply = model(ModelRequest(post.body, list(_history(post.body)), is_turn=kind == "turn"))
        offered = set(_offered_tools(post.body))
        items = [_call_item(call, offered) for call in reply.calls] or [_text_item(reply.text)]
        usage = {
            "input_tokens": reply.input_tokens,
            "output_tokens": 1,
            "total_tokens": reply.input_tokens + 1,
        }
        response = {"id": new_id("resp")}
        return event_stream(
            [
                {"type": "response.created", "response": response},
                *({"type": "response.output_item.done", "item": item} for item in items),
                {"type": "response.completed", "response": {**response, "usage": usage}},
            ]
        )


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(b.get("text") or b.get("encrypted_content") or json.dumps(b) for b in content)


def _history(body: Json) -> Iterator[Message]:
    for item in body["input"]:
        kind = item.get("type", "message")
        if kind.endswith("_output"):
            yield Message(_text(item.get("output", item.get("tools", ""))), call_id=item["call_id"])
        elif kind.endswith("_call") or item.get("role") == "assistant":
            yield Message(from_model=True)
        elif item.get("content"):
            yield Message(_text(item["content"]))


def _tools_in(body: Json) -> list[Json]:
    return [tool for holder in (body, *body["input"]) for tool in holder.get("tools") or []]


def _offered_tools(body: Json) -> Iterator[str]:
    for tool in _tools_in(body):
        prefix = f"{tool['name']}." if tool["type"] == "namespace" and tool["name"] != "functions" else ""
        yield from (prefix + inner.get("name", tool["type"]) for inner in tool.get("tools", [tool]))


def _call_item(call: ModelCall, offered: set[str]) -> Json:
    if "exec" in offered and call.name not in offered:
        # Code mode: the model reaches most tools only from JavaScript.
        source = f"text(await tools.{call.name.replace('.', '__')}({json.dumps(call.arguments)}));"
        call = ModelCall("exec", source, call.id)
    namespace, _, name = call.name.rpartition(".")
    item = {"call_id": call.id, "name": name} | ({"namespace": namespace} if namespace else {})
    if isinstance(call.arguments, str):
        return item | {"type": "custom_tool_call", "input": call.arguments}
    return item | {"type": "function_call", "arguments": json.dumps(call.arguments)}


def _text_item(text: str) -> Json:
    content = [{"type": "output_text", "text": text}]
    return {"type": "message", "id": new_id("msg"), "role": "assistant", "content": content}


def _without_servers(files: list[Path]) -> str:
    """Build a `-c` setting that disables every MCP server in `files`.

    Each entry keeps a transport, since Codex may skip the file that defines it.
    """
    entries = {}
    for servers in (table(settings_in(file), "mcp_servers") for file in files):
        for name in servers:
            transport = 'url="http://127.0.0.1"' if "url" in table(servers, name) else 'command="true"'
            entries[name] = f"{json.dumps(name, ensure_ascii=False)}={{{transport},enabled=false}}"
    return f"mcp_servers={{{','.join(entries.values())}}}"
