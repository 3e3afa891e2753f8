"""A whole plan for one host: its resources in a safe order, its receipt and its manifest."""

import copy
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit_installer._errors import GateHookUnsupported
from gatekit_installer._ledger import Ledger
from gatekit_installer._manifest import ACTIVE, PARTIAL, REMOVED, Manifest
from gatekit_installer._options import Options
from gatekit_installer._planner import Permits, Planner
from gatekit_installer._reach import limits, never_opened
from gatekit_installer._receipt import dump_receipt, receipt_for, says_the_same
from gatekit_installer._reports import Action, Mode, Plan
from gatekit_installer._resources import Resource
from gatekit_installer._target import Site, Target
from gatekit_installer._wanted import Choices, wanted_resources, widened_permissions
from gatekit_installer._workspace import Change, Workspace


@dataclass(frozen=True)
class Request:
    target: Target
    mode: Mode | None
    """None: install or update, whichever applies."""
    grant_trust: bool = True
    trust_refused: bool = False
    prompt_only: bool | None = None
    """None where the host's version was not checked."""


@dataclass(frozen=True)
class Planned:
    site: Site
    plan: Plan
    changes: list[Change]
    manifest: Manifest
    interim: Manifest
    """Owns both the old entries and the new, for as long as a crash could leave either."""
    needs_consent: bool = False
    trust_granted: bool = False
    trust_withheld: bool = False

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(self.plan.path_of(step) for step in self.plan.steps if step.diff))


def plan_install(ledger: Ledger, request: Request, options: Options) -> Planned:
    target, workspace = request.target, ledger.workspace
    start, record = workspace.copy(), ledger.record_of(target)
    earlier, moved = copy.deepcopy(record), ledger.before_move(target)
    choices = _remember_choices(record, request, options, workspace)
    if not choices.prompt_only:
        _check_host_can_gate(target, workspace)
    planner = Planner(ledger, target, record, Permits(request.grant_trust, "allow-tracked" in record.options))
    for resource in wanted_resources(target, choices, workspace):
        planner.settle(resource)
    _finish(planner, target)
    is_changed = _write_receipt(planner, target)

    mode = request.mode or ("install" if earlier.status == REMOVED else "update")
    is_changed = is_changed or _claims(earlier, target) != _claims(record, target)
    _check_mode(planner, mode, earlier.status, is_changed, options.command)
    written = {planner.path_of(step) for step in planner.steps if step.diff}
    record.status, record.policy = ACTIVE, str(target.source_file)
    record.consented = sorted({*record.consented, *written})
    record.revision += bool(written) or not record.revision
    if moved:
        ledger.save(replace(moved, status=REMOVED, resources=[], origins={}, folders=[], consented=[]))
    planned = _planned(planner, mode, earlier, start, _notes(target, choices))
    return replace(planned, needs_consent=not written <= {*earlier.consented})


def plan_removal(ledger: Ledger, site: Site) -> Planned:
    start, record = ledger.workspace.copy(), ledger.record_of(site)
    earlier, moved = copy.deepcopy(record), ledger.before_move(site)
    planner = Planner(ledger, site, record, Permits(trust=False, tracked=True))
    _finish(planner, site)
    if not any(resource.kind == "json_hooks_registry" for resource in record.resources):
        _put_receipt(planner, None)
    record.status = PARTIAL if record.resources else REMOVED
    if record.status == REMOVED:
        record.options, record.consented = [], []
    if moved:
        ledger.save(replace(moved, status=REMOVED, resources=[], origins={}, folders=[], consented=[]))
    return _planned(planner, "remove", earlier, start, [])


def _finish(planner: Planner, site: Site) -> None:
    """Entries go before the files that they point at, and trust follows the hooks as they now stand."""
    for resource in planner.leftovers():
        if resource.kind != "plain_file" and not resource.is_trust:
            planner.settle(resource)
    for resource in site.host.trust(site, planner.workspace) if isinstance(site, Target) else ():
        planner.settle(resource)
    for resource in reversed(planner.leftovers()):
        has_hooks = any(each.kind == "json_hooks_registry" for each in planner.record.resources)
        if (
            has_hooks
            and not isinstance(site, Target)
            and resource.path in (site.file(".sh"), site.file(".toml"))
        ):
            planner.keep(resource)  # A hook that the user edited is staying, and still runs it.
        else:
            planner.settle(resource)
    planner.finish()


