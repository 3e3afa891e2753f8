"""What is plainly an install's own, though its manifest is lost or the project is a copy."""

import re

from gatekit_installer._manifest import Manifest
from gatekit_installer._merge import claim_on
from gatekit_installer._resources import Entry, Origin, Resource
from gatekit_installer._target import Site
from gatekit_installer._workspace import Workspace


def names_in_hooks(site: Site, workspace: Workspace) -> set[str]:
    """The installs that the host's hook commands name. `site` needs no name of its own."""
    files = site.host.hook_files(site) if site.scope in site.host.scopes else []
    mark = rf" hook --host {re.escape(site.host.name)} --name (\w[\w.-]*) --scope {site.scope} "
    return {name for file in files for name in re.findall(mark, str(file.data(workspace)))}


def claim_hooks(record: Manifest, site: Site, workspace: Workspace) -> None:
    """Those that run the install's shim. Left behind, they would refuse calls for a shim that is gone."""
    known = {resource.path for resource in record.resources if resource.kind == "json_hooks_registry"}
    for file in site.host.hook_files(site):
        if file.path not in known and (hooks := file.hooks_of(site, workspace)):
            record.add([file.hooks(site.host.name, claims=tuple(map(claim_on, hooks)))])
            record.folders.append(file.path.parent)
            lists = dict.fromkeys(hook.key[:length] for hook in hooks for length in (1, 2))
            record.origins.setdefault(file.path, Origin()).inherit(Origin(created=True, parents=[*lists]))


def claim_own_files(record: Manifest, site: Site, workspace: Workspace) -> None:
    """Those beside a receipt that does not list them."""
    for name, ending in (("shim", ".sh"), ("instructions", ".md")):
        if (content := workspace.read(site.file(ending))) is not None:
            claims = (claim_on(Entry("file", (), content)),)
            record.add(
                [Resource(f"{site.host.name}.{name}", "plain_file", site.file(ending), name, claims=claims)]
            )
    record.folders += site.file(".sh").parents[:2]
