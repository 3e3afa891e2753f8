"""Looks up installs, in this machine's manifests and the project's receipts."""

import contextlib
from dataclasses import replace
from pathlib import Path

from gatekit._facade.store import FOLDER, install_names
from gatekit_installer._editing.merge import digest
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import ConfigClobber
from gatekit_installer._model.host import Host, Site
from gatekit_installer._records import orphans
from gatekit_installer._records.manifest import ACTIVE, PARTIAL, REMOVED, Manifest
from gatekit_installer._records.receipt import with_receipt
from gatekit_installer._system.folders import xdg_home


def installs_home() -> Path:
    return xdg_home("XDG_STATE_HOME", ".local/state") / "gatekit" / "installs"


def manifest_file(install_id: str) -> Path:
    return installs_home() / install_id / "manifest.json"


def write_manifest(workspace: Workspace, manifest: Manifest) -> None:
    workspace.write(manifest_file(manifest.install_id), manifest.dump(), 0o600)


class Ledger:
    """Reads and writes manifests through the workspace, so that one host's plan sees those before it."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        self.workspace = workspace or Workspace()
        self._ids = {file.parent.name for file in installs_home().glob("*/manifest.json")}

    def save(self, manifest: Manifest) -> None:
        self._ids.add(manifest.install_id)
        write_manifest(self.workspace, manifest)

    def stored(self, install_id: str) -> Manifest | None:
        file = manifest_file(install_id)
        try:
            return None if (data := self.workspace.read(file)) is None else Manifest.parse(data)
        except ValueError as error:
            raise ConfigClobber(f"{file} cannot be read ({error}). Delete it to go on without it") from None

    def manifests(self, id_start: str = "") -> list[Manifest]:
        """Return the manifests of this machine's installs that have something in place."""
        found = []
        for install_id in sorted(each for each in self._ids if each.startswith(id_start)):
            with contextlib.suppress(ConfigClobber):  # Only a command for that install need stop for it.
                found.append(self.stored(install_id))
        return [manifest for manifest in found if manifest and manifest.status != REMOVED]

    def manifest_of(self, site: Site) -> Manifest:
        """Return all that `site` owns, by its manifest, one from before a move, its receipt and its hooks."""
        empty = Manifest(site.install_id, site.name, site.host.name, site.scope, site.root)
        manifest = self.stored(site.install_id) or empty
        if earlier := self.moved_from(site):
            manifest = earlier.moved_to(site.root, site.install_id)
        if (receipt := self.workspace.read(site.file(".json"))) is not None:
            manifest = with_receipt(manifest, site.file(".json"), receipt)
        manifest = orphans.with_orphaned_hooks(manifest, site, self.workspace)
        if manifest.status != REMOVED:
            return manifest
        # In user scope, the receipt may be that of an install in another of the host's config folders.
        if receipt is not None and (site.scope != "user" or manifest.has_hooks):
            if site.scope != "project":
                manifest = orphans.with_orphaned_files(manifest, site, self.workspace)
            return replace(manifest, status=ACTIVE)
        return replace(manifest, status=PARTIAL) if manifest.has_hooks else manifest

    def sites(self, host: Host, scope: str, root: Path) -> list[Site]:
        """Return the installs under `root` that have something in place."""
        here = (host.name, scope, root)
        known = {each.name for each in self.manifests() if (each.host, each.scope, each.root) == here}
        names = {*install_names(scope, str(root))} | orphans.names_in_hooks(host, scope, root)
        sites = [Site(host, name, scope, root) for name in sorted(known | names)]
        return [site for site in sites if site.name in known or self._is_in_place(site)]

    def _is_in_place(self, site: Site) -> bool:
        try:
            return site.scope in site.host.scopes and (
                self.manifest_of(site).status != REMOVED or site.install().is_taken_away()
            )
        except ConfigClobber:
            return True  # A command that concerns it will say what is wrong.

    def moved_from(self, site: Site) -> Manifest | None:
        """Return the manifest from before the project was moved: its root is gone, and its shim is here."""
        own = self.stored(site.install_id)
        if site.scope == "user" or (own and own.status != REMOVED):
            return None
        shim = self.workspace.read(site.file(".sh"))
        for other in self.manifests(f"{site.name}-{site.host.name}-"):
            is_like = (other.name, other.host, other.scope) == (site.name, site.host.name, site.scope)
            digests = {claim.digest for resource in other.resources for claim in resource.claims}
            if is_like and shim and digest("file", shim) in digests and not other.root.exists():
                return other
        return None

    def _receipts_in(self, root: Path) -> list[Manifest]:
        found = []
        for file in sorted(root.glob(f"{FOLDER}/*/*.json")):
            host, _, scope = file.stem.partition(".")
            manifest = Manifest("", file.parent.name, host, scope or "project", root, ACTIVE)
            with contextlib.suppress(ConfigClobber):
                if (receipt := self.workspace.read(file)) is not None:
                    found.append(with_receipt(manifest, file, receipt))
        return found

    def other_installs(self, site: Site) -> list[Manifest]:
        """Return all installs but `site`'s, leaving out those whose project was deleted."""
        own = (site.name, site.host.name, site.scope, site.root)
        known = [each for each in self.manifests() if each.scope == "user" or each.root.exists()]
        known += self._receipts_in(site.root)
        return [each for each in known if (each.name, each.host, each.scope, each.root) != own]
