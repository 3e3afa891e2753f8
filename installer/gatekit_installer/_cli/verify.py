"""The `verify` command."""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._reports import LiveCheckReport

_live = click.option(
    "--live",
    is_flag=True,
    help="Also run the real host against a scripted model, and see a harmless call refused. Costs nothing.",
)


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, _live, *flags.WHERE, flags.yes_to_run, flags.as_json)
def verify(names: list[str], options: Options, live: bool, as_json: bool) -> None:
    """Check that the servers have the policy's tools, and that the installed hook runs."""
    from gatekit._facade.hook import unwind_on_signals
    from gatekit_installer._discovery import selection
    from gatekit_installer._verify import installed

    unwind_on_signals()
    options = selection.with_installed_policy(current_folder(), options)
    hosts = selection.hosts_for(names, current_folder(), options)
    if live and not names:
        hosts = selection.without_absent_hosts(hosts, current_folder(), options)
    reports = installed.verify(hosts, current_folder(), replace(options, verify=True), live=live)
    if as_json:
        print_json(reports)
    for report in reports:
        if report.ok and not (as_json or options.quiet):
            _print_success(report, live=live)
        for warning in report.warnings:
            options.warn(f"{report.backend}: {warning}")
        for problem in report.problems:
            say(f"error: {report.backend}: {problem}", err=True)
    # A host that cannot be driven fails the check if it was asked for, or if no other was checked.
    unchecked = [report.live_passed is None for report in reports]
    if not all(report.ok for report in reports) or (live and (any if names else all)(unchecked)):
        raise SystemExit(1)


def _print_success(report: "LiveCheckReport", *, live: bool) -> None:
    name = report.backend
    hook = "the hook works" if report.gate_hook_installed else "prompt-layer-only: no hook enforces the gates"
    tools = f"; {len(report.observed_tool_names)} MCP tools listed" if report.observed_tool_names else ""
    say(f"{name}: {hook}{tools}", "green")
    if report.live_refusal:
        say(f"{name}: live: the hook refused the probe, and the model was told:", "green")
        say(f"  {report.live_refusal}")
    elif report.live_passed:
        say(f"{name}: live: the host ran the hooks ({', '.join(report.live_events)}); nothing was refused")
    elif live:
        say(f"{name}: live: NOT checked", "yellow")
