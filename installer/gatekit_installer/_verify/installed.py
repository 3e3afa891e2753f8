"""`verify`: whether an install that is already in place is whole, current and working."""

from dataclasses import dataclass, replace
from pathlib import Path

from gatekit_installer._apply import transaction
from gatekit_installer._apply.consent import RUN_BY_INSTALL, get_consent_to_run, untrusted_message
from gatekit_installer._discovery.availability import found_version, too_old
from gatekit_installer._editing.resources import Role, role_of
from gatekit_installer._errors import GateHookUnsupported
from gatekit_installer._model.host import Host, Target
from gatekit_installer._model.target import target_for
from gatekit_installer._options import Options
from gatekit_installer._planning.choices import InstallRequest
from gatekit_installer._planning.notes import untested, unverified
from gatekit_installer._planning.plan import plan_all
from gatekit_installer._planning.tool_mentions import doubtful_mentions
from gatekit_installer._records.ledger import Ledger
from gatekit_installer._records.manifest import REMOVED
from gatekit_installer._reports import LiveCheckReport
from gatekit_installer._sessions.listing import last_fired
from gatekit_installer._verify.checks import Verifier


@dataclass(frozen=True)
class _Findings:
    report: LiveCheckReport
    has_faults: bool = True
    """Whether the report has any problem other than a lack of trust."""
    is_trusted: bool = True


def verify(
    hosts: list[Host], cwd: Path, options: Options, *, telemetry: bool = False, live: bool = False
) -> list[LiveCheckReport]:
    verifier, reports = Verifier(cwd, options, host_starts_in_cwd=True, is_strict=True), []
    targets = [target_for(host, cwd, options) for host in hosts]
    if options.verify and (first := next(filter(_is_installed, targets), None)):
        get_consent_to_run(first.scope, first.root, RUN_BY_INSTALL, options)
    for host, target in zip(hosts, targets, strict=True):
        findings = _verify_installed(target, verifier, options)
        report = _verify_live(findings, target, cwd, options) if live else findings.report
        skipped = target.skipped_in(cwd) if report.live_passed is None else []  # A live run settles it.
        report = replace(report, warnings=(*report.warnings, *unverified(host), *skipped))
        if telemetry:
            has_fired = last_fired(target.install()) is not None
            silence = () if has_fired else (f"the log shows no hook from {host.display_name} yet",)
            report = replace(report, hook_fired=has_fired, problems=(*report.problems, *silence))
        reports.append(report)
    return reports


def _is_installed(target: Target) -> bool:
    return Ledger().manifest_of(target).status != REMOVED


def _verify_live(findings: _Findings, target: Target, cwd: Path, options: Options) -> LiveCheckReport:
    from gatekit_installer._hosts.drivers import DRIVERS
    from gatekit_installer._verify import live, live_causes

    report = findings.report
    if target.host.name not in DRIVERS:
        return replace(report, warnings=(*report.warnings, live_causes.no_driver(target)))
    # No host is started on a config that is known to be wrong: Qwen Code would reset one that does not parse.
    if findings.has_faults:
        warnings = (*report.warnings, live_causes.not_started(target))
        return replace(report, live_passed=False, warnings=warnings)
    return live.check(report, target, cwd, options, is_trusted=findings.is_trusted)


def _verify_installed(target: Target, verifier: Verifier, options: Options) -> _Findings:
    name, command = target.host.name, options.command
    version = found_version(target.host) if options.verify else None
    try:
        with transaction.locked_for_reading(options):
            (prepared,) = plan_all(
                [InstallRequest(target, None, grant_trust=False, version=version)], options
            )
    except GateHookUnsupported as error:
        return _Findings(LiveCheckReport(name, gate_hook_installed=False, problems=(str(error),)))
    plan = prepared.plan
    if plan.mode == "install":
        problem = f"nothing is installed for {name}. Run `{command} install {name}{target.scope_flag}`"
        return _Findings(LiveCheckReport(name, gate_hook_installed=False, problems=(problem,)))
    report = verifier.check(target, prepared)
    report = replace(report, warnings=(*report.warnings, *doubtful_mentions(target)))
    if outdated := too_old(target.host, version, has_hooks=prepared.is_gated):
        report = replace(report, gate_hook_installed=False)
    elif prepared.is_gated:
        report = replace(report, warnings=(*report.warnings, *untested(target.host, version)))
    faults = (*outdated, *plan.conflicts, *plan.drift, *report.problems)
    untrusted = [untrusted_message(target, command)] if prepared.trust_withheld else []
    advice = f"Run `{command} update{target.scope_flag}`"
    stale = [f"{path} does not match the policy. {advice}" for path in prepared.paths[:1]]
    hook_steps = [step for step in plan.steps if role_of(step.resource_id) in (Role.HOOKS, Role.SHIM)]
    if any(step.writes or step.problem for step in hook_steps):
        report = replace(report, gate_hook_installed=False)
    report = replace(report, problems=(*faults, *untrusted, *stale))
    return _Findings(report, has_faults=bool(faults or stale), is_trusted=not untrusted)
