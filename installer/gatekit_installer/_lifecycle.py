"""Installs and uninstalls, all or nothing: find the host, plan, get consent and trust, write, verify."""

import contextlib
import fnmatch
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from gatekit_installer._apply import evaluator_cache, transaction
from gatekit_installer._apply.consent import get_agreement, untrusted_message
from gatekit_installer._apply.consent_screen import changes_screen
from gatekit_installer._discovery.availability import (
    checked_version,
    find_program,
    found_version,
    package_version,
)
from gatekit_installer._discovery.locate import is_uninstalled_by_colleague
from gatekit_installer._editing.resources import Role, role_of
from gatekit_installer._editing.snapshots import sharing_snapshots
from gatekit_installer._editing.workspace import Workspace
from gatekit_installer._errors import ConfigClobber, InstallConflict, VerificationFailed
from gatekit_installer._model.host import Host, Site, Target
from gatekit_installer._model.target import target_for
from gatekit_installer._model.versions import is_older
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import InstallRequest
from gatekit_installer._planning.dropped_hosts import dropped_message
from gatekit_installer._planning.plan import PreparedPlan, plan_all, plan_removals
from gatekit_installer._records.hook_commands import knows_launcher
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._records.manifest import REMOVED
from gatekit_installer._reports import InstallReport, LiveCheckReport, Mode, UninstallReport
from gatekit_installer._system.git import ignored
from gatekit_installer._verify.checks import Verifier


def preview(hosts: list[Host], cwd: Path, options: Options, mode: Mode | None) -> list[PreparedPlan]:
    """Plan an install without writing, as if the trust that it would ask for were granted."""
    _warn_if_interrupted(options)
    requests = [InstallRequest(target_for(host, cwd, options), mode) for host in hosts]
    return plan_all([_with_version(each, options, found_version) for each in requests], options)


def preview_removal(sites: list[Site], options: Options) -> list[PreparedPlan]:
    _warn_if_interrupted(options)
    return plan_removals(sites)


@sharing_snapshots()
def install(hosts: list[Host], cwd: Path, options: Options, mode: Mode | None) -> list[InstallReport]:
    """Install or update. With no `mode`, a host is about to start in `cwd`, and any change needs consent."""
    targets = [target_for(host, cwd, options) for host in hosts]
    requests = [
        _with_version(InstallRequest(each, mode, grant_trust=options.trust), options, checked_version)
        for each in targets
    ]

    def plan(wanted: list[InstallRequest]) -> list[PreparedPlan]:
        with transaction.locked_for_reading(options):
            return _stop_on_conflict(plan_all(wanted, options))

    # Outside the lock, so that no other installer waits on a person or a server.
    agreement = get_agreement(requests, plan(requests), plan, options, always=mode is None)
    requests = agreement.requests
    verifier = Verifier(cwd, options, host_starts_in_cwd=mode is None)
    # Check servers first: a running host loads new hooks at once, and cannot open a gate without its server.
    if problems := [problem for target in targets for problem in verifier.check_servers(target).problems]:
        raise VerificationFailed("\n".join([*dict.fromkeys(problems), "Nothing was changed."]))

    with transaction.locked(options):
        try:
            plans, checks = transaction.apply(
                lambda: _stop_on_conflict(plan_all(requests, options)),
                lambda plans: _start_and_check(targets, plans, verifier),
                options,
            )
        finally:
            _forget_absent(targets)
    reports = [_report(*each, cwd, options) for each in zip(requests, plans, checks, strict=True)]
    for report, prepared in zip(reports, plans, strict=True):
        shown = agreement.notes_shown | prepared.known_notes
        for warning in (each for each in report.warnings if each not in shown):
            options.warn(f"{report.backend}: {warning}")
    return reports


@sharing_snapshots()
def uninstall(sites: list[Site], options: Options) -> list[UninstallReport]:
    if not sites:
        return []
    with transaction.locked(options):
        ledger, installs = Ledger(), [site.install() for site in sites]
        for site, each in zip(sites, installs, strict=True):
            each.policy_file = ledger.manifest_of(site).policy
            each.follow_receipt()
            _warn_of_what_stays(site, options)
            _remove_bytecode(site)
        plans, _ = transaction.apply(lambda: _stop_on_conflict(plan_removals(sites)), lambda _: None, options)
        for each, prepared in zip(installs, plans, strict=True):
            if prepared.manifest.status == REMOVED and not prepared.site.file(".json").exists():
                evaluator_cache.forget(each)
    reports = []
    for prepared in plans:
        removed = tuple(path for path in prepared.paths if not path.exists())
        restored = tuple(path for path in prepared.paths if path.exists())
        reports.append(UninstallReport(prepared.plan.agent_name, prepared.plan, removed, restored))
    return reports


