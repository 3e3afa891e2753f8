"""Cursor. Written from its documentation and from others' captures, and not tested against the real host."""

from pathlib import Path
from typing import Any

from gatekit._facade.events import STOP
from gatekit._facade.policy import Server
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._hosts.shared.config_faults import unknown_events
from gatekit_installer._hosts.shared.variables import VARIABLE, substituted, unfilled_defaults
from gatekit_installer._model.host import HOOK_TIMEOUT, ConfigFile, Host, Site, Target
from gatekit_shims import TO_STDERR, Dialect, HookEntry

_OTHER_EVENTS = (
    *("beforeShellExecution", "afterShellExecution", "beforeReadFile", "afterFileEdit", "preCompact"),
    *("subagentStart", "subagentStop", "afterAgentResponse", "afterAgentThought"),
    *("workspaceOpen", "beforeTabFileRead", "afterTabFileEdit"),
)


class CursorHost(Host):
    name = "cursor"
    binary_name, other_binary_names = "cursor-agent", ("cursor",)
    display_name = "Cursor"
    install_hint = "see https://cursor.com/docs, or pass --no-verify for the editor alone"
    schema_key, known_schema_versions = "version", ("1",)
    shell = "/bin/sh"
    dialect = Dialect("CURSOR_PROJECT_DIR", pastes_variables=False, short_refusal=TO_STDERR)
    groups_hooks = shows_trust = False
    agent_variables = ("CURSOR_CONVERSATION_ID",)
    instructions_header = "---\nalwaysApply: true\n---\n"
    caveats = {
        "any": "it shows hooks no text that is typed into a running command, so that is not judged",
        "in a project": "it skips the hooks until you trust the workspace, which gatekit cannot do for you",
        "servers": "it hides a project's server until you approve it: `cursor-agent mcp enable NAME`",
        "until": "a subagent starts with every gate shut, since nothing links it to its parent",
        "until command": "a command earns nothing unless Cursor reports its exit code",
        "adds": "an edit that it reports without its text is held only at commit",
        "search or web": "it fires no hook for Glob, SemanticSearch or WebSearch",
        "mcp": "cloud agents run no hook for MCP calls",
        "stop": "`cursor-agent -p` fires no stop or prompt event",
        "on prompt": "an [[on]] command's output for a prompt waits for a later hook to carry it",
    }

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [ConfigFile(self.folder(site) / "hooks.json", "jsonc", boilerplate=(("version", 1),))]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        # Not failClosed: with that, some versions refuse any reply but an explicit "allow".
        uncapped = {"loop_limit": None} if entry.event == STOP else {}
        return {"command": entry.command, "timeout": HOOK_TIMEOUT, **uncapped}

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        return ConfigFile(self.folder(target) / "mcp.json"), ("mcpServers",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        return dict(substituted(super().server(server, file), VARIABLE, r"${env:\1}"))

    def own_instructions_file(self, site: Site) -> Path | None:
        return None if site.scope == "user" else self.folder(site) / "rules" / f"{site.name}.mdc"

    def shared_instructions_file(self, site: Site) -> Path | None:
        return None if site.scope == "user" else site.root / "AGENTS.md"

    def limits(self, target: Target) -> list[str]:
        unknown = unknown_events(self.hook_files(target)[0], [*self.codec.events, *_OTHER_EVENTS])
        return unknown + unfilled_defaults(target.policy["servers"])
