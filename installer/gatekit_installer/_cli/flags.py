"""Flags that several commands share, gathered into `Options`."""

import functools
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import click

from gatekit_installer._errors import BackendNotFound
from gatekit_installer._options import SCOPE_DESCRIPTIONS, Options, terminal_prompt

Command = Callable[..., None]


def check_host(_context: click.Context, _parameter: click.Parameter, value: Any) -> Any:
    from gatekit_installer._hosts import host_named

    try:
        return host_named(value).name if isinstance(value, str) else [host_named(name).name for name in value]
    except BackendNotFound as error:
        raise click.BadParameter(str(error)) from None


hosts = click.argument("names", metavar="[HOST]...", nargs=-1, callback=check_host)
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
dry_run = click.option("--dry-run", is_flag=True, help="Show the plan and write nothing.")
quiet = click.option("--quiet", "-q", is_flag=True, help="Print only warnings and errors.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")

WHERE = (policy, scope, quiet)
PERMISSIONS = (yes, trust, no_verify, allow_tracked, allow_append)


def with_options(*flags: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Add `flags`, and pass those that are fields of `Options` as one `options` argument."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> None:
            given = {field.name: values.pop(field.name, None) for field in fields(Options)}
            options = replace(
                click.get_current_context().obj, **{k: v for k, v in given.items() if v is not None}
            )
            command(options=replace(options, ask=terminal_prompt()).with_environment(), **values)

        decorated: Command = gather
        for flag in reversed(flags):
            decorated = flag(decorated)
        return decorated

    return decorate
