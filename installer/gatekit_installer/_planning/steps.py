"""Describes a change to a file as a `Step`, with a diff for a person to read."""

import json
import os
from pathlib import Path

from gatekit_installer._editing.merge import Document
from gatekit_installer._editing.resources import Resource
from gatekit_installer._model.host import Site
from gatekit_installer._planning.diffs import data_diff, text_diff
from gatekit_installer._reports import Action, Step
from gatekit_installer._system.folders import real_path


def step_for(
    site: Site,
    resource: Resource,
    before: bytes | None,
    after: bytes | None,
    action: Action,
    problem: str = "",
) -> Step:
    path, root = real_path(resource.path), real_path(site.root)
    name, outside = os.path.relpath(path, root), None if path.is_relative_to(root) else path
    return Step(
        resource_id=resource.id,
        resource_kind=resource.kind,
        relative_path=name,
        absolute_path=outside,
        ownership="shared" if resource.is_shared else "exclusive",
        action=action,
        label=resource.label,
        content=after,
        managed_content=_managed_content(resource) if resource.is_shared else None,
        file_mode=resource.mode,
        diff=_diff(str(outside or name), resource, before, after),
        problem=problem,
    )


def action_for(before: bytes | None, after: bytes | None, *, is_wanted: bool) -> Action:
    if before == after:
        return "keep"
    return "create" if before is None else "update" if is_wanted else "remove"


def path_of(site: Site, step: Step) -> Path:
    return step.absolute_path or site.root / step.relative_path


def _managed_content(resource: Resource) -> str:
    if resource.kind == "text_block":
        return "\n".join(entry.value for entry in resource.entries)
    entries = [{"key": entry.key, "value": entry.value} for entry in resource.entries]
    return json.dumps(entries, ensure_ascii=False)


def _diff(name: str, resource: Resource, before: bytes | None, after: bytes | None) -> str:
    if before == after:
        return ""
    if resource.personal and resource.format:
        return data_diff(name, Document(before, resource.format), Document(after, resource.format))
    return text_diff(name, before, after)
