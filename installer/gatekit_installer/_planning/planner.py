"""Edits one install's files in a workspace, and returns the steps and the new manifest."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit_installer._editing.formats import FormatError, KeyPath
from gatekit_installer._editing.merge import Document, MergeResult, OtherClaims, merge
from gatekit_installer._editing.merge.origin import restore, updated_origin
from gatekit_installer._editing.resources import Claim, Origin, Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import ConfigClobber
from gatekit_installer._model.host import ConfigFile, Site
from gatekit_installer._planning.choices import Choices, InstallRequest
from gatekit_installer._planning.desired import wanted_resources
from gatekit_installer._planning.steps import action_for, path_of, step_for
from gatekit_installer._records.ledger import write_manifest
from gatekit_installer._records.manifest import Manifest
from gatekit_installer._reports import Step
from gatekit_installer._system.git import is_tracked


@dataclass(frozen=True)
class Edits:
    """What the planner did in the workspace."""

    steps: list[Step]
    manifest: Manifest
    """The earlier manifest, with the resources, origins and folders that the install now has."""
    trust_granted: list[str]
    untrusted_in: list[Path]
    """The files that lack trust which this plan does not grant."""
    deleted: list[str]
    """A sentence for each part of the install that someone deleted, and that this plan puts back."""


def install_resources(
    workspace: Workspace, request: InstallRequest, choices: Choices, earlier: Manifest, others: list[Manifest]
) -> Edits:
    """Write what the policy asks for and the trust that it needs, and take out the rest of `earlier`."""
    target, trust, tracked = request.target, request.grant_trust, choices.allow_tracked
    planner = _Planner(workspace, target, earlier, others, grant_trust=trust, allow_tracked=tracked)
    for resource in wanted_resources(target, choices, workspace):
        planner.reconcile(resource)
    planner.remove_unwanted_entries()
    for resource in target.host.trust(target, workspace):  # Only now, since it depends on the final hooks.
        planner.reconcile(resource)
    for resource in planner.unwanted():
        planner.reconcile(resource)
    for file in target.host.settings_files(target):
        planner.require_readable(file)
    return planner.result()


def remove_resources(workspace: Workspace, site: Site, earlier: Manifest, others: list[Manifest]) -> Edits:
    """Take out all that `earlier` records, except what the user edited or `others` still need."""
    planner = _Planner(workspace, site, earlier, others, grant_trust=False, allow_tracked=True)
    planner.remove_unwanted_entries()
    for resource in planner.unwanted():
        has_hooks = any(each.is_hooks for each in planner.owned)
        is_run = (
            resource.path in (site.file(".sh"), site.file(".toml")) or site.file("") in resource.path.parents
        )
        if has_hooks and is_run:
            planner.owned.append(resource)  # A hook that the user edited is staying, and still runs it.
        else:
            planner.reconcile(resource)
    return planner.result()


@dataclass
class _Planner:
    workspace: Workspace
    site: Site
    earlier: Manifest
    others: list[Manifest]
    grant_trust: bool
    allow_tracked: bool

    def __post_init__(self) -> None:
        self.start, self.real = self.workspace.copy(), self.workspace.real
        self.pending = {(resource.id, resource.path): resource for resource in self.earlier.resources}
        self.origins = dict(self.earlier.origins)
        self.new_parents: dict[Path, list[KeyPath]] = {}
        self.owned: list[Resource] = []
        self.steps: list[Step] = []
        self.untrusted_in: list[Path] = []
        self.trust_granted: list[str] = []
        self.deleted: list[str] = []

    def unwanted(self) -> list[Resource]:
        """Return the recorded resources that have not been reconciled, in the order to take them out."""
        return list(reversed(self.pending.values()))

    def remove_unwanted_entries(self) -> None:
        """Take entries out of shared files first, so that none is left pointing at a deleted file."""
        for resource in self.unwanted():
            if resource.is_shared and not resource.is_trust:
                self.reconcile(resource)

    def reconcile(self, resource: Resource) -> None:
        """Make the file hold `resource.entries`, in place of what was recorded under its id."""
        recorded = self.pending.pop((resource.id, resource.path), None)
        resource = replace(resource, claims=recorded.claims if recorded else ())
        before = None
        try:
            before = self.workspace.read(resource.path)
            merged, after = self._merge(resource, before)
        except (FormatError, ConfigClobber) as error:
            problem = _describe(resource.path, error)
            self.steps.append(step_for(self.site, resource, before, before, "conflict", problem))
        else:
            self._accept(resource, merged, before, after)

    def require_readable(self, file: ConfigFile) -> None:
        """Add a conflict if a file that gatekit only reads does not parse."""
        try:
            _ = Document(self.workspace.read(file.path), file.format).data
        except (FormatError, ConfigClobber) as error:
            problem = _describe(file.path, error)
            if all(step.problem != problem for step in self.steps):
                resource = Resource(f"{self.site.host.name}.settings", "json_fragment", file.path, "settings")
                self.steps.append(step_for(self.site, resource, None, None, "conflict", problem))

    def result(self) -> Edits:
        formats = {each.path: each.format for each in self.owned if each.is_shared}
        made = {folder for manifest in (self.earlier, *self.others) for folder in manifest.folders}
        files = [*(path_of(self.site, step) for step in self.steps), self.site.file(".json")]
        folders = {folder for file in files for folder in file.parents}
        manifest = replace(
            self.earlier,
            resources=tuple(self.owned),
            origins={path: self._final_origin(path, name) for path, name in formats.items()},
            folders=tuple(sorted(folder for folder in folders if folder in made or not folder.exists())),
        )
        return Edits(self.steps, manifest, self.trust_granted, self.untrusted_in, self.deleted)

    def _merge(self, resource: Resource, before: bytes | None) -> tuple[MergeResult, bytes | None]:
        document = Document(before, resource.format)
        for key, value in resource.boilerplate if before is None else ():
            document.set((key,), value)
        merged = merge(document, resource, self._other_claims(resource.path), grant_trust=self.grant_trust)
        self.new_parents.setdefault(resource.path, []).extend(document.made)
        if before is None and not merged.added:
            document.content = None
        elif resource.is_shared and document.content != before:
            restore(document, self._origin(resource.path))
        if merged.conflicts:
            names = ", ".join(merged.conflicts)
            problem = f"{names} is already there, with other content that gatekit did not write"
            raise ConfigClobber(f"{resource.path}: {problem}. Remove or rename it, or change the policy")
        if document.content != before:
            self._check_may_change(resource, merged)
        return merged, document.content

    def _other_claims(self, path: Path) -> OtherClaims:
        same_policy: list[Claim] = []
        other_policy: list[Claim] = []
        for other in self.others:
            in_file = [each for each in other.resources if self.real(each.path) == self.real(path)]
            for claim in (claim for each in in_file for claim in each.claims):
                # A whole file is in its own host's tool names, so another host must not write over it.
                may_update = claim.shape != "file" or other.host == self.site.host.name
                (same_policy if other.name == self.site.name and may_update else other_policy).append(claim)
        return OtherClaims(same_policy, other_policy)

    def _check_may_change(self, resource: Resource, merged: MergeResult) -> None:
        path = self.real(resource.path)
        if path.exists() and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
            raise ConfigClobber(f"{path} is read-only. Make it writable and try again")
        is_agreed = not resource.personal and (resource.claims or self._origin(resource.path).created)
        if resource.guarded and merged.added and not (is_agreed or self.allow_tracked) and is_tracked(path):
            raise ConfigClobber(f"{path} is tracked by git. To add to it all the same, pass --allow-tracked")

    def _accept(
        self, resource: Resource, merged: MergeResult, before: bytes | None, after: bytes | None
    ) -> None:
        self.workspace.write(resource.path, after, resource.mode)
        if merged.trust_withheld and resource.path not in self.untrusted_in:
            self.untrusted_in.append(resource.path)
        self.trust_granted += [resource.label] if resource.is_trust and merged.added else []
        if merged.deleted:
            self.deleted.append(f"{resource.path}: {', '.join(dict.fromkeys(merged.deleted))} is gone")
        if merged.claims:
            self.owned.append(replace(resource, entries=(), claims=tuple(merged.claims)))
        edited = ", ".join(dict.fromkeys(merged.edited))
        problem = (
            f"{resource.path}: {edited} was edited by hand, and is left as it is" if merged.edited else ""
        )
        action = action_for(before, after, is_wanted=bool(resource.entries))
        self.steps.append(step_for(self.site, resource, before, after, action, problem))
        if resource.is_hooks and after != before:
            self._move_trust(*self.site.host.trust_moves(resource.path, before, after))

    def _move_trust(self, store: Resource | None, moves: dict[KeyPath, KeyPath]) -> None:
        """Rename the trust records of hooks that we displaced, for a host that keys them by position."""
        if not store or not moves:
            return
        before = self.workspace.read(store.path)
        document = Document(before, store.format)
        try:
            for old, new in moves.items():
                if document.has(new):
                    document.remove(new)
                if document.has(old):
                    document.rename(old, str(new[-1]))
        except FormatError as error:
            problem = _describe(store.path, error)
            self.steps.append(step_for(self.site, store, before, before, "conflict", problem))
            return
        if document.content == before:
            return
        self.workspace.write(store.path, document.content)
        self.steps.append(step_for(self.site, store, before, document.content, "update"))
        self.origins[store.path] = self._origin(store.path).merged_with(Origin(parents=(*moves.values(),)))
        self.pending = {key: each.after_moves(store.path, moves) for key, each in self.pending.items()}
        self.others = [self._follow_moves(other, store.path, moves) for other in self.others]

    def _follow_moves(self, other: Manifest, store: Path, moves: dict[KeyPath, KeyPath]) -> Manifest:
        moved = tuple(each.after_moves(store, moves) for each in other.resources)
        if moved != other.resources:
            other = replace(other, resources=moved).with_origin(store, Origin(parents=(*moves.values(),)))
            write_manifest(self.workspace, other)
        return other

    def _origin(self, path: Path) -> Origin:
        """Return what this install and the others know of how the file looked before gatekit."""
        origin = self.origins.get(path, Origin())
        for other in self.others:
            for other_path, other_origin in other.origins.items():
                if self.real(other_path) == self.real(path):
                    origin = origin.merged_with(other_origin)
        return origin

    def _final_origin(self, path: Path, format_name: str) -> Origin:
        before, after = (Document(each.read(path), format_name) for each in (self.start, self.workspace))
        if before.content == after.content:
            return self._origin(path)
        after.made = self.new_parents.get(path, [])
        old = [each for each in self.earlier.resources if each.path == path]
        new = [each for each in self.owned if each.path == path]
        return updated_origin(self._origin(path), before, after, old, new)


def _describe(path: Path, error: FormatError | ConfigClobber) -> str:
    if isinstance(error, ConfigClobber):
        return str(error)
    return f"{path}{f':{error.line}' if error.line else ''}: {error}. Mend the file and try again"
