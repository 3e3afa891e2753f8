"""Gemini CLI, on the Gemini API."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gatekit_installer._editing.parsed import table
from gatekit_installer._scripted_model.confinement import (
    NO_SERVER,
    PROMPT,
    Confinement,
    Launch,
    refuse_if_set,
    settings_in,
)
from gatekit_installer._scripted_model.driver import Driver
from gatekit_installer._scripted_model.messages import (
    Json,
    Message,
    ModelCall,
    ModelRequest,
    Reply,
    strings_in,
)
from gatekit_installer._scripted_model.server import Post, Response, event_stream, json_response

MODEL = "gemini-2.5-flash"  # Naming a model saves the requests that would choose one.
AUTH_TYPE = "gemini-api-key"
SYSTEM_SETTINGS = (
    Path("/etc/gemini-cli/settings.json"),
    Path("/Library/Application Support/GeminiCli/settings.json"),
)


class GeminiDriver(Driver):
    host = "gemini"

    def confine(self, launch: Launch) -> Confinement:
        moved = os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
        stronger = [launch.cwd / ".gemini/settings.json", *([Path(moved)] if moved else SYSTEM_SETTINGS)]
        # GEMINI_CLI_AUTH_OVERRIDE beats only the user's own settings, and an older version may lack it.
        users = launch.home / "settings.json"
        for file in (users, *stronger):
            settings = settings_in(file)
            chosen = table(settings, "security", "auth").get("selectedType", AUTH_TYPE)
            is_stuck = chosen != AUTH_TYPE and not (file == users and launch.is_recent)
            refuse_if_set(file, ["security.auth.selectedType"] if is_stuck else [])
            has_address = "baseUrl" in json.dumps(table(settings, "modelConfigs"))
            refuse_if_set(file, ["a baseUrl in modelConfigs"] if has_address else [])
        return Confinement(
            [
                *("--model", MODEL, "--session-id", launch.session, "--allowed-mcp-server-names", NO_SERVER),
                *("--approval-mode", "default", "--allowed-tools", "run_shell_command(echo)"),
                *("--prompt", PROMPT),
            ],
            {"GEMINI_SANDBOX": "false"},  # A container could not reach loopback.
            (f"tmp/*/chats/session-*-{launch.session[:8]}.json*", f"tmp/*/{launch.session}"),
        )

    def environment(self, url: str) -> dict[str, str]:
        return {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "made-up",
            # A base URL alone selects an auth type that the host then refuses.
            "GEMINI_CLI_AUTH_OVERRIDE": AUTH_TYPE,
            "GEMINI_CLI_NO_RELAUNCH": "1",
        }

    def shell(self, command: str) -> ModelCall:
        return ModelCall("run_shell_command", {"command": command, "is_background": False})

    def offered_tools(self, request: ModelRequest) -> Iterable[str]:
        tools = request.body["tools"]
        return [function["name"] for tool in tools for function in tool.get("functionDeclarations", [])]

    def respond(self, post: Post, model: Callable[[ModelRequest], Reply]) -> Response:
        if post.path.endswith(":countTokens"):
            return json_response({"totalTokens": 10})
        tools = post.body.get("tools", [])
        offers_tools = any(tool.get("functionDeclarations") for tool in tools)
        reply = model(ModelRequest(post.body, list(_history(post.body)), is_turn=offers_tools))
        answer = _answer(reply)
        return (
            event_stream([answer]) if post.path.endswith(":streamGenerateContent") else json_response(answer)
        )


def _history(body: Json) -> Iterator[Message]:
    for content in body["contents"]:
        for part in content.get("parts", []):
            if result := part.get("functionResponse"):
                # The host puts the tool's name in front of some ids.
                call_id = result.get("id", "").removeprefix(f"{result['name']}__")
                yield Message("\n".join(strings_in(result["response"])), call_id=call_id)
            else:
                yield Message(part.get("text", ""), from_model=content.get("role") == "model")


def _answer(reply: Reply) -> Json:
    calls: list[Json] = [
        {"functionCall": {"id": c.id, "name": c.name, "args": c.arguments}} for c in reply.calls
    ]
    content = {"role": "model", "parts": calls or [{"text": reply.text}]}
    return {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": reply.input_tokens,
            "candidatesTokenCount": 1,
            "totalTokenCount": reply.input_tokens + 1,
        },
    }