def offer_removal(dropped: list[Site], options: Options) -> list[UninstallReport]:
    """Uninstall from hosts that the policy no longer lists, if a person says so. No flag says it for them."""
    if dropped and options.ask and not options.consent:
        lines = ["The policy's `hosts` leaves these out, and they are still gated."]
        lines += changes_screen(plan_removals(dropped))
        if options.ask("\n".join([*lines, "Remove their gates?"])):
            return uninstall(dropped, options)
    for site in dropped:
        options.warn(dropped_message(site, options.command))
    return []


def _remove_bytecode(site: Site) -> None:
    """Delete what Python has cached beside a vendor's scripts, which would keep their folders from going."""
    if (folder := site.file("")).resolve() != site.root.resolve() / os.path.relpath(folder, site.root):
        return  # A link, which may have come with the repository.
    for parent, _, names in os.walk(folder, topdown=False):
        if Path(parent).name == "__pycache__":
            with contextlib.suppress(OSError):
                for name in fnmatch.filter(names, "*.pyc"):
                    Path(parent, name).unlink()
                os.rmdir(parent)


def _warn_of_what_stays(site: Site, options: Options) -> None:
    name = site.host.display_name
    if site.install().is_taken_away() and not is_uninstalled_by_colleague(site.install()):
        options.warn(f"if git brings back the files for {name}, they gate again. Uninstall there too")
    commands = [each for file in site.host.hook_files(site) for each in file.commands_of(site, Workspace())]
    if not all(map(knows_launcher, commands)):
        options.warn(f"these hooks are from an earlier gatekit. Restart {name} if it is running")


def _with_version(
    request: InstallRequest, options: Options, version_of: Callable[[Host], str | None]
) -> InstallRequest:
    """Add the host's version. Without verification the host is not run, so only npm can tell that."""
    host = request.target.host
    if options.verify and (version := version_of(host)):
        return replace(request, version=version, prompt_only=is_older(version, host.min_gate_version))
    return replace(request, version=package_version(host))


def _unknown_version(request: InstallRequest, command: str) -> list[str]:
    """Warn if the hooks depend on a version that could not be found out."""
    host = request.target.host
    warning = (
        f"its version is not known, and one before {host.min_on_failure_version} may skip these hooks. "
        f"Run `{command} verify {host.name}{request.target.scope_flag}`"
    )
    return [warning] if host.min_on_failure_version and not request.version and find_program(host) else []


def _warn_if_interrupted(options: Options) -> None:
    if transaction.is_interrupted():
        options.warn(
            f"another command is unfinished, so this plan may be off. Run `{options.command} status`"
        )


def _stop_on_conflict(plans: list[PreparedPlan]) -> list[PreparedPlan]:
    if steps := [step for prepared in plans for step in prepared.plan.steps if step.action == "conflict"]:
        is_about_install = all(role_of(step.resource_id) is Role.WHOLE_INSTALL for step in steps)
        error = InstallConflict if is_about_install else ConfigClobber
        raise error("\n".join(dict.fromkeys(step.problem for step in steps)))
    return plans


def _start_and_check(
    targets: list[Target], plans: list[PreparedPlan], verifier: Verifier
) -> list[LiveCheckReport]:
    checks = []
    for target, prepared in zip(targets, plans, strict=True):
        if prepared.is_gated:
            evaluator_cache.prepare(target.running_install())
        checks.append(verifier.check(target, prepared))
    if problems := [problem for check in checks for problem in check.problems]:
        raise VerificationFailed("\n".join(dict.fromkeys(problems)))
    return checks


def _forget_absent(targets: list[Target]) -> None:
    """Clear the evaluator's cache for the installs that a rollback has undone."""
    for target in targets:
        if not target.file(".json").exists():
            evaluator_cache.forget(target.running_install())


def _report(
    request: InstallRequest, prepared: PreparedPlan, check: LiveCheckReport, cwd: Path, options: Options
) -> InstallReport:
    site, name = prepared.site, prepared.site.host.display_name
    warnings = [*prepared.plan.notes, *check.warnings, *site.skipped_in(cwd)]
    warnings += _unknown_version(request, options.command)
    resources = prepared.manifest.resources
    shared = [os.path.relpath(each.path, site.root) for each in resources if not each.personal]
    if site.scope == "project" and (names := ignored(site.root, [*dict.fromkeys(shared)])):
        warnings.append(f"git ignores {', '.join(names)}, so a clone would lack part of the gates")
    if (granted := prepared.edits.trust_granted) and options.trust:  # Otherwise the user has just been asked.
        warnings.append(f"recorded in {name}'s config: {', '.join(granted)} ({site.root})")
    elif options.trust and site.host.shows_trust:
        warnings.append(f"trust is granted without asking, though {name} needed none this time")
    if prepared.trust_withheld:
        warnings.append(untrusted_message(site, options.command))
    return InstallReport(site.host.name, prepared.plan, tuple(prepared.paths), check, tuple(warnings))
