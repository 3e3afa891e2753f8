"""One of a host's config files: looking into it, and describing what goes into it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gatekit_installer._errors import ConfigClobber
from gatekit_installer._formats import FormatError, KeyPath
from gatekit_installer._merge import Document, lookup, marked_hooks
from gatekit_installer._resources import Claim, Entry, Kind, Resource
from gatekit_installer._target import Site
from gatekit_installer._workspace import Workspace
from gatekit_shims import shim_reference


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    format: str = "json"
    personal: bool = False

    def data(self, workspace: Workspace) -> dict[str, Any]:
        """For looking only. The plan has a conflict for any of a host's files that does not parse."""
        try:
            return Document(workspace.read(self.path), self.format).data
        except (FormatError, ConfigClobber):
            return {}

    def listed(self, workspace: Workspace, key: KeyPath, names: Collection[str]) -> list[str]:
        """A sentence for each of `names` that is in the list at `key`."""
        items = lookup(self.data(workspace), key)
        found = [name for name in names if isinstance(items, list) and name in items]
        return [f'{self.path} lists "{name}" in "{key[-1]}"' for name in found]

    def malformed_hooks(self, workspace: Workspace, event: str, is_valid: Callable[[Any], bool]) -> list[str]:
        """The groups under `event` that have no list of handlers, or a handler that is not valid."""
        groups = lookup(self.data(workspace), ("hooks", event))
        return [
            f"a malformed hook (number {number} under {event})"
            for number, group in enumerate(groups if isinstance(groups, list) else (), 1)
            if not (isinstance(handlers := lookup(group, ("hooks",)), list) and all(map(is_valid, handlers)))
        ]

    def hooks_of(self, site: Site, workspace: Workspace) -> list[Entry]:
        """Those in this file that run the install's shim."""
        try:
            document = Document(workspace.read(self.path), self.format)
            return marked_hooks(document, ("hooks",), shim_reference(site.install()))
        except (FormatError, ConfigClobber):
            return []

    def hooks(self, host: str, entries: tuple[Entry, ...] = (), claims: tuple[Claim, ...] = ()) -> Resource:
        resource_id = f"{host}.hooks{'.local' if self.personal else ''}"
        resource = Resource(resource_id, "json_hooks_registry", self.path, "gate hooks", self.format)
        return replace(resource, entries=entries, claims=claims, personal=self.personal)

    def trust(self, resource_id: str, label: str, *entries: Entry, mode: int | None = 0o600) -> Resource:
        kind: Kind = "toml_fragment" if self.format == "toml" else "json_fragment"
        resource = Resource(resource_id, kind, self.path, label, self.format, entries, mode=mode)
        return replace(resource, personal=True, guarded=True, is_trust=True)


def switched_off(
    files: list[ConfigFile], workspace: Workspace, *keys: KeyPath, off: bool = False
) -> list[str]:
    """A sentence if the last of `files` to set one of `keys` sets it to `off`."""
    settings = [(file, key, lookup(file.data(workspace), key, None)) for file in files for key in keys]
    return [
        f"{file.path} sets {'.'.join(map(str, key))} = {str(off).lower()}"
        for file, key, value in [each for each in settings if each[2] is not None][-1:]
        if bool(value) == off
    ]
