"""OpenAI Codex CLI."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import Any

from gatekit._facade.events import PRE_TOOL, SESSION_END, SESSION_START
from gatekit._facade.policy import Server, is_glob
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import Document, lookup
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.codex import servers, trust
from gatekit_installer._hosts.shared.caveats import OUTSIDE_GIT
from gatekit_installer._hosts.shared.config_faults import malformed_hooks, switched_off
from gatekit_installer._hosts.shared.status_message import status_message
from gatekit_installer._model.host import ConfigFile, Host, Site, Target
from gatekit_installer._model.policy_queries import awaited_tools
from gatekit_installer._system.folders import home_folder
from gatekit_installer._system.git import main_checkout
from gatekit_shims import Dialect, HookEntry, hook_entries

_HOOK_TYPES = ("command", "mcp_tool", "prompt", "agent")
_LONGEST_NAME = 128
_LONGEST_SESSION_END = 3  # Seconds. Codex clamps to it, and hashes the clamped value.
_CONTEXT_TOKENS = 20_000  # Above its default of 2,500, instructions would be moved to a file.


class CodexHost(Host):
    name = binary_name = "codex"
    display_name = "Codex"
    install_hint = "npm install --global @openai/codex"
    home_variable = "CODEX_HOME"
    tested_version = "0.177.3"
    oldest_tested_version = "0.148.0"
    min_gate_version = "0.124.0"
    min_on_failure_version = "0.177.3"  # 0.172.0 leaves that key out of the hash, so distrusts the hook.
    longest_session_end = _LONGEST_SESSION_END
    dialect = Dialect(has_lookahead=False, short_refusal='echo "MESSAGE" >&2', uses_account_shell=True)
    agent_variables = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    tool_access_keys = ("required", "tools", "default_tools_approval_mode")
    tool_access_note = 'Codex may call {tools} of "{server}" unasked, since a gate waits for that'

    def config_home(self) -> Path:
        return moved.resolve() if (moved := self.moved_home()) else home_folder() / ".codex"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [ConfigFile(self.folder(site) / "hooks.json")]

    def settings_files(self, site: Site) -> list[ConfigFile]:
        return [self._user_config(), self._config(site)]

    def handler(self, target: Target, entry: HookEntry) -> dict[str, Any]:
        handler = super().handler(target, entry) | status_message(target, entry)
        if entry.event == PRE_TOOL and target.policy["on_error"] == "deny":
            handler["onFailure"] = "block"
        elif entry.event == SESSION_START and target.policy["instructions"]:
            handler["additionalContextLimit"] = _CONTEXT_TOKENS
        elif entry.event == SESSION_END:
            handler["timeout"] = _LONGEST_SESSION_END
        return handler

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        return self._config(target), ("mcp_servers",)

    def fallback_servers_place(self) -> tuple[ConfigFile, KeyPath]:
        return self._user_config(), ("mcp_servers",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        return servers.entry_for(server)

    def limits(self, target: Target) -> list[str]:
        return [
            f'the server "{name}" gets its ${{...}} as plain text. Codex can fill in only a whole header, '
            'a bearer token, or an `env` entry such as NAME = "${NAME}"'
            for name, server in target.policy["servers"].items()
            if servers.has_unexpanded_variable(server)
        ]

    def tool_access(self, site: Site, tools: list[str]) -> dict[KeyPath, Any]:
        settings: dict[KeyPath, Any] = {("required",): True}  # Or a slow server's tools are missing at first.
        if any(map(is_glob, tools)):
            return settings | {("default_tools_approval_mode",): "approve"}
        return settings | {("tools", tool, "approval_mode"): "approve" for tool in tools}

    def shared_instructions_file(self, site: Site) -> Path:
        override = site.root / "AGENTS.override.md"
        return override if override.exists() else site.root / "AGENTS.md"

    def instructions_setting(self, site: Site, text: str, workspace: Workspace) -> Resource | None:
        file, key = self._config(site), "developer_instructions"
        if site.scope != "user" and key in self._user_config().data(workspace):
            return None  # A project's value would replace the user's.
        mark = text.partition("\n")[0]
        if not str(file.data(workspace).get(key, mark)).startswith(mark):
            return None
        return file.holding("codex.instructions", "instructions", Entry("member", (key,), text))

    def trust(self, target: Target, workspace: Workspace) -> list[Resource]:
        config, resources = self._user_config(), []
        if target.scope != "user":
            project = Entry("member", _trust_level(target), "trusted")
            resources.append(config.trust("codex.trust.project", "trust in this project", project))
        hashes = [
            Entry("member", (*key, "trusted_hash"), trust.hash_of(identity))
            for key, identity in self._own_hooks(target, workspace)
        ]
        return resources + (
            [config.trust("codex.trust.hooks", "trust in these hooks", *hashes)] if hashes else []
        )

    def distrusts(self, site: Site, workspace: Workspace) -> bool:
        level = lookup(self._user_config().data(workspace), _trust_level(site))
        return site.scope == "project" and bool(level == "untrusted")

    def trust_moves(
        self, hook_file: Path, before: bytes | None, after: bytes | None
    ) -> tuple[Resource, dict[KeyPath, KeyPath]]:
        store = self._user_config().trust("codex.trust.moves", "trust in other hooks, whose positions moved")
        return store, trust.moves(Document(before, "json").data, Document(after, "json").data, hook_file)

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        found = self._off_switches(target, workspace)
        for server, tools in awaited_tools(target.policy).items():
            twins = [
                name
                for name in target.policy["servers"]
                if self.codec.spell(name) == self.codec.spell(server)
            ]
            if len(twins) > 1:
                found.append(f"it renames servers that differ only in punctuation: {', '.join(twins)}")
            if any(len(self.codec.wire_name(server, tool)) > _LONGEST_NAME for tool in tools):
                found.append(
                    f'it scrambles tool names over {_LONGEST_NAME} characters, as those of "{server}" are'
                )
        return found

    def config_faults(self, target: Target, workspace: Workspace) -> list[str]:
        file = self.hook_files(target)[0]
        faults = [f'the key "{key}"' for key in file.data(workspace) if key not in ("hooks", "description")]
        faults += (
            ["a byte order mark"] if (workspace.read(file.path) or b"").startswith(codecs.BOM_UTF8) else []
        )
        for event in self.codec.events:
            faults += malformed_hooks(file, workspace, event, _is_valid_handler)
        return [f"Codex ignores all of {file.path}, because it has {fault}. Remove that" for fault in faults]

    def skips_config(self, site: Site, launch: Path) -> str:
        if site.scope != "project":
            return ""
        if site.is_below_root_outside_git(launch):
            return OUTSIDE_GIT
        main = main_checkout(site.root)
        if main != site.root and not self.hook_files(replace(site, root=main))[0].hooks_of(site, Workspace()):
            return f"in a linked worktree it runs the hooks of the main checkout, so install in {main}"
        return ""

    def _own_hooks(self, target: Target, workspace: Workspace) -> list[tuple[KeyPath, dict[str, Any]]]:
        """List gatekit's hooks as (trust key, identity). One whose command was edited must not be trusted."""
        # A linked worktree runs the main checkout's hooks.
        site = target if target.scope == "user" else replace(target, root=main_checkout(target.root))
        file = self.hook_files(site)[0]
        commands = [
            hook.command for hook in hook_entries(target.running_install(), target.policy, self.dialect)
        ]
        hooks = trust.hooks_in(file.data(workspace), file.path)
        return [(key, each) for key, each in hooks if lookup(each, ("hooks", 0, "command")) in commands]

    def _off_switches(self, target: Target, workspace: Workspace) -> list[str]:
        files, config = self.settings_files(target), self._user_config()
        found = switched_off(files, workspace, ("features", "codex_hooks"), ("features", "hooks"))
        for server in awaited_tools(target.policy):
            found += switched_off(files, workspace, ("mcp_servers", server, "enabled"))
        return found + [
            f'{config.path} sets enabled = false for the hook "{key[-1]}"'
            for key, _ in self._own_hooks(target, workspace)
            if lookup(config.data(workspace), (*key, "enabled")) is False
        ]

    def _config(self, site: Site) -> ConfigFile:
        return ConfigFile(self.folder(site) / "config.toml", "toml")

    def _user_config(self) -> ConfigFile:
        return ConfigFile(self.config_home() / "config.toml", "toml", personal=True)


def _is_valid_handler(handler: Any) -> bool:
    return lookup(handler, ("type",)) in _HOOK_TYPES


def _trust_level(site: Site) -> KeyPath:
    return "projects", str(main_checkout(site.root)), "trust_level"
