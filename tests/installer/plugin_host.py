"""A host from another package. The test lays out its entry points."""

from gatekit_installer import ConfigFile, Host


class Otter(Host):
    name = binary_name = "otter"
    display_name = "Otter"
    install_hint = "pip install otter"
    home_variable = "OTTER_HOME"
    min_version = "1.2.0-beta"
    schema_key, known_schema_versions = "version", ("1",)
    spawn_strategy = "subprocess"

    def hook_files(self, site):
        return [ConfigFile(self.folder(site) / "hooks.json")]

    def servers_place(self, target):
        return ConfigFile(self.folder(target) / "mcp.json"), ("servers",)
