"""Qwen Code."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

from gatekit._facade.policy import Server
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import digest, lookup
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.caveats import NO_HEADLESS_END, ONLY_IN_ROOT
from gatekit_installer._hosts.shared.config_faults import switched_off
from gatekit_installer._hosts.shared.folder_trust import FolderTrust, store_at
from gatekit_installer._hosts.shared.mcp_filters import servers_left_out
from gatekit_installer._hosts.shared.mcp_json import McpJsonHost
from gatekit_installer._hosts.shared.variables import substituted, unfilled_defaults
from gatekit_installer._model.host import HOOK_TIMEOUT, ConfigFile, Site, Target
from gatekit_shims import TO_STDERR, Dialect, HookEntry

_VARIABLE = r"\$(?:(\w+)|\{([^}]+)\})"


class QwenHost(McpJsonHost):
    name = binary_name = "qwen"
    display_name = "Qwen Code"
    install_hint = "npm install --global @qwen-code/qwen-code"
    home_variable = "QWEN_HOME"
    tested_version = "0.24.4"
    oldest_tested_version = "0.21.10"
    longest_session_end = 2
    schema_key, known_schema_versions = "$version", ("2", "3", "4")
    dialect = Dialect(
        session_variable="QWEN_CODE_SESSION_ID", idle_prompt='"prompt":""}', short_refusal=TO_STDERR
    )
    agent_variables = ("QWEN_CODE_SESSION_ID",)
    hookless_flags = ("--bare",)
    expands_mcp_json = False
    caveats = {"on session-end": NO_HEADLESS_END}

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [_settings(self.folder(site))]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        # Older versions read any timeout as milliseconds, and later ones do so from 1000 up.
        return super().handler(target, entry) | {"timeout": HOOK_TIMEOUT * 1000}

    def settings_files(self, site: Site) -> list[ConfigFile]:
        return list(dict.fromkeys([_settings(self.config_home()), *self.hook_files(site)]))

    def own_servers_place(self, site: Site) -> tuple[ConfigFile, KeyPath]:
        return self.hook_files(site)[0], ("mcpServers",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        entry = super().server(server, file)
        return entry if file.path.name == ".mcp.json" else _in_native_format(entry)

    def own_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "rules" / f"{site.name}.md"

    def shared_instructions_file(self, site: Site) -> Path:
        return site.root / ("QWEN.md" if site.scope == "user" else "AGENTS.md")

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        home = self.config_home()
        folders = store_at("QWEN_CODE_TRUSTED_FOLDERS_PATH", home / "trustedFolders.json")
        resources = FolderTrust(folders, _settings(home), is_on_by_default=False).needed_for(
            target, workspace
        )
        if target.scope == "project" and (approvals := self._approvals(target, workspace)):
            store = store_at("QWEN_CODE_MCP_APPROVALS_PATH", home / "mcpApprovals.json")
            resources.append(store.trust("qwen.trust.mcp", "approval of the MCP servers", *approvals))
        return resources

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        files = self.settings_files(target)
        found = switched_off(files, workspace, ("disableAllHooks",), off=True)
        return found + servers_left_out(target, files, workspace)

    def limits(self, target: Target) -> list[str]:
        return unfilled_defaults(target.policy["servers"]) + [
            f'its approval of "{name}" lapses when the value of one of that server\'s variables changes'
            for name, server in target.policy["servers"].items()
            if target.scope == "project" and "${" in str(server)
        ]

    def skips_config(self, site: Site, launch: Path) -> str:
        return ONLY_IN_ROOT if site.scope == "project" and launch != site.root else ""

    def _approvals(self, target: Target, workspace: Workspace) -> list[Entry]:
        """Build approvals for the policy's servers. Skip an entry that differs from what gatekit writes."""
        (file, place), found = self.servers_place(target), []
        for name, server in target.policy["servers"].items():
            entry = lookup(file.data(workspace), (*place, name), {})
            if digest("member", entry, self.tool_access_keys) == digest("member", self.server(server, file)):
                approval = {"hash": _hash_of(entry, file), "status": "approved"}
                found.append(Entry("member", (str(target.root), name), approval))
        return found


def _settings(folder: Path) -> ConfigFile:
    return ConfigFile(folder / "settings.json", "jsonc", boilerplate=(("$version", 4),))


def _in_native_format(entry: dict[str, Any]) -> dict[str, Any]:
    """Convert an entry for Qwen Code's settings, where "url" means the older SSE, whatever its "type"."""
    return {"httpUrl" if key == "url" else key: value for key, value in entry.items() if key != "type"}


def _hash_of(entry: dict[str, Any], file: ConfigFile) -> str:
    if file.path.name == ".mcp.json":  # Qwen Code converts these entries before hashing.
        entry = _in_native_format(entry)
    else:  # It hashes the others with their variables expanded.
        entry = substituted(entry, _VARIABLE, lambda found: os.environ.get(found[1] or found[2], found[0]))
    text = json.dumps(entry, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()