def _remember_choices(record: Manifest, request: Request, options: Options, workspace: Workspace) -> Choices:
    target, earlier = request.target, record.options
    is_refused = request.trust_refused or target.host.distrusts(target, workspace)
    chosen = {
        "allow-tracked": options.allow_tracked or "allow-tracked" in earlier,
        "allow-agents-md-append": options.allow_agents_md_append or "allow-agents-md-append" in earlier,
        "prompt-only": "prompt-only" in earlier if request.prompt_only is None else request.prompt_only,
        "fallback": is_refused and not request.grant_trust and bool(target.host.fallback_servers_place()),
    }
    record.options = sorted(option for option, is_chosen in chosen.items() if is_chosen)
    return Choices(chosen["allow-agents-md-append"], chosen["prompt-only"], chosen["fallback"])


def _check_host_can_gate(target: Target, workspace: Workspace) -> None:
    host = target.host
    problems = host.obstacles(target, workspace) + never_opened(target.policy, host.codec)
    for file in host.hook_files(target) if host.schema_key else ():
        version = file.data(workspace).get(str(host.schema_key))
        if version is not None and str(version) not in host.known_schema_versions:
            problems.append(f"{file.path} has {host.schema_key} {version}, which this gatekit does not know")
    if problems:
        raise GateHookUnsupported(f"{host.display_name} cannot enforce this policy: {'; '.join(problems)}")


def _write_receipt(planner: Planner, target: Target) -> bool:
    """Returns whether it differs from one that is there."""
    receipt, stored = receipt_for(target, planner.record), planner.workspace.read(target.file(".json"))
    is_same = stored is not None and says_the_same(stored, receipt)
    _put_receipt(planner, stored if is_same else dump_receipt(receipt))
    return stored is not None and not is_same


def _put_receipt(planner: Planner, content: bytes | None) -> None:
    site = planner.site
    resource = Resource(
        f"{site.host.name}.receipt", "plain_file", site.file(".json"), "record of this install"
    )
    before = planner.workspace.read(resource.path)
    if before is not None or content is not None:
        planner.workspace.write(resource.path, content)
        action: Action = "remove" if content is None else "create" if before is None else "update"
        planner.add_step(resource, before, content, "keep" if before == content else action)


def _claims(manifest: Manifest, target: Target) -> set[object]:
    """What tells a changed install from the same one, where no receipt lists its resources."""
    resources = [] if target.scope == "project" else manifest.resources
    return {
        (each.path, claim.key, claim.digest)
        for each in resources
        if not each.is_trust
        for claim in each.claims
    }


def _check_mode(planner: Planner, mode: Mode, status: str, is_changed: bool, command: str) -> None:
    site, problem = planner.site, ""
    if mode == "update" and status == REMOVED:
        problem = f"nothing is installed for {site.host.name} in {site.scope} scope. Run `{command} install`"
    elif (
        mode == "install"
        and status == ACTIVE
        and is_changed
        and not any(step.problem for step in planner.steps)
    ):
        problem = f"this would change what is installed for {site.host.name}. Run `{command} update`"
    if problem:
        whole = Resource(
            f"{site.host.name}.install", "plain_file", site.file(".json"), "the install as a whole"
        )
        planner.add_step(whole, None, None, "conflict", problem)


def _notes(target: Target, choices: Choices) -> list[str]:
    host = target.host
    notes = widened_permissions(target, choices) + limits(target.policy, host.codec)
    if choices.prompt_only:
        notes.append(
            f"prompt-layer-only: {host.display_name} before {host.min_gate_version} cannot gate every tool, "
            f"so the gates are described to the model and NOT enforced. Upgrade it: {host.install_hint}"
        )
    if choices.fallback:
        notes.append(
            "the project is not trusted, so its MCP servers go into your user config, for every project"
        )
    if target.policy_file != target.source_file:
        notes.append(
            f"hooks use a copy of this policy from outside the project: `{target.command} update` renews it"
        )
    return notes


def _planned(planner: Planner, mode: Mode, earlier: Manifest, start: Workspace, notes: list[str]) -> Planned:
    site, record = planner.site, planner.record
    changes = planner.workspace.changes_since(start)
    planner.ledger.save(record)
    interim = replace(copy.deepcopy(record), status=PARTIAL, origins=earlier.origins | record.origins)
    interim.add(earlier.resources)
    plan = Plan(
        site.host.name,
        mode,
        site.install_id,
        site.scope,
        site.root,
        record.revision,
        tuple(planner.steps),
        tuple(notes),
    )
    return Planned(site, plan, changes, record, interim, False, planner.trust_granted, planner.trust_withheld)
