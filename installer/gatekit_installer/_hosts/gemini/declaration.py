"""Gemini CLI."""

from pathlib import Path
from typing import Any

from gatekit._facade.policy import Server
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.resources import Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.caveats import ONLY_IN_ROOT
from gatekit_installer._hosts.shared.config_faults import switched_off
from gatekit_installer._hosts.shared.folder_trust import FolderTrust, store_at
from gatekit_installer._hosts.shared.mcp_filters import servers_left_out
from gatekit_installer._model.host import HOOK_TIMEOUT, ConfigFile, Host, Site, Target
from gatekit_installer._system.folders import home_folder
from gatekit_shims import TO_STDERR, Dialect, HookEntry


class GeminiHost(Host):
    name = binary_name = "gemini"
    display_name = "Gemini CLI"
    install_hint = "npm install --global @google/gemini-cli"
    home_variable = "GEMINI_CLI_HOME"
    tested_version = "0.72.0"
    oldest_tested_version = "0.39.0"
    min_version = "0.33.0"  # Earlier ones give MCP tools other names.
    dialect = Dialect(session_variable="GEMINI_SESSION_ID", short_refusal=TO_STDERR)
    agent_variables = ("GEMINI_CLI",)
    hookless_flags = ("--skip-trust",)
    caveats = {"watch": "shell commands in one reply are all judged first, so a commit can slip past an edit"}
    tool_access_keys = ("trust",)
    tool_access_note = 'Gemini CLI may call every tool of "{server}" unasked, since a gate waits for {tools}'

    def config_home(self) -> Path:
        return (self.moved_home() or home_folder()) / ".gemini"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [ConfigFile(self.folder(site) / "settings.json", "jsonc")]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        return {
            "type": "command",
            "name": target.name,
            "command": entry.command,
            "timeout": HOOK_TIMEOUT * 1000,
        }

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        return self.hook_files(target)[0], ("mcpServers",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        return super().server(server, file) | ({"type": "http"} if "url" in server else {})

    def tool_access(self, site: Site, tools: list[str]) -> dict[KeyPath, Any]:
        return {("trust",): True}  # Or a headless run hides the server.

    def shared_instructions_file(self, site: Site) -> Path:
        return site.root / "GEMINI.md"

    def may_create(self, instructions_file: Path) -> bool:
        return True

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        return self._folder_trust().needed_for(target, workspace)

    def settings_files(self, site: Site) -> list[ConfigFile]:
        return list(dict.fromkeys([self._user_settings(), *self.hook_files(site)]))

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        files = self.settings_files(target)
        found = switched_off(files, workspace, ("hooksConfig", "enabled"))
        found += [
            line
            for file in files
            for line in file.listed(workspace, ("hooksConfig", "disabled"), [target.name])
        ]
        return found + servers_left_out(target, files, workspace)

    def skips_config(self, site: Site, launch: Path) -> str:
        if site.scope == "user" and not self._folder_trust().covers(launch, Workspace()):
            return "it runs no hooks, not even the user's, in a folder that it does not trust"
        return ONLY_IN_ROOT if site.scope == "project" and launch != site.root else ""

    def _folder_trust(self) -> FolderTrust:
        store = store_at("GEMINI_CLI_TRUSTED_FOLDERS_PATH", self.config_home() / "trustedFolders.json")
        return FolderTrust(store, self._user_settings(), is_on_by_default=True)

    def _user_settings(self) -> ConfigFile:
        return ConfigFile(self.config_home() / "settings.json", "jsonc")
