"""Gemini CLI."""

import os
from pathlib import Path
from typing import Any

from gatekit._types import Server
from gatekit_installer._formats import KeyPath
from gatekit_installer._hosts.base import HOOK_TIMEOUT, Host
from gatekit_installer._hosts.config_file import ConfigFile, switched_off
from gatekit_installer._merge import lookup
from gatekit_installer._reach import awaited_tools
from gatekit_installer._resources import Entry, Resource
from gatekit_installer._target import Site, Target
from gatekit_installer._workspace import Workspace, real
from gatekit_shims import Dialect, HookEntry


class Gemini(Host):
    name = binary_name = "gemini"
    display_name = "Gemini CLI"
    install_hint = "npm install --global @google/gemini-cli"
    home_variable = "GEMINI_CLI_HOME"
    min_version = "0.26.0"
    dialect = Dialect(session_variable="GEMINI_SESSION_ID")
    agent_variables = ("GEMINI_CLI",)
    hookless_flags = ("--skip-trust",)
    reach_keys = ("trust",)
    reach_note = 'Gemini CLI may call every tool of "{server}" unasked, since a gate waits for {tools}'

    def config_home(self) -> Path:
        return (self.moved_home() or Path.home()) / ".gemini"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [ConfigFile(self.folder(site) / "settings.json", "jsonc")]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        return {
            "type": "command",
            "name": target.name,
            "command": entry.command,
            "timeout": HOOK_TIMEOUT * 1000,
        }

    def servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        return self.hook_files(site)[0], ("mcpServers",)

    def server(self, server: Server) -> dict[str, Any]:
        return super().server(server) | ({"type": "http"} if "url" in server else {})

    def reach(self, site: Site, tools: list[str]) -> dict[KeyPath, Any]:
        return {("trust",): True}  # Or a headless run hides the server.

    def shared_instructions_file(self, site: Site) -> Path:
        return site.root / "GEMINI.md"

    def may_create(self, instructions_file: Path) -> bool:
        return True

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        store = self._trust_store()
        is_listed = store.data(workspace).get(str(target.root)) == "TRUST_FOLDER"
        if target.scope == "user" or (not is_listed and self._trusts(target.root, workspace)):
            return []
        folder = Entry("member", (str(target.root),), "TRUST_FOLDER")
        return [store.trust("gemini.trust.project", "trust in this project", folder)]

    def settings_files(self, site: Site) -> list[ConfigFile]:
        return list(dict.fromkeys([self._user_settings(), *self.hook_files(site)]))

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        files, awaited = self.settings_files(target), awaited_tools(target.policy)
        found, left_out = switched_off(files, workspace, ("hooksConfig", "enabled")), []
        for file in files:
            found += file.listed(workspace, ("hooksConfig", "disabled"), [target.name])
            found += file.listed(workspace, ("mcp", "excluded"), awaited)
            if (allowed := lookup(file.data(workspace), ("mcp", "allowed"), None)) and isinstance(
                allowed, list
            ):
                names = [name for name in target.policy["servers"] if name in awaited and name not in allowed]
                left_out = [f'{file.path} leaves "{name}" out of "mcp.allowed"' for name in names]
        return found + left_out

    def skips_config(self, site: Site, launch: Path) -> str:
        if site.scope == "user" and not self._trusts(launch, Workspace()):
            return "it runs no hooks, not even the user's, in a folder that it does not trust"
        is_elsewhere = site.scope == "project" and launch != site.root
        return "it reads a project's hooks only when started in the project's root" if is_elsewhere else ""

    def _trusts(self, folder: Path, workspace: Workspace) -> bool:
        settings = self._user_settings().data(workspace)
        is_checked = lookup(settings, ("security", "folderTrust", "enabled"), True)
        return not is_checked or _rules_trust(self._trust_store().data(workspace), folder)

    def _trust_store(self) -> ConfigFile:
        moved = os.environ.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        path = Path(os.path.abspath(moved)) if moved else self.config_home() / "trustedFolders.json"
        return ConfigFile(path, "jsonc")

    def _user_settings(self) -> ConfigFile:
        return ConfigFile(self.config_home() / "settings.json", "jsonc")


def _rules_trust(rules: dict[str, Any], root: Path) -> bool:
    """The longest rule that covers `root` decides."""
    covering = [
        (len(folder), level)
        for folder, level in rules.items()
        if root.is_relative_to(real(Path(folder)).parent if level == "TRUST_PARENT" else real(Path(folder)))
    ]
    return bool(covering) and max(covering, key=lambda rule: rule[0])[1] in ("TRUST_FOLDER", "TRUST_PARENT")
