"""Available, plan, consent, trust, write, verify: in that order, and all or nothing."""

import contextlib
from dataclasses import replace
from pathlib import Path

from gatekit_installer import _journal, _runtime
from gatekit_installer._availability import checked_version, is_older
from gatekit_installer._consent import get_consent, get_trust
from gatekit_installer._errors import ConfigClobber, InstallConflict, VerificationFailed
from gatekit_installer._hosts import Host
from gatekit_installer._ledger import Ledger
from gatekit_installer._manifest import REMOVED
from gatekit_installer._options import Options
from gatekit_installer._planning import Planned, Request, plan_install, plan_removal
from gatekit_installer._reports import InstallReport, LiveCheckReport, Mode, UninstallReport
from gatekit_installer._sessions import last_fired
from gatekit_installer._target import Site, Target, target_for
from gatekit_installer._verify import Verifier
from gatekit_installer._workspace import Workspace


def preview(hosts: list[Host], cwd: Path, options: Options, mode: Mode | None) -> list[Planned]:
    return _plan_all([Request(target_for(host, cwd, options), mode) for host in hosts], options)


def preview_removal(sites: list[Site]) -> list[Planned]:
    ledger = Ledger(Workspace())
    return [plan_removal(ledger, site) for site in sites]


def install(hosts: list[Host], cwd: Path, options: Options, mode: Mode | None) -> list[InstallReport]:
    targets = [target_for(host, cwd, options) for host in hosts]
    _journal.recover(options)
    requests = [
        Request(each, mode, options.trust, prompt_only=_is_too_old(each.host, options)) for each in targets
    ]
    # The questions come before the lock, so that nobody waits on a person.
    _stop_on_conflict(agreed := _plan_all(requests, options))
    get_consent(agreed, options, always=mode is None)
    requests = [
        get_trust(request, planned, options) for request, planned in zip(requests, agreed, strict=True)
    ]
    with _journal.locked(options):
        _stop_on_conflict(plans := _plan_all(requests, options))
        checks = _apply(targets, plans, options)
    return [_report(each, check, cwd, options) for each, check in zip(plans, checks, strict=True)]


def uninstall(sites: list[Site], options: Options) -> list[UninstallReport]:
    if not sites:
        return []
    with _journal.locked(options):
        ledger, installs = Ledger(Workspace()), [site.install() for site in sites]
        for site, each in zip(sites, installs, strict=True):
            each.policy_file = ledger.record_of(site).policy
            each.follow_receipt()
        _stop_on_conflict(plans := preview_removal(sites))
        with _journal.applying(plans):
            pass
        for each, planned in zip(installs, plans, strict=True):
            if planned.manifest.status == REMOVED:
                _runtime.forget(each, is_last=not Ledger(Workspace()).manifests())
    return [
        UninstallReport(
            planned.plan.agent_name,
            planned.plan,
            tuple(path for path in planned.paths if not path.exists()),
            tuple(path for path in planned.paths if path.exists()),
        )
        for planned in plans
    ]


def verify(
    hosts: list[Host], cwd: Path, options: Options, *, telemetry: bool = False
) -> list[LiveCheckReport]:
    _journal.recover(options)
    verifier, reports = Verifier(options), []
    for host in hosts:
        target = target_for(host, cwd, options)
        (planned,) = _plan_all([Request(target, None, grant_trust=False)], options)
        if planned.plan.mode == "install":
            problem = f"nothing is installed for {host.name}. Run `{options.command} install {host.name}`"
            reports.append(LiveCheckReport(host.name, False, problems=(problem,)))
            continue
        report = verifier.check(target, planned) if options.verify else LiveCheckReport(host.name, None)
        problems = [*planned.plan.conflicts, *planned.plan.drift, *report.problems]
        problems += [_untrusted(target, options.command)] if planned.trust_withheld else []
        if stale := [step for step in planned.plan.steps if step.diff]:
            problems.append(
                f"{stale[0].relative_path} does not match the policy. Run `{options.command} update`"
            )
        if planned.plan.drift or any(step.resource_kind == "json_hooks_registry" for step in stale):
            report = replace(report, gate_hook_installed=False)
        fired = last_fired(target.install()) is not None if telemetry else None
        problems += [f"the log shows no hook from {host.display_name} yet"] if fired is False else []
        reports.append(replace(report, hook_fired=fired, problems=tuple(problems)))
    return reports


def _plan_all(requests: list[Request], options: Options) -> list[Planned]:
    ledger = Ledger(Workspace())
    return [plan_install(ledger, request, options) for request in requests]


def _is_too_old(host: Host, options: Options) -> bool | None:
    return is_older(checked_version(host), host.min_gate_version) if options.verify else None


def _stop_on_conflict(plans: list[Planned]) -> None:
    steps = [step for planned in plans for step in planned.plan.steps if step.action == "conflict"]
    if steps:
        is_about_mode = all(step.resource_id.endswith(".install") for step in steps)
        raise (InstallConflict if is_about_mode else ConfigClobber)(
            "\n".join(dict.fromkeys(s.problem for s in steps))
        )


def _apply(targets: list[Target], plans: list[Planned], options: Options) -> list[LiveCheckReport]:
    verifier, checks = Verifier(options), []
    with contextlib.ExitStack() as stack:
        stack.callback(_forget_absent, targets)
        stack.enter_context(_journal.applying(plans))
        for target, planned in zip(targets, plans, strict=True):
            is_gated = "prompt-only" not in planned.manifest.options
            if is_gated:
                _runtime.prepare(target.running_install())
            if options.verify:
                checks.append(verifier.check(target, planned))
            else:
                doubts = tuple(target.host.doubts(target, Workspace()))
                checks.append(LiveCheckReport(target.host.name, None if is_gated else False, warnings=doubts))
        if problems := [problem for check in checks for problem in check.problems]:
            raise VerificationFailed("\n".join([*dict.fromkeys(problems), "Nothing was changed."]))
    return checks


def _forget_absent(targets: list[Target]) -> None:
    """After a rollback, leave nothing of an install that never was."""
    for target in targets:
        if not target.file(".json").exists():
            _runtime.forget(target.running_install(), is_last=not Ledger(Workspace()).manifests())


def _report(planned: Planned, check: LiveCheckReport, cwd: Path, options: Options) -> InstallReport:
    site = planned.site
    warnings = [*planned.plan.notes, *check.warnings, *site.skipped_in(cwd)]
    if planned.trust_granted:
        what = ", ".join(
            step.label for step in planned.plan.steps if ".trust." in step.resource_id and step.diff
        )
        warnings.append(f"recorded in {site.host.display_name}'s config: {what} ({site.root})")
    if planned.trust_withheld:
        warnings.append(_untrusted(site, options.command))
    for warning in warnings:
        options.warn(f"{site.host.name}: {warning}")
    return InstallReport(site.host.name, planned.plan, tuple(planned.paths), check, tuple(warnings))


def _untrusted(site: Site, command: str) -> str:
    return (
        f"{site.host.display_name} does not trust this yet, and may skip the gates in silence. "
        f"Run `{command} install {site.host.name} --trust`"
    )
