"""Every install that this machine, or the project's receipts, know of."""

import contextlib
import copy
from pathlib import Path

from gatekit._install import FOLDER
from gatekit_installer._errors import ConfigClobber
from gatekit_installer._manifest import ACTIVE, REMOVED, Manifest
from gatekit_installer._merge import digest
from gatekit_installer._options import xdg_home
from gatekit_installer._receipt import adopt
from gatekit_installer._target import Site
from gatekit_installer._workspace import Workspace


def installs_home() -> Path:
    return xdg_home("XDG_STATE_HOME", ".local/state") / "gatekit" / "installs"


def manifest_file(install_id: str) -> Path:
    return installs_home() / install_id / "manifest.json"


class Ledger:
    """It reads and writes through the workspace, so that one host's plan sees those before it."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._ids = {file.parent.name for file in installs_home().glob("*/manifest.json")}

    def save(self, manifest: Manifest) -> None:
        self._ids.add(manifest.install_id)
        self.workspace.write(manifest_file(manifest.install_id), manifest.dump(), 0o600)

    def stored(self, install_id: str) -> Manifest | None:
        file = manifest_file(install_id)
        try:
            return None if (data := self.workspace.read(file)) is None else Manifest.parse(data)
        except ValueError as error:
            raise ConfigClobber(f"{file} cannot be read ({error}). Delete it to go on without it") from None

    def manifests(self) -> list[Manifest]:
        """This machine's installs that have something in place."""
        found = []
        for install_id in sorted(self._ids):
            with contextlib.suppress(ConfigClobber):  # Only a command for that install need stop for it.
                found.append(self.stored(install_id))
        return [manifest for manifest in found if manifest and manifest.status != REMOVED]

    def record_of(self, site: Site) -> Manifest:
        """All that is `site`'s: by its manifest, by one from before a move, and by its receipt."""
        record = self.stored(site.install_id) or Manifest(
            site.install_id, site.name, site.host.name, site.scope, site.root
        )
        if earlier := self.before_move(site):
            record = copy.deepcopy(earlier).moved_to(site.root, site.install_id)
        if (receipt := self.workspace.read(site.file(".json"))) is not None:
            adopt(record, site.file(".json"), receipt)
            record.status = ACTIVE if record.status == REMOVED else record.status
        return record

    def before_move(self, site: Site) -> Manifest | None:
        """The install of a project that is gone, if its very shim is now here."""
        own = self.stored(site.install_id)
        if site.scope == "user" or (own and own.status != REMOVED):
            return None
        shim = self.workspace.read(site.file(".sh"))
        for other in self.manifests():
            is_like = (other.name, other.host, other.scope) == (site.name, site.host.name, site.scope)
            digests = {claim.digest for resource in other.resources for claim in resource.claims}
            if is_like and shim and digest("file", shim) in digests and not other.root.exists():
                return other
        return None

    def receipts_in(self, root: Path) -> list[Manifest]:
        found = []
        for file in sorted(root.glob(f"{FOLDER}/*/*.json")):
            host, _, scope = file.stem.partition(".")
            manifest = Manifest("", file.parent.name, host, scope or "project", root, ACTIVE)
            with contextlib.suppress(ConfigClobber):
                if (receipt := self.workspace.read(file)) is not None:
                    adopt(manifest, file, receipt)
                    found.append(manifest)
        return found

    def beside(self, site: Site) -> list[Manifest]:
        """The other installs."""
        own = (site.name, site.host.name, site.scope, site.root)
        known = self.manifests() + self.receipts_in(site.root)
        earlier = self.before_move(site)
        return [
            each for each in known if (each.name, each.host, each.scope, each.root) != own and each != earlier
        ]
