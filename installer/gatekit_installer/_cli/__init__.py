"""The command line. Commands import what they need as they run, so that `--help` and `hook` start fast."""

from typing import NoReturn

import click

from gatekit import __version__
from gatekit._facade.store import COMMANDS
from gatekit_installer._cli import (
    check,
    explain,
    extras,
    hook,
    init,
    lifecycle,
    lift,
    log,
    policy,
    replay,
    status,
    verify,
)
from gatekit_installer._cli.help import Group
from gatekit_installer._cli.output import reporting_errors
from gatekit_installer._options import Options


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
def cli() -> None:
    """Mechanical gates for coding agents, from one policy file."""


def set_version(version: str) -> None:
    cli.params = [each for each in cli.params if each.name != "version"]
    click.version_option(version, "--version", "-V", message="%(prog)s %(version)s")(cli)


set_version(__version__)
_DEFINED = (
    *(init.init, replay.replay),
    *(lifecycle.plan, lifecycle.install, lifecycle.update, lifecycle.uninstall, lifecycle.run),
    *(check.check, verify.verify, policy.test, status.status, explain.explain, log.log),
    *(lift.lift, lift.reset),
    *(extras.warm, extras.demo, extras.bench, policy.schema, extras.completion, hook.hook),
)
_FUNCTIONS = {each.name: each for each in _DEFINED} | {"remove": lifecycle.uninstall}
for _name in COMMANDS:  # So that none is offered without saying what it can do.
    cli.add_command(_FUNCTIONS[_name], _name)


def run_cli(arguments: list[str], defaults: Options) -> NoReturn:
    """Run a command, and exit with its status."""
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    with reporting_errors(as_json=False):
        cli.main(arguments, prog_name=defaults.command, obj=defaults)
