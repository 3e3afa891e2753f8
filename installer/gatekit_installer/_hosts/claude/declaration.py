"""Claude Code."""

from pathlib import Path
from typing import Any

from gatekit._facade.events import PRE_TOOL
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import lookup
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.claude.settings import Settings, local_settings, main_settings, unheard_failures
from gatekit_installer._hosts.shared.caveats import OUTSIDE_GIT
from gatekit_installer._hosts.shared.config_faults import malformed_hooks, switched_off
from gatekit_installer._hosts.shared.mcp_json import McpJsonHost, hidden_by_mcp_json
from gatekit_installer._hosts.shared.status_message import status_message
from gatekit_installer._model.host import ConfigFile, Site, Target
from gatekit_installer._model.policy_queries import awaited_tools
from gatekit_installer._system.folders import home_folder
from gatekit_installer._system.git import main_checkout
from gatekit_shims import TO_STDERR, Dialect, HookEntry

_APPROVED = "enabledMcpjsonServers"


class ClaudeHost(McpJsonHost):
    name = binary_name = "claude"
    display_name = "Claude Code"
    install_hint = "npm install --global @anthropic-ai/claude-code"
    home_variable = "CLAUDE_CONFIG_DIR"
    tested_version = "2.1.358"
    oldest_tested_version = "2.1.73"
    min_version = "2.1.0"
    longest_session_end = 60
    scopes = ("project", "local", "user")
    shell = "/bin/sh"
    dialect = Dialect(
        "CLAUDE_PROJECT_DIR",
        "CLAUDE_CODE_SESSION_ID",
        guest_variables=("COPILOT_CLI", "CURSOR_VERSION", "DEVIN_PROJECT_DIR", "VSCODE_ESM_ENTRYPOINT"),
        process_variable="CLAUDE_PID",
        small_kinds=("shell", "read", "search"),
        pastes_variables=False,
        short_refusal=TO_STDERR,
    )
    agent_variables = ("CLAUDECODE",)
    hookless_flags = ("--bare", "--safe-mode", "--setting-sources")

    def hook_files(self, site: Site) -> list[ConfigFile]:
        # Started in a subfolder, it loads only the local file. An entry that is in both runs once.
        shared, local = Settings(self.folder(site) / "settings.json"), local_settings(site.root)
        return [shared] if site.scope == "user" else [local] if site.scope == "local" else [shared, local]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        fails_closed = entry.event == PRE_TOOL and target.policy["on_error"] == "deny"
        handler = super().handler(target, entry) | status_message(target, entry)
        return handler | ({"onFailure": "block"} if fails_closed else {})

    def own_servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        return self._state_file(), (*(() if site.scope == "user" else _project(site)), "mcpServers")

    def own_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "rules" / f"{site.file_stem}.md"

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
        if target.scope == "project" and (names := _servers_to_approve(target, workspace)):
            servers = [Entry("item", (_APPROVED, name), name) for name in names]
            label = "approval of the MCP servers"
            resources.append(
                local_settings(target.root).trust("claude.trust.mcp", label, *servers, mode=None)
            )
        return resources

    def settings_files(self, site: Site) -> list[ConfigFile]:
        projects = [ConfigFile(site.root / ".claude" / "settings.json"), local_settings(site.root)]
        projects = [*dict.fromkeys([*projects, main_settings(site)])]  # The last one wins.
        return [ConfigFile(self.config_home() / "settings.json"), *([] if site.scope == "user" else projects)]

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        found = switched_off(self.settings_files(target), workspace, ("disableAllHooks",), off=True)
        for file in self.settings_files(target):
            found += file.listed(workspace, ("disabledMcpjsonServers",), target.policy["servers"])
        if target.scope == "project" and target.policy["servers"] and (hidden := hidden_by_mcp_json(target)):
            found.append(
                f"it needs .mcp.json, which would hide {hidden} from Copilot. Move that to .mcp.json"
            )
        disabled = (*_project(target), "disabledMcpServers")
        return found + self._state_file().listed(workspace, disabled, awaited_tools(target.policy))

    def limits(self, target: Target) -> list[str]:
        return unheard_failures(target, self.hook_files(target)[-1])

    def config_faults(self, target: Target, workspace: Workspace) -> list[str]:
        return [
            f"Claude Code ignores all of {file.path}, because it has {fault}. Mend that"
            for file in self.hook_files(target)
            for fault in malformed_hooks(file, workspace, "PreToolUse", _is_valid_handler)
        ]

    def skips_config(self, site: Site, launch: Path) -> str:
        if site.scope == "user" or launch == site.root:
            return ""
        if site.is_below_root_outside_git(launch):
            return OUTSIDE_GIT
        if not main_settings(site).hooks_of(site, Workspace()):
            main = main_checkout(site.root)
            where = f" in {main}" if main != site.root else ""
            return f"in a subfolder it reads only .claude/settings.local.json, which `install` writes{where}"
        return ""

    def _hooks_reach_worktrees(self, site: Site) -> bool:
        return bool(local_settings(site.root).hooks_of(site, Workspace()))

    def _state_file(self) -> ConfigFile:
        return ConfigFile((self.moved_home() or home_folder()) / ".claude.json", personal=True)


def _servers_to_approve(target: Target, workspace: Workspace) -> list[str]:
    """Return the servers for this checkout's own list. The main checkout's counts in its worktrees."""
    own, main = local_settings(target.root), main_settings(target)
    return [
        name
        for name in target.policy["servers"]
        if own.listed(workspace, (_APPROVED,), [name]) or not main.listed(workspace, (_APPROVED,), [name])
    ]


def _is_valid_handler(handler: Any) -> bool:
    needed = {"command": "command", "http": "url", "mcp_tool": "tool", "prompt": "prompt", "agent": "prompt"}
    key = needed.get(str(lookup(handler, ("type",))))
    return key is not None and isinstance(lookup(handler, (key,)), str)


def _project(site: Site) -> KeyPath:
    return "projects", str(main_checkout(site.root))
