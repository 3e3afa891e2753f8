"""Builds the whole plan for one host: its steps, its receipt and its manifest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from gatekit._facade.policy import check_rules
from gatekit_installer._editing.merge import digest
from gatekit_installer._editing.resources import Resource
from gatekit_installer._editing.snapshots import forget_snapshots, sharing_snapshots
from gatekit_installer._editing.workspace import Change, Workspace
from gatekit_installer._model.host import Site
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import Choices, InstallRequest, choose
from gatekit_installer._planning.commands import commands_run_by_hooks
from gatekit_installer._planning.conflicts import (
    check_host_can_gate,
    link_conflict,
    mode_conflict,
    name_conflict,
)
from gatekit_installer._planning.notes import notes_on
from gatekit_installer._planning.planner import Edits, install_resources, remove_resources
from gatekit_installer._planning.steps import action_for, path_of, step_for
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._records.manifest import ACTIVE, PARTIAL, REMOVED, Manifest
from gatekit_installer._records.receipt import receipt_content
from gatekit_installer._reports import Mode, Plan, Step

_READS = 3


@dataclass(frozen=True)
class PreparedPlan:
    """A `Plan`, with all that it takes to apply it."""

    site: Site
    plan: Plan
    edits: Edits
    changes: list[Change]
    manifest: Manifest
    interim: Manifest
    """The manifest while the changes are written. It owns old and new entries: a crash may leave either."""
    needs_consent: bool = False
    known_notes: frozenset[str] = frozenset()
    """The notes on commands that an earlier install or update has shown already."""

    @property
    def trust_withheld(self) -> bool:
        return bool(self.edits.untrusted_in)

    @property
    def paths(self) -> list[Path]:
        """The files that it writes."""
        return list(dict.fromkeys(self.plan.path_of(step) for step in self.plan.steps if step.writes))

    @property
    def is_gated(self) -> bool:
        return not Choices.of(self.manifest).prompt_only


@sharing_snapshots()
def plan_all(requests: list[InstallRequest], options: Options) -> list[PreparedPlan]:
    """Plan each request on top of those before it."""
    return _on_settled_files(lambda ledger: [plan_install(ledger, request, options) for request in requests])


@sharing_snapshots()
def plan_removals(sites: list[Site]) -> list[PreparedPlan]:
    """Plan each uninstall on top of those before it."""
    return _on_settled_files(lambda ledger: [plan_removal(ledger, site) for site in sites])


@sharing_snapshots()
def plan_install(ledger: Ledger, request: InstallRequest, options: Options) -> PreparedPlan:
    """Plan an install or update. The changes are made in the ledger's workspace, and not on disk."""
    target, workspace = request.target, ledger.workspace
    check_rules(target.policy, target.source, str(target.source_file))
    earlier, moved_from = ledger.manifest_of(target), ledger.moved_from(target)
    choices = choose(earlier, request, options, workspace)
    if not choices.prompt_only:
        check_host_can_gate(target, workspace)
    start, others = workspace.copy(), ledger.other_installs(target)
    edits = install_resources(workspace, request, choices, earlier, others)
    manifest = replace(edits.manifest, status=ACTIVE, policy=str(target.source_file), options=choices.names())
    content = receipt_content(target, manifest, workspace.read(target.file(".json")))
    receipt = _write_receipt(workspace, target, content)
    steps = [*name_conflict(target, options), *edits.steps, receipt]
    steps += link_conflict(target, steps, [*earlier.resources, *manifest.resources])

    mode = request.mode or ("install" if earlier.status == REMOVED else "update")
    # Outside project scope the receipt lists no resources, so only the manifests can show a change.
    is_comparable = target.scope != "project" and earlier.revision > 0 and not moved_from
    is_changed = receipt.action == "update" or (is_comparable and _claims(earlier) != _claims(manifest))
    # A plan with a conflict is incomplete, so it says nothing about what would change.
    if earlier.status == REMOVED or all(step.action != "conflict" for step in steps):
        steps += mode_conflict(target, mode, earlier, is_changed=is_changed)

    written = {path_of(target, step) for step in steps if step.writes}
    revision = earlier.revision + 1 if written or not earlier.revision else earlier.revision
    consented = {*earlier.consented, *written}
    if not consented and (options.verify or options.consent):
        consented = {target.file(".json")}  # Nothing is written, yet the user has agreed to this folder.
    commands = {digest("member", note): note for note in commands_run_by_hooks(target.policy)}
    manifest = replace(manifest, revision=revision, consented=(*sorted(consented),), announced=(*commands,))
    plan = _plan(target, mode, revision, steps, notes_on(target, choices, others, request.version))
    changes = _save(ledger, start, manifest, moved_from)
    needs_consent = not written <= {*earlier.consented}
    known = frozenset(note for key, note in commands.items() if key in earlier.announced)
    interim = _interim(earlier, manifest)
    return PreparedPlan(target, plan, edits, changes, manifest, interim, needs_consent, known)


