"""GitHub Copilot CLI. Its hooks are also those of VS Code's agent."""

from pathlib import Path
from typing import Any

from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.resources import Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.caveats import JUDGED_TOGETHER, OUTSIDE_GIT
from gatekit_installer._hosts.shared.config_faults import switched_off
from gatekit_installer._hosts.shared.mcp_json import McpJsonHost
from gatekit_installer._model.host import HOOK_TIMEOUT, ConfigFile, Site, Target
from gatekit_installer._model.policy_queries import awaited_tools
from gatekit_installer._system.folders import home_folder
from gatekit_installer._system.git import main_checkout
from gatekit_shims import Dialect, HookEntry

_TRUSTED = "trustedFolders"
_PROJECT_SETTINGS = (
    *(".claude/settings.json", ".claude/settings.local.json"),
    *(".github/copilot/settings.json", ".github/copilot/settings.local.json"),
)


class CopilotHost(McpJsonHost):
    name = binary_name = "copilot"
    display_name = "Copilot CLI"
    install_hint = "pass --no-verify for VS Code alone, or run npm install --global @github/copilot"
    home_variable, folder_name = "COPILOT_HOME", ".github"
    tested_version = oldest_tested_version = "1.0.102"
    schema_key, known_schema_versions = "version", ("1",)
    scopes = ("project", "local", "user")
    # It hides a hook's standard error.
    dialect = Dialect(
        pastes_variables=False, short_refusal="""echo '{"permissionDecisionReason":"MESSAGE"}'"""
    )
    groups_hooks = False
    agent_variables = ("COPILOT_AGENT_SESSION_ID",)
    instructions_header = '---\napplyTo: "**"\n---\n'
    caveats = {
        "any": "VS Code's agent runs these hooks too, and is not verified against the real editor. "
        "There, a saved task's command and an earlier `cd` are not seen",
        "until command": "in VS Code, a failed command counts if the terminal has no shell integration",
        "until mcp": "in VS Code, an MCP tool's own error counts as a success, unless `result` rules it out",
        "mcp": "in VS Code, a named tool matches on any server, and `db/*` only on one titled db",
        "on session-end": "VS Code fires no session-end event",
        "watch": JUDGED_TOGETHER,
    }

    def config_home(self) -> Path:
        return self.moved_home() or home_folder() / ".copilot"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        file = self.folder(site) / "hooks" / f"{site.file_stem}.json"
        return [ConfigFile(file, boilerplate=(("version", 1),))]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        return {"type": "command", "command": entry.command, "timeoutSec": HOOK_TIMEOUT}

    def own_servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        return ConfigFile(self.config_home() / "mcp-config.json"), ("mcpServers",)

    def place_beside(self, copilots_file: Path, site: Site) -> tuple[ConfigFile, KeyPath]:
        return ConfigFile(copilots_file), ("mcpServers",)

    def own_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "instructions" / f"{site.file_stem}.instructions.md"

    def shared_instructions_file(self, site: Site) -> Path:
        return site.root / ("copilot-instructions.md" if site.scope == "user" else "AGENTS.md")

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        file, main = ConfigFile(self.config_home() / "config.json", "jsonc"), main_checkout(target.root)
        # Trust in the main checkout covers its linked worktrees.
        is_inherited = file.listed(workspace, (_TRUSTED,), [*map(str, (main, *main.parents))])
        if is_inherited and not file.listed(workspace, (_TRUSTED,), [str(target.root)]):
            return []
        return file.trust_in_list(_TRUSTED, target, workspace)

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        files = [ConfigFile(self.config_home() / "settings.json", "jsonc")]
        files += [
            ConfigFile(target.root / name, "jsonc") for name in _PROJECT_SETTINGS if target.scope != "user"
        ]
        found = switched_off(files, workspace, ("disableAllHooks",), off=True)
        found += files[0].listed(workspace, ("disabledMcpServers",), awaited_tools(target.policy))
        if target.scope == "local" and target.policy["servers"]:
            found.append("it has no file for the MCP servers of one checkout. Use another scope")
        return found

    def skips_config(self, site: Site, launch: Path) -> str:
        return OUTSIDE_GIT if site.is_below_root_outside_git(launch) else ""
