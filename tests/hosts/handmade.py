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
# opencode has no command hooks, so a plugin runs the scripts in the manner of Claude Code.
OPENCODE_PLUGIN = """
import { execFileSync } from "node:child_process"

function run(event, payload) {
  const output = COMMANDS[event] && execFileSync(COMMANDS[event], { input: JSON.stringify(payload) })
  return output?.length ? JSON.parse(output) : {}
}
const context = (event) => run(event, {}).hookSpecificOutput?.additionalContext ?? ""

export const Handmade = async ({ client }) => ({
  "experimental.chat.system.transform": async (_, output) => {
    output.system.push(context("SessionStart"))
  },
  "tool.execute.before": async (input) => {
    run("PreToolUse", { session_id: input.sessionID, tool_name: input.tool })
  },
  "tool.execute.after": async (_, output) => {
    if ("output" in output) output.output += context("PostToolUse")
  },
  "experimental.text.complete": async (input) => {
    const { reason } = run("Stop", {})
    const body = { noReply: true, parts: [{ type: "text", text: reason }] }
    if (reason) await client.session.prompt({ path: { id: input.sessionID }, body })
  },
})
"""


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
    WRITERS[host.name](sandbox, hooks)


def _commands(hooks):
    return {event: group["hooks"][0]["command"] for event, [group] in hooks.items()}


def _sha256(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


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
        trust += f'[hooks.state."{hooks_file}:{name}:0:0"]\ntrusted_hash = "sha256:{_sha256(entry)}"\n'
    sandbox.write(sandbox.home / ".codex/config.toml", trust)


def _gemini(sandbox, hooks):
    settings = {"hooks": hooks, "mcpServers": {"demo": {"command": "demo-mcp"}}}
    sandbox.write(".gemini/settings.json", json.dumps(settings))
    trust = {str(sandbox.project): "TRUST_FOLDER"}
    sandbox.write(sandbox.home / ".gemini/trustedFolders.json", json.dumps(trust))


def _opencode(sandbox, hooks):
    commands = f"const COMMANDS = {json.dumps(_commands(hooks))}"
    sandbox.write(".opencode/plugins/handmade.js", commands + OPENCODE_PLUGIN)
    sandbox.write("opencode.json", json.dumps({"mcp": {"demo": {"type": "local", "command": ["demo-mcp"]}}}))


def _copilot(sandbox, hooks):
    handlers = {event: group["hooks"] for event, [group] in hooks.items()}
    sandbox.write(".github/hooks/handmade.json", json.dumps({"version": 1, "hooks": handlers}))
    sandbox.write(".mcp.json", json.dumps({"mcpServers": {"demo": {"command": "demo-mcp"}}}))
    trust = {"trustedFolders": [str(sandbox.project)]}
    sandbox.write(sandbox.home / ".copilot/config.json", json.dumps(trust))


def _qwen(sandbox, hooks):
    server = {"command": "demo-mcp", "alwaysLoadTools": True}
    sandbox.write(".qwen/settings.json", json.dumps({"hooks": hooks, "mcpServers": {"demo": server}}))
    trust = {str(sandbox.project): {"demo": {"hash": _sha256(server), "status": "approved"}}}
    sandbox.write(sandbox.home / ".qwen/mcpApprovals.json", json.dumps(trust))


def _kimi(sandbox, hooks):
    tables = (f'[[hooks]]\nevent = "{event}"\ncommand = "{run}"\n' for event, run in _commands(hooks).items())
    sandbox.write(sandbox.home / ".kimi-code/config.toml", "".join(tables))
    sandbox.write(".mcp.json", json.dumps({"mcpServers": {"demo": {"command": "demo-mcp"}}}))
    slug = re.sub(r"[^a-z0-9._-]+", "-", sandbox.project.name.lower())
    digest = hashlib.sha256(bytes(sandbox.project)).hexdigest()[:12]
    trust = {"root": str(sandbox.project), "trustedAt": 1}
    sandbox.write(sandbox.home / f".kimi-code/workspace-trust/wd_{slug}_{digest}", json.dumps(trust))


WRITERS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "copilot": _copilot,
    "qwen": _qwen,
    "kimi": _kimi,
}
