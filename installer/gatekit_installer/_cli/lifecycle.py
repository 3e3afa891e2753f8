"""The commands plan, install, update, uninstall and run."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from gatekit._facade.store import scope_flag
from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import exit_on_problems, print_json, print_plan
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder

if TYPE_CHECKING:
    from gatekit_installer._reports import InstallReport, Mode, Plan, UninstallReport


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, *flags.WHERE, *flags.PERMISSIONS, flags.as_json)
def plan(names: list[str], options: Options, as_json: bool) -> None:
    """Show each step of an install or update, with its diff. Writes nothing."""
    _install(names, options, None, dry_run=True, as_json=as_json)


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, *flags.WHERE, *flags.PERMISSIONS, flags.dry_run, flags.as_json)
def install(names: list[str], options: Options, dry_run: bool, as_json: bool) -> None:
    """Put the policy's gates, servers, instructions and skills into each host's config."""
    _install(names, options, "install", dry_run=dry_run, as_json=as_json)


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, *flags.WHERE, *flags.PERMISSIONS, flags.dry_run, flags.as_json)
def update(names: list[str], options: Options, dry_run: bool, as_json: bool) -> None:
    """Bring an install in line with the policy as it is now."""
    _install(names, options, "update", dry_run=dry_run, as_json=as_json)


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, *flags.WHERE, *flags.PERMISSIONS, flags.dry_run, flags.as_json)
def uninstall(names: list[str], options: Options, dry_run: bool, as_json: bool) -> None:
    """Take out all that was installed, and nothing else."""
    from gatekit_installer import _lifecycle
    from gatekit_installer._apply import transaction
    from gatekit_installer._discovery.selection import gated_main_checkout, installed_sites

    with contextlib.nullcontext() if dry_run else transaction.locked_for_reading(options):
        flags.check_named_policy(options)
        sites = installed_sites(names, current_folder(), options)
    if not sites:
        scopes = options.in_every_scope()
        others = [each.scope for each in scopes if installed_sites(names, current_folder(), each)]
        hint = f" Try --scope {others[0]}." if others else ""
        options.progress(f"Nothing of this policy is installed here in {options.scope} scope.{hint}")
    if main := gated_main_checkout(current_folder(), options):
        options.warn(
            f"a host in this worktree may still run the hooks of {main}. To end that, run this there too"
        )
    if dry_run:
        plans = [prepared.plan for prepared in _lifecycle.preview_removal(sites, options)]
        _finish(plans, plans, options, as_json=as_json, in_full=True)
    else:
        reports = _lifecycle.uninstall(sites, options)
        _finish([report.plan for report in reports], reports, options, as_json=as_json, in_full=False)


@click.command(cls=CommandWithExamples, context_settings={"allow_interspersed_args": False})
@flags.with_options(
    *flags.WHERE,
    *flags.PERMISSIONS,
    flags.dry_run,
    click.option("--force", is_flag=True, help="Run even inside an agent's session."),
    click.argument("name", metavar="HOST", callback=flags.check_host, shell_complete=flags.complete_host),
    click.argument("arguments", metavar="[ARG]...", nargs=-1, type=click.UNPROCESSED),
)
def run(name: str, arguments: tuple[str, ...], options: Options, dry_run: bool, force: bool) -> None:
    """Install or update, verify, and then become the host. All that follows HOST is the host's."""
    from gatekit_installer import _launch, _lifecycle
    from gatekit_installer._discovery.availability import program_of
    from gatekit_installer._discovery.selection import with_installed_policy
    from gatekit_installer._hosts import host_named

    if dry_run:
        _install([name], options, None, dry_run=True, as_json=False)
        return
    if not force:
        _launch.refuse_inside_agent(options)
    host, options = host_named(name), with_installed_policy(current_folder(), options)
    program_of(host)  # Even with --no-verify, nothing is installed for a host that cannot start.
    (report,) = _lifecycle.install([host], current_folder(), options, None)
    exit_on_problems([report.plan])
    if report.paths_written:
        options.progress(
            f"{host.display_name}: wrote {len(report.paths_written)} files (revision {report.plan.revision})."
        )
    _launch.confirm_if_ungated(host, arguments, report, current_folder(), options)
    raise SystemExit(_launch.spawn(host, arguments, os.environ, current_folder(), options))


def _install(
    names: list[str], options: Options, mode: "Mode | None", *, dry_run: bool, as_json: bool
) -> None:
    from gatekit_installer import _lifecycle
    from gatekit_installer._discovery import selection
    from gatekit_installer._discovery.availability import find_program
    from gatekit_installer._planning.dropped_hosts import dropped_message, dropped_sites

    options = selection.with_installed_policy(current_folder(), options)
    hosts = selection.hosts_for(names, current_folder(), options)
    if mode == "install" and options.verify and not names:
        hosts = selection.without_absent_hosts(hosts, current_folder(), options)
    dropped = [] if names else dropped_sites(current_folder(), options)
    if dry_run:
        plans = [prepared.plan for prepared in _lifecycle.preview(hosts, current_folder(), options, mode)]
        for site in dropped:
            options.warn(dropped_message(site, options.command))
        _finish(plans, plans, options, as_json=as_json, in_full=True)
        return
    reports = _lifecycle.install(hosts, current_folder(), options, mode)
    was_shown = bool(options.ask) and not options.consent and mode == "install"  # By the question.
    printing = replace(options, quiet=options.quiet or was_shown)
    removals = _lifecycle.offer_removal(dropped, options)  # Last, so that a failed install removes no gate.
    results: list[InstallReport | UninstallReport] = [*reports, *removals]
    _finish([each.plan for each in results], results, printing, as_json=as_json, in_full=False)
    if as_json:
        return
    if was_shown:
        options.progress(f"Installed for {', '.join(host.display_name for host in hosts)}.")
    if was_shown and removals:
        options.progress(f"Removed from {', '.join(site.host.display_name for site in dropped)}.")
    is_working = all(report.gate_hook_installed is not False for report in reports)
    if is_working and any(report.paths_written for report in reports):
        verify = f"{options.command} verify --live{scope_flag(options.scope)}"
        if any(map(find_program, hosts)):
            options.progress(f"Restart any open session. To see it work: {verify}")
        else:
            missing = " or ".join(host.display_name for host in hosts)
            options.progress(f"Restart any open session. Once {missing} is on the PATH, run: {verify}")


def _finish(
    plans: "list[Plan]", results: Sequence[object], options: Options, *, as_json: bool, in_full: bool
) -> None:
    if as_json:
        print_json(results)
    elif not options.quiet:
        for each in plans:
            print_plan(each, in_full=in_full)
    exit_on_problems(plans)
