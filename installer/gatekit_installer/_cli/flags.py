"""Flags that several commands share, gathered into `Options`."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from gatekit_installer._cli.output import reporting_errors
from gatekit_installer._errors import BackendNotFound
from gatekit_installer._options import SCOPE_DESCRIPTIONS, Options, terminal_prompt
from gatekit_installer._system.folders import current_folder

Callback = Callable[..., None]


def check_host(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
    if not value:
        return [] if value == () else value
    from gatekit_installer._hosts import host_named

    try:
        return host_named(value).name if isinstance(value, str) else [host_named(name).name for name in value]
    except BackendNotFound as error:
        raise click.BadParameter(str(error)) from None


def check_mcp_tool(_context: click.Context, _parameter: click.Parameter, value: str | None) -> str | None:
    if value is not None and not all(value.partition("/")):
        raise click.BadParameter(f'expected SERVER/TOOL, found "{value}"')
    return value


def completing(
    choices: Callable[[], Iterable[str]],
) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    return lambda _context, _parameter, start: [choice for choice in choices() if choice.startswith(start)]


def each_scope(options: Options) -> list[Options]:
    """Return the options for the scope given or, with no --scope, for every scope, since they add up."""
    is_given = click.get_current_context().params["scope"]
    return [options] if is_given else options.in_every_scope()


def check_named_policy(options: Options) -> None:
    """For commands that need no policy: fail if --policy names one that is neither there nor installed."""
    from gatekit_installer._discovery.selection import require_known_policy

    if click.get_current_context().params["policy"]:
        require_known_policy(current_folder(), options.in_every_scope())


def _host_names() -> list[str]:
    from gatekit._facade.events import host_names

    return host_names()


complete_host = completing(_host_names)
hosts = click.argument(
    "names", metavar="[HOST]...", nargs=-1, callback=check_host, shell_complete=complete_host
)
session = click.option(
    "--session", "session_id", metavar="ID", help="Or its start. Default: the one used last."
)
policy = click.option(
    "--policy",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Default: the nearest gatekit.toml upwards.",
)
scope = click.option(
    "--scope",
    type=click.Choice(["project", "workspace", "local", "user"]),
    help="; ".join(f"{name}: {text}" for name, text in SCOPE_DESCRIPTIONS.items()) + ". Default: project.",
)
yes = click.option("--yes", "-y", "consent", is_flag=True, help="Consent to the changes without being asked.")
trust = click.option(
    "--trust", is_flag=True, help="Record the host's trust in this project, hooks and servers."
)
no_verify = click.option(
    "--no-verify", "verify", flag_value=False, default=True, help="Do not run the host or a server."
)
allow_tracked = click.option(
    "--allow-tracked", is_flag=True, help="Add to an MCP registry or user config that git tracks."
)
allow_append = click.option(
    "--allow-agents-md-append", is_flag=True, help="Put instructions in a marked block in your own file."
)
yes_to_run = click.option(
    "--yes", "-y", "consent", is_flag=True, help="Run this folder's own commands without being asked."
)
dry_run = click.option("--dry-run", is_flag=True, help="Show the plan and write nothing.")
quiet = click.option("--quiet", "-q", is_flag=True, help="Print only warnings and errors.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

WHERE = (policy, scope, quiet)
PERMISSIONS = (yes, trust, no_verify, allow_tracked, allow_append)


def with_options(*flags: Callable[[Callback], Callback]) -> Callable[[Callback], Callback]:
    """Add `flags`, and pass those that are fields of `Options` as one `options` argument."""

    def decorate(command: Callback) -> Callback:
        @functools.wraps(command)
        def gather(**values: Any) -> None:
            given = {field.name: values.pop(field.name, None) for field in fields(Options)}
            defaults = click.get_current_context().obj
            options = replace(defaults, **{name: value for name, value in given.items() if value is not None})
            with reporting_errors(as_json=values.get("as_json", False)):
                command(options=replace(options, ask=terminal_prompt()).with_environment(), **values)

        decorated: Callback = gather
        for flag in reversed(flags):
            decorated = flag(decorated)
        return decorated

    return decorate
