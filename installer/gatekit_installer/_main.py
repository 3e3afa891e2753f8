"""Entry points: the `gatekit` command, and a vendor's own."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from gatekit_installer._options import Options


def main() -> NoReturn:
    from gatekit_installer._cli import run_cli

    run_cli(sys.argv[1:], Options())


def launcher(
    *, command: str, policy: str | os.PathLike[str], env_prefix: str, argv: Sequence[str] | None = None
) -> NoReturn:
    """Be the `main` of a command of your own, built around one policy.

    `COMMAND claude ARG...` then installs, verifies and starts that host, and gatekit's other subcommands
    work under your name. Hints name `command`, and variables start with `env_prefix` in place of GATEKIT.
    """
    from gatekit_installer._cli import cli, run_cli

    for name in ("init", "demo"):  # The policy is the vendor's.
        cli.commands.pop(name, None)
    cli.epilog = f"`{command} HOST [ARG]...` is short for `{command} run HOST [ARG]...`."
    arguments = list(sys.argv[1:] if argv is None else argv)
    if arguments and arguments[0] not in (*cli.commands, "help", "-h", "--help", "-V", "--version"):
        arguments.insert(0, "run")
    run_cli(arguments, Options(Path(os.path.abspath(policy)), command=command, env_prefix=env_prefix))
