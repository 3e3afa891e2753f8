"""Devin Local and Devin CLI, which replaced Windsurf's Cascade. Never tested against the real host."""

from pathlib import Path

from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.resources import Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.shared.config_faults import unknown_events
from gatekit_installer._hosts.shared.devin_events import DEVIN_EVENTS
from gatekit_installer._model.host import ConfigFile, Host, Site, Target
from gatekit_installer._system.folders import home_folder, xdg_home
from gatekit_shims import TO_STDERR, Dialect


class DevinHost(Host):
    name = binary_name = "devin"
    other_binary_names = ("windsurf",)
    display_name = "Devin"
    install_hint = "see https://docs.devin.ai, or pass --no-verify for the editor alone"
    scopes = ("project", "local", "user")
    shell = "/bin/sh"
    dialect = Dialect(
        "DEVIN_PROJECT_DIR", has_lookahead=False, short_refusal=TO_STDERR, short_notice=TO_STDERR
    )
    caveats = {
        "any": "Windsurf's earlier agent, Cascade, is not gated",
        "until command": "a command earns nothing unless its output ends with an exit code",
        "until mcp": "an MCP tool's own error may count as a success: how it reports one is not documented",
        "stop": "a subagent's stop is refused too, and counts toward `max_blocks`",
    }

    def config_home(self) -> Path:
        return home_folder() / ".config" / "devin"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        if site.scope == "project":
            return [ConfigFile(self.folder(site) / "hooks.v1.json", "jsonc", events=())]
        return [ConfigFile(self.folder(site) / f"config{_infix(site)}.json", "jsonc")]

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        return ConfigFile(self.folder(target) / f"mcp_config{_infix(target)}.json", "jsonc"), ("mcpServers",)

    def own_instructions_file(self, site: Site) -> Path | None:
        return None if site.scope == "user" else self.folder(site) / "rules" / f"{site.file_stem}.md"

    def shared_instructions_file(self, site: Site) -> Path | None:
        return None if site.scope == "user" else site.root / "AGENTS.md"

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        store = ConfigFile(xdg_home("XDG_DATA_HOME", ".local/share") / "devin/cli/trusted_workspaces.json")
        return store.trust_in_list("trusted_paths", target, workspace)

    def limits(self, target: Target) -> list[str]:
        return unknown_events(self.hook_files(target)[0], DEVIN_EVENTS)


def _infix(site: Site) -> str:
    return ".local" if site.scope == "local" else ""
