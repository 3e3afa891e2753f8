"""Finds what stands in the way of an install as a whole. The planner finds the conflicts in each file."""

from dataclasses import replace
from pathlib import Path

from gatekit_installer._editing.resources import Resource
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import GateHookUnsupported
from gatekit_installer._model.host import Site, Target
from gatekit_installer._options import Options
from gatekit_installer._planning.coverage import never_opened
from gatekit_installer._planning.steps import path_of, step_for
from gatekit_installer._records.manifest import ACTIVE, REMOVED, Manifest
from gatekit_installer._reports import Mode, Step
from gatekit_installer._system.folders import real_path
from gatekit_installer._system.git import committed_link_out


def check_host_can_gate(target: Target, workspace: Workspace) -> None:
    host = target.host
    problems = host.obstacles(target, workspace) + never_opened(target.policy, host.codec)
    for file in host.hook_files(target) if host.schema_key else ():
        version = file.data(workspace).get(str(host.schema_key))
        if version is not None and str(version) not in host.known_schema_versions:
            problems.append(f"{file.path} has {host.schema_key} {version}, which this gatekit does not know")
    user_scope = replace(target, scope="user", root=host.config_home())
    users = {workspace.real(file.path) for file in host.hook_files(user_scope)}
    problems += [
        f"{file.path} is a link to your user config, whose hooks run in every project"
        for file in host.hook_files(target)
        if target.scope != "user" and host.dialect.has_project_hooks and workspace.real(file.path) in users
    ]
    if problems:
        raise GateHookUnsupported(
            f"{host.display_name} cannot enforce this policy: {'; '.join(problems)}. Mend that and retry"
        )


def name_conflict(target: Target, options: Options) -> list[Step]:
    """Refuse to replace another policy of the same name, unless --policy asks for that."""
    installed = target.install()
    if options.policy or not installed.follow_receipt():
        return []
    other = Path(installed.policy_file)
    if not other.exists() or other in (target.policy_file, target.file(".toml")):
        return []
    return _refusal(
        target,
        f'"{target.name}" is installed here from {other}, and this is {target.source_file}. '
        "Give one of them a `name` of its own, or pass --policy to `update` to switch",
    )


def link_conflict(site: Site, steps: list[Step], resources: list[Resource]) -> list[Step]:
    """Refuse to write through a committed link that leaves the project."""
    written = {path_of(site, step) for step in steps if step.writes and site.scope != "user"}
    paths = [
        path
        for path in (site.file(".json"), *(each.path for each in resources))
        if real_path(path) in written
    ]
    links = dict.fromkeys(filter(None, (committed_link_out(site.root, path) for path in paths)))
    problem = "is a link that came with the repository, and leads out of it. Remove it and try again"
    return [step for link in links for step in _refusal(site, f"{link} {problem}")]


def mode_conflict(target: Target, mode: Mode, earlier: Manifest, *, is_changed: bool) -> list[Step]:
    """Refuse an `update` with nothing installed, and an `install` that would change an install."""
    name, which, command = target.host.name, f"{target.host.name}{target.scope_flag}", target.command
    if mode == "update" and earlier.status == REMOVED:
        return _refusal(target, f"nothing is installed for {name} yet. Run `{command} install {which}`")
    if mode == "install" and earlier.status == ACTIVE and is_changed:
        return _refusal(target, f"this would change the install for {name}. Run `{command} update {which}`")
    return []


def _refusal(site: Site, problem: str) -> list[Step]:
    whole = Resource(f"{site.host.name}.install", "plain_file", site.file(".json"), "the install as a whole")
    return [step_for(site, whole, None, None, "conflict", problem)]
