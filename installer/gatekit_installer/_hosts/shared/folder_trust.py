"""trustedFolders.json, as Gemini CLI and Qwen Code keep it."""

import os
from dataclasses import dataclass
from pathlib import Path

from gatekit_installer._editing.merge import lookup
from gatekit_installer._editing.resources import Entry, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._model.host import ConfigFile, Site
from gatekit_installer._system.folders import real_path


def store_at(variable: str, default: Path) -> ConfigFile:
    moved = os.environ.get(variable)
    return ConfigFile(Path(os.path.abspath(moved)) if moved else default, "jsonc")


@dataclass(frozen=True)
class FolderTrust:
    store: ConfigFile
    user_settings: ConfigFile
    is_on_by_default: bool

    def needed_for(self, site: Site, workspace: Workspace) -> list[Resource]:
        is_listed = self.store.data(workspace).get(str(site.root)) == "TRUST_FOLDER"
        if site.scope == "user" or (not is_listed and self.covers(site.root, workspace)):
            return []
        folder = Entry("member", (str(site.root),), "TRUST_FOLDER")
        return [self.store.trust(f"{site.host.name}.trust.project", "trust in this project", folder)]

    def covers(self, folder: Path, workspace: Workspace) -> bool:
        """Whether the host trusts `folder`. The longest rule that matches decides."""
        settings = self.user_settings.data(workspace)
        if not lookup(settings, ("security", "folderTrust", "enabled"), self.is_on_by_default):
            return True
        rules = [
            (len(name), level)
            for name, level in self.store.data(workspace).items()
            if folder.is_relative_to(real_path(name).parent if level == "TRUST_PARENT" else real_path(name))
        ]
        return bool(rules) and max(rules, key=lambda rule: rule[0])[1] in ("TRUST_FOLDER", "TRUST_PARENT")
