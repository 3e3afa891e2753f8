"""verify."""

from dataclasses import replace
from pathlib import Path

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.output import print_json, say
from gatekit_installer._options import Options


@click.command()
@flags.with_options(flags.hosts, *flags.WHERE, flags.as_json)
def verify(names: list[str], options: Options, as_json: bool) -> None:
    """Check that the servers have the policy's tools, and that the installed hook runs."""
    from gatekit_installer import _lifecycle
    from gatekit_installer._selection import hosts_for, with_installed_policy

    options = with_installed_policy(Path.cwd(), options)
    reports = _lifecycle.verify(
        hosts_for(names, Path.cwd(), options), Path.cwd(), replace(options, verify=True)
    )
    if as_json:
        print_json(reports)
    for report in reports:
        if report.ok and not (as_json or options.quiet):
            hook = (
                "the hook works"
                if report.gate_hook_installed
                else "prompt-layer-only: no hook enforces the gates"
            )
            say(f"{report.backend}: {hook}; {len(report.observed_tool_names)} MCP tools listed", "green")
        for warning in report.warnings:
            options.warn(f"{report.backend}: {warning}")
        for problem in report.problems:
            click.echo(f"error: {report.backend}: {problem}", err=True)
    if not all(report.ok for report in reports):
        raise SystemExit(1)
