"""Kimi Code."""

import hashlib
import re
import time
from pathlib import Path
from typing import Any

from gatekit._facade.policy import Server
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.caveats import JUDGED_TOGETHER, NO_HEADLESS_END
from gatekit_installer._hosts.shared.mcp_json import McpJsonHost
from gatekit_installer._hosts.shared.variables import token_variable
from gatekit_installer._model.host import HOOK_TIMEOUT, ConfigFile, Site, Target
from gatekit_shims import Dialect, HookEntry

_OTHER_EVENTS = (
    *("SessionHeartbeat", "UserPromptQueued", "TurnStarted", "PermissionRequest", "PermissionResult"),
    *("Interrupt", "StopFailure", "SubagentStart", "SubagentStop", "TaskStarted", "Notification"),
    *("PreCompact", "PostCompact"),
)


class KimiHost(McpJsonHost):
    name = binary_name = "kimi"
    display_name = "Kimi Code"
    install_hint = "npm install --global @moonshot-ai/kimi-code"
    home_variable, folder_name = "KIMI_CODE_HOME", ".kimi-code"
    tested_version = "2.1.0"
    oldest_tested_version = "0.35.0"
    scopes = ("project", "local", "user")
    shell = "/bin/sh"
    dialect = Dialect(has_project_hooks=False)
    groups_hooks = expands_mcp_json = False
    caveats = {
        "in a project": "its hooks are in your user config, so each clone or outer worktree needs an install",
        "servers": "started in a subfolder, it loads the servers only once you have trusted that very folder",
        "stop": "a stop is refused only once in a turn, and a subagent's is refused too",
        "warn": "a warning reaches the model only with the next refusal or prompt",
        "result": "`result` sees only the first 2,000 characters of what a tool returns",
        "watch": JUDGED_TOGETHER,
        "on call": "an [[on]] command's failure reaches the model only with the next refusal, stop or prompt",
        "on session-end": NO_HEADLESS_END,
    }

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [ConfigFile(self.config_home() / "config.toml", "toml", personal=True, events=())]

    def hook(self, target: Target, entry: HookEntry) -> tuple[str, dict[str, Any]]:
        event, hook = super().hook(target, entry)
        return "hooks", {"event": event} | hook

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        return {"command": entry.command, "timeout": HOOK_TIMEOUT}

    def own_servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        return ConfigFile(self.folder(site) / "mcp.json"), ("mcpServers",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        """Build a server's entry. Kimi expands no variable, but passes on its own and has a token key."""
        env = {name: value for name, value in server.get("env", {}).items() if value != f"${{{name}}}"}
        headers, token = dict(server.get("headers", {})), {}
        for name, value in server.get("headers", {}).items():
            if variable := token_variable(name, value):
                token["bearerTokenEnvVar"] = variable
                del headers[name]
        return super().server({**server, "env": env, "headers": headers}, file) | token

    def limits(self, target: Target) -> list[str]:
        return [
            f'the server "{name}" gets its ${{...}} as plain text. Kimi Code can fill in only '
            'a bearer token, or an `env` entry such as NAME = "${NAME}"'
            for name, server in target.policy["servers"].items()
            if "${" in str(self.server(server, self.servers_place(target)[0]))
        ]

    def shared_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "AGENTS.md"

    def may_create(self, instructions_file: Path) -> bool:
        return True

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        if target.scope == "user" or not target.policy["servers"]:  # Only servers need trust.
            return []
        slug = re.sub(r"[^a-z0-9._-]+", "-", target.root.name.lower()).strip("-")[:40].strip("-")
        name = f"wd_{slug or 'workspace'}_{hashlib.sha256(bytes(target.root)).hexdigest()[:12]}"
        since = (("trustedAt", time.time_ns() // 10**6),)
        record = ConfigFile(self.config_home() / "workspace-trust" / name, boilerplate=since)
        folder = Entry("member", ("root",), str(target.root))
        return [record.trust("kimi.trust.project", "trust in this project", folder)]

    def skips_config(self, site: Site, launch: Path) -> str:
        has_hooks = self.hook_files(site)[0].hooks_of(site, Workspace())
        return "" if has_hooks else "your user config has no hooks for this folder until you run `install`"

    def config_faults(self, target: Target, workspace: Workspace) -> list[str]:
        file = self.hook_files(target)[0]
        hooks = file.data(workspace).get("hooks")
        return [
            f"Kimi Code ignores {file.path}'s hooks, as number {number} is malformed. Run `kimi doctor`"
            for number, hook in enumerate(hooks if isinstance(hooks, list) else (), 1)
            if not _is_valid_hook(hook, (*self.codec.events, *_OTHER_EVENTS))
        ]


def _is_valid_hook(hook: Any, events: tuple[str, ...]) -> bool:
    return (
        isinstance(hook, dict)
        and hook.keys() <= {"event", "command", "matcher", "timeout"}
        and hook.get("event") in events
        and isinstance(hook.get("command"), str)
        and hook.get("timeout", 1) in range(1, HOOK_TIMEOUT + 1)
    )
