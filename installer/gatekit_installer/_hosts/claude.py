"""Claude Code."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gatekit._event import PRE_TOOL
from gatekit._types import Server
from gatekit_installer._formats import KeyPath
from gatekit_installer._git import main_checkout
from gatekit_installer._hosts.base import Host
from gatekit_installer._hosts.config_file import ConfigFile, switched_off
from gatekit_installer._merge import lookup
from gatekit_installer._reach import awaited_tools
from gatekit_installer._resources import Entry, Resource
from gatekit_installer._target import Site, Target
from gatekit_installer._workspace import Workspace
from gatekit_shims import Dialect, HookEntry


class Claude(Host):
    name = binary_name = "claude"
    display_name = "Claude Code"
    install_hint = "npm install --global @anthropic-ai/claude-code"
    home_variable = "CLAUDE_CONFIG_DIR"
    min_version = "2.1.0"
    scopes = ("project", "local", "user")
    shell = "/bin/sh"
    dialect = Dialect("CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SESSION_ID")
    agent_variables = ("CLAUDECODE",)
    hookless_flags = ("--bare", "--safe-mode", "--setting-sources")
    reach_keys = ("alwaysLoad",)

    def hook_files(self, site: Site) -> list[ConfigFile]:
        # Started in a subfolder, it loads only the local file. An entry that is in both runs once.
        shared, local = ConfigFile(self.folder(site) / "settings.json"), self._local_settings(site)
        return {"project": [shared, local], "local": [local], "user": [shared]}[site.scope]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        fails_shut = entry.event == PRE_TOOL and target.policy["on_error"] == "deny"
        return super().handler(target, entry) | ({"onFailure": "block"} if fails_shut else {})

    def servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        if site.scope == "project":
            return ConfigFile(site.root / ".mcp.json"), ("mcpServers",)
        project = () if site.scope == "user" else _project(site)
        return self._state_file(), (*project, "mcpServers")

    def server(self, server: Server) -> dict[str, Any]:
        return ({"type": "http"} if "url" in server else {}) | super().server(server)

    def reach(self, site: Site, tools: list[str]) -> dict[KeyPath, Any]:
        return {("alwaysLoad",): True}

    def own_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "rules" / f"{site.name}{'.local' if site.scope == 'local' else ''}.md"

    def shared_instructions_file(self, site: Site) -> Path | None:
        # AGENTS.md is read only where there is no CLAUDE.md or CLAUDE.local.md.
        reads_agents_md = site.scope == "project" and not (site.root / "CLAUDE.local.md").exists()
        names = ["CLAUDE.md", "AGENTS.md"] if reads_agents_md else ["CLAUDE.md"]
        return next((site.root / name for name in names if (site.root / name).exists()), None)

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        if target.scope == "user":
            return []
        folder = Entry("member", (*_project(target), "hasTrustDialogAccepted"), True)
        resources = [self._state_file().trust("claude.trust.project", "trust in this project", folder)]
        if target.scope == "project" and (names := target.policy["servers"]):
            servers = [Entry("item", ("enabledMcpjsonServers", name), name) for name in names]
            label = "approval of the MCP servers"
            resources.append(
                self._local_settings(target).trust("claude.trust.mcp", label, *servers, mode=None)
            )
        return resources

    def settings_files(self, site: Site) -> list[ConfigFile]:
        projects = [ConfigFile(site.root / ".claude" / "settings.json"), self._local_settings(site)]
        return [ConfigFile(self.config_home() / "settings.json"), *([] if site.scope == "user" else projects)]

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        found = switched_off(self.settings_files(target), workspace, ("disableAllHooks",), off=True)
        for file in self.settings_files(target):
            found += file.listed(workspace, ("disabledMcpjsonServers",), target.policy["servers"])
        disabled = (*_project(target), "disabledMcpServers")
        return found + self._state_file().listed(workspace, disabled, awaited_tools(target.policy))

    def doubts(self, target: Target, workspace: Workspace) -> list[str]:
        return [
            f"Claude Code ignores all of {file.path}, because it has {fault}. Mend that"
            for file in self.hook_files(target)
            for fault in file.malformed_hooks(workspace, "PreToolUse", _is_valid_handler)
        ]

    def skips_config(self, site: Site, launch: Path) -> str:
        if site.scope == "user" or launch == site.root:
            return ""
        if not (site.root / ".git").exists():
            return "outside git, it reads a project's hooks only when started in the project's root"
        local = self._local_settings(replace(site, root=main_checkout(site.root)))
        if not local.hooks_of(site, Workspace()):
            return "in a subfolder it reads only .claude/settings.local.json, which `install` writes"
        return ""

    def _local_settings(self, site: Site) -> ConfigFile:
        return ConfigFile(site.root / ".claude" / "settings.local.json", personal=True)

    def _state_file(self) -> ConfigFile:
        return ConfigFile((self.moved_home() or Path.home()) / ".claude.json", personal=True)


def _is_valid_handler(handler: Any) -> bool:
    needed = {"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
    key = needed.get(str(lookup(handler, ("type",))))
    return key is not None and isinstance(lookup(handler, (key,)), str)


def _project(site: Site) -> KeyPath:
    return "projects", str(main_checkout(site.root))
