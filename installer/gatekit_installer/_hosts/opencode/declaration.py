"""opencode."""

import os
from pathlib import Path
from typing import Any

from gatekit._facade.policy import Server
from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._hosts.opencode.plugin_file import PluginFile
from gatekit_installer._hosts.shared.caveats import JUDGED_TOGETHER
from gatekit_installer._hosts.shared.config_faults import switched_off
from gatekit_installer._hosts.shared.variables import VARIABLE, substituted, unfilled_defaults
from gatekit_installer._model.host import ConfigFile, Host, Site, Target
from gatekit_installer._model.policy_queries import awaited_tools
from gatekit_installer._system.folders import xdg_home
from gatekit_shims import TO_STDERR, Dialect


class OpencodeHost(Host):
    name = binary_name = "opencode"
    display_name = "opencode"
    install_hint = "npm install --global opencode-ai"
    home_variable = "XDG_CONFIG_HOME"
    tested_version = "1.19.5"
    oldest_tested_version = "1.17.0"
    scopes = ("project", "local", "user")
    dialect = Dialect(short_refusal=TO_STDERR)
    shell = "/bin/sh"
    agent_variables = ("OPENCODE_PID",)
    hookless_flags = ("--pure",)
    caveats = {
        "any": "offline, a plugin delays each start by a minute or more, unless npm_config_offline=true",
        "stop": "it has no stop hook, so gatekit adds a prompt as the turn ends, which could come too late",
        "mcp": "MCP names do not show where the server's ends, so `db/*` also matches a server `db_admin`",
        "watch": JUDGED_TOGETHER,
    }

    def config_home(self) -> Path:
        return xdg_home(self.home_variable, ".config") / "opencode"

    def hook_files(self, site: Site) -> list[ConfigFile]:
        return [PluginFile(self.folder(site) / "plugins" / f"{site.file_stem}.js")]

    def servers_place(self, target: Target) -> tuple[ConfigFile, KeyPath]:
        return self._config(target), ("mcp",)

    def server(self, server: Server, file: ConfigFile) -> dict[str, Any]:
        entry: dict[str, Any] = {"type": "remote", "url": server.get("url"), "headers": server.get("headers")}
        if "command" in server:
            entry = {
                "type": "local",
                "command": [server["command"], *server["args"]],
                "environment": server["env"],
            }
        return {key: substituted(value, VARIABLE, r"{env:\1}") for key, value in entry.items() if value}

    def limits(self, target: Target) -> list[str]:
        return unfilled_defaults(target.policy["servers"])

    def own_instructions_file(self, site: Site) -> Path:
        return self.folder(site) / "instructions" / f"{site.file_stem}.md"

    def instructions_pointer(self, site: Site, file: Path) -> list[Resource]:
        name = str(file if site.scope == "user" else file.relative_to(site.root))
        item = Entry("item", ("instructions", name), name)
        return [self._config(site).holding("opencode.instructions.pointer", "names the instructions", item)]

    def shared_instructions_file(self, site: Site) -> Path:
        # CLAUDE.md is read only where there is no AGENTS.md.
        files = [site.root / "AGENTS.md", site.root / "CLAUDE.md"]
        return next((file for file in files if file.exists()), files[0])

    def obstacles(self, target: Target, workspace: Workspace) -> list[str]:
        keys = [("mcp", server, "enabled") for server in awaited_tools(target.policy)]
        return [line for key in keys for line in switched_off([self._config(target)], workspace, key)]

    def skips_config(self, site: Site, launch: Path) -> str:
        switch = "OPENCODE_DISABLE_PROJECT_CONFIG"
        return f"{switch} is set" if site.scope != "user" and os.environ.get(switch) in ("1", "true") else ""

    def _config(self, site: Site) -> ConfigFile:
        folder = self.folder(site) if site.scope == "local" else site.root
        path = folder / ("opencode.jsonc" if (folder / "opencode.jsonc").exists() else "opencode.json")
        return ConfigFile(path, "jsonc+commas", boilerplate=(("$schema", "https://opencode.ai/config.json"),))