def plan_removal(ledger: Ledger, site: Site) -> PreparedPlan:
    """Plan an uninstall. If the user's edits are left in place, the manifest goes on owning them."""
    workspace, start = ledger.workspace, ledger.workspace.copy()
    earlier, moved_from = ledger.manifest_of(site), ledger.moved_from(site)
    others = ledger.other_installs(site)
    edits = remove_resources(workspace, site, earlier, others)
    steps, left = list(edits.steps), replace(edits.manifest, status=PARTIAL)
    # In user scope, a host with several config folders has one shim and one receipt for them all.
    is_shared = any(each.path == site.file(".sh") for other in others for each in other.resources)
    if not left.has_hooks and not is_shared and workspace.read(site.file(".json")) is not None:
        steps.append(_write_receipt(workspace, site, None))
    steps += link_conflict(site, steps, [*earlier.resources])
    manifest = left if left.resources else left.as_removed()
    plan = _plan(site, "remove", earlier.revision, steps, [])
    changes = _save(ledger, start, manifest, moved_from)
    return PreparedPlan(site, plan, edits, changes, manifest, _interim(earlier, left))


def _on_settled_files(plan: Callable[[Ledger], list[PreparedPlan]]) -> list[PreparedPlan]:
    """Plan, and do so again if a conflict may come from a file that its host was halfway through saving."""
    for _ in range(_READS):
        plans = plan(Ledger(workspace := Workspace()))
        if not any(each.plan.conflicts for each in plans) or not workspace.is_outdated():
            break
        forget_snapshots()
    return plans


def _write_receipt(workspace: Workspace, site: Site, content: bytes | None) -> Step:
    path = site.file(".json")
    receipt = Resource(f"{site.host.name}.receipt", "plain_file", path, "record of this install")
    before = workspace.read(path)
    workspace.write(path, content)
    action = action_for(before, content, is_wanted=content is not None)
    return step_for(site, receipt, before, content, action)


def _claims(manifest: Manifest) -> set[object]:
    resources = [each for each in manifest.resources if not each.is_trust]
    return {(each.path, claim.key, claim.digest) for each in resources for claim in each.claims}


def _plan(site: Site, mode: Mode, revision: int, steps: list[Step], notes: list[str]) -> Plan:
    return Plan(site.host.name, mode, site.install_id, site.scope, site.root, revision, (*steps,), (*notes,))


def _save(ledger: Ledger, start: Workspace, manifest: Manifest, moved_from: Manifest | None) -> list[Change]:
    """Save `manifest` for later plans, and return the other changes. The transaction writes it itself."""
    if moved_from:
        ledger.save(moved_from.as_removed())
    changes = ledger.workspace.changes_since(start)
    ledger.save(manifest)
    return changes


def _interim(earlier: Manifest, final: Manifest) -> Manifest:
    origins, folders = {**earlier.origins, **final.origins}, tuple(sorted({*earlier.folders, *final.folders}))
    return replace(final, status=PARTIAL, origins=origins, folders=folders).with_resources(earlier.resources)
