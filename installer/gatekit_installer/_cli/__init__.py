"""The command line. Commands import what they need as they run, so that `--help` and `hook` start fast."""

import sys
from typing import NoReturn

import click

from gatekit import __version__
from gatekit_installer._cli import hook, lifecycle, sessions, verify
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(__version__, message="%(prog)s %(version)s")
def cli() -> None:
    """Mechanical gates for coding agents, from one policy file."""


for _command in (*lifecycle.COMMANDS, verify.verify, *sessions.COMMANDS, hook.hook):
    cli.add_command(_command)
cli.add_command(lifecycle.uninstall, "remove")


def run_cli(arguments: list[str], defaults: Options) -> NoReturn:
    """The installer's one error boundary."""
    from gatekit._policy import PolicyError

    try:
        cli.main(arguments, prog_name=defaults.command, obj=defaults)
    except (PolicyError, InstallError, OSError) as error:
        kind = (
            f" ({type(error).__name__})"
            if isinstance(error, InstallError) and type(error) is not InstallError
            else ""
        )
        click.echo(f"error{kind}: {error}", err=True)
        sys.exit(2 if isinstance(error, PolicyError) else 1)
