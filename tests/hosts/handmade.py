"""Hooks, an MCP server and trust, configured without gatekit so that the harness is proved by itself."""

import hashlib
import json
import re
import shlex

GEMINI_EVENTS = {
    "SessionStart": "SessionStart",
    "UserPromptSubmit": "BeforeAgent",
    "PreToolUse": "BeforeTool",
    "PostToolUse": "AfterTool",
    "Stop": "AfterAgent",
}


def event_name(host, event):
    return GEMINI_EVENTS[event] if host.name == "gemini" else event


def print_json(reply):
    return shlex.join(["printf", "%s", json.dumps(reply)])


def configure(host, sandbox, scripts):
    """Add the demo server and a hook for each of `scripts`, a mapping from Claude Code's event names."""
    hooks = {}
    for event, script in scripts.items():
        sandbox.program(f"on-{event}", script)
        handler = {"type": "command", "command": str(sandbox.bin / f"on-{event}")}
        hooks[event_name(host, event)] = [{"hooks": [handler]}]
    {"claude": _claude, "codex": _codex, "gemini": _gemini}[host.name](sandbox, hooks)


def _claude(sandbox, hooks):
    sandbox.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    sandbox.write(".mcp.json", json.dumps({"mcpServers": {"demo": {"command": "demo-mcp"}}}))


def _codex(sandbox, hooks):
    hooks_file = sandbox.write(".codex/hooks.json", json.dumps({"hooks": hooks}))
    sandbox.write(".codex/config.toml", '[mcp_servers.demo]\ncommand = "demo-mcp"\n')
    trust = f'[projects."{sandbox.project}"]\ntrust_level = "trusted"\n'
    for event, [group] in hooks.items():
        name = re.sub(r"\B([A-Z])", r"_\1", event).lower()
        entry = {"event_name": name, "hooks": [group["hooks"][0] | {"async": False, "timeout": 600}]}
        digest = hashlib.sha256(json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
        trust += f'[hooks.state."{hooks_file}:{name}:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
    sandbox.write(sandbox.home / ".codex/config.toml", trust)


def _gemini(sandbox, hooks):
    settings = {"hooks": hooks, "mcpServers": {"demo": {"command": "demo-mcp"}}}
    sandbox.write(".gemini/settings.json", json.dumps(settings))
    trust = {str(sandbox.project): "TRUST_FOLDER"}
    sandbox.write(sandbox.home / ".gemini/trustedFolders.json", json.dumps(trust))
