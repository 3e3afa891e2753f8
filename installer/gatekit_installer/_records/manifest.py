"""The manifest: this machine's record of what one install owns."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from gatekit_installer._editing.resources import Origin, Resource
from gatekit_installer._records.serialize import VERSION, dump_resource, load, parse_origin, parse_resource

Status = Literal["active", "partial", "removed"]
ACTIVE: Status = "active"
REMOVED: Status = "removed"
# Some entries are in place and some are not: after a crash, or an uninstall that left the user's edits.
PARTIAL: Status = "partial"


@dataclass(frozen=True)
class Manifest:
    install_id: str
    name: str
    host: str
    scope: str
    root: Path
    status: Status = REMOVED
    revision: int = 0
    policy: str = ""
    """The file that it was installed from."""
    options: tuple[str, ...] = ()
    resources: tuple[Resource, ...] = ()
    origins: Mapping[Path, Origin] = field(default_factory=dict)
    folders: tuple[Path, ...] = ()
    """The folders that gatekit created."""
    consented: tuple[Path, ...] = ()
    announced: tuple[str, ...] = ()
    """A digest of each note on a command that hooks run, so that the user is warned of it only once."""

    @property
    def has_hooks(self) -> bool:
        return any(resource.is_hooks for resource in self.resources)

    def as_removed(self) -> "Manifest":
        """Return an emptied manifest. It is kept as history, and so that revisions go on counting."""
        place = self.install_id, self.name, self.host, self.scope, self.root
        return Manifest(*place, REMOVED, self.revision, self.policy)

    def dump(self) -> bytes:
        stored = {
            "version": VERSION,
            "install_id": self.install_id,
            "name": self.name,
            "adapter_id": self.host,
            "target_agent": self.host,
            "scope": self.scope,
            "target_root": str(self.root),
            "status": self.status,
            "active_revision": self.revision,
            "policy": self.policy,
            "options": self.options,
            "managed_resources": [dump_resource(resource, str(resource.path)) for resource in self.resources],
            "origins": {str(path): vars(origin) for path, origin in self.origins.items()},
            "folders": list(map(str, self.folders)),
            "consented": list(map(str, self.consented)),
        } | ({"announced": self.announced} if self.announced else {})
        return json.dumps(stored, indent=1, default=str).encode() + b"\n"

    @classmethod
    def parse(cls, data: bytes) -> "Manifest":
        """Read a stored manifest. Raise ValueError if it is malformed or of another version."""
        try:
            stored = load(data)
            resources = [parse_resource(each, Path(each["path"])) for each in stored["managed_resources"]]
            return cls(
                install_id=stored["install_id"],
                name=stored["name"],
                host=stored["adapter_id"],
                scope=stored["scope"],
                root=Path(stored["target_root"]),
                status=stored["status"],
                revision=stored["active_revision"],
                policy=stored["policy"],
                options=tuple(stored["options"]),
                resources=tuple(resources),
                origins={Path(path): parse_origin(origin) for path, origin in stored["origins"].items()},
                folders=tuple(map(Path, stored["folders"])),
                consented=tuple(map(Path, stored["consented"])),
                announced=tuple(stored.get("announced", ())),
            )
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"a field is missing or has the wrong type: {error}") from None

    def moved_to(self, root: Path, install_id: str) -> "Manifest":
        def move(path: Path) -> Path:
            return root / path.relative_to(self.root) if path.is_relative_to(self.root) else path

        return replace(
            self,
            install_id=install_id,
            root=root,
            policy=str(move(Path(self.policy))),
            resources=tuple(replace(resource, path=move(resource.path)) for resource in self.resources),
            origins={move(path): origin for path, origin in self.origins.items()},
            folders=tuple(map(move, self.folders)),
            consented=(),
            announced=(),
        )

    def with_resources(self, resources: Iterable[Resource]) -> "Manifest":
        """Add `resources`. An entry may then have two claims, and either value counts as ours."""
        merged = {(resource.id, resource.path): resource for resource in self.resources}
        for resource in resources:
            known = merged.get((resource.id, resource.path))
            more = [claim for claim in (known.claims if known else ()) if claim not in resource.claims]
            merged[resource.id, resource.path] = replace(resource, claims=(*resource.claims, *more))
        return replace(self, resources=tuple(merged.values()))

    def with_folders(self, folders: Iterable[Path]) -> "Manifest":
        return replace(self, folders=(*self.folders, *folders))

    def with_origin(self, path: Path, origin: Origin) -> "Manifest":
        merged = self.origins.get(path, Origin()).merged_with(origin)
        return replace(self, origins={**self.origins, path: merged})
