"""The `hook` command: the evaluator without a shim. Hooks fall back to it, so its flags are a format."""

import contextlib
import os

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say


@click.command(cls=CommandWithExamples)
@flags.with_options(
    click.option(
        "--host", required=True, metavar="HOST", callback=flags.check_host, help="Whose payload it is."
    ),
    flags.policy,
    flags.scope,
    click.option("--name", hidden=True),
    click.option("--event", default="", hidden=True),
    click.option("--on-error", default="deny", hidden=True),
)
def hook(host: str, name: str | None, event: str, on_error: str, options: Options) -> None:
    """Judge one payload from standard input, and print the host's own reply. Needs no install.

    It exits 0 even for a bad policy or payload, and answers as on_error says: on some hosts any other
    status opens the gate, or loops a stop forever.
    """
    from gatekit._facade.events import CannotJudgeError
    from gatekit._facade.hook import read_payload, reply_to_error, serve
    from gatekit._facade.policy import PolicyError
    from gatekit._facade.store import Install
    from gatekit_installer._apply import evaluator_cache
    from gatekit_installer._discovery import locate
    from gatekit_installer._hosts import host_named

    # A hook command gives its event, and leaves out the usual name.
    install_name = name or ("gatekit" if event else None)
    try:
        cwd = current_folder()
        if install_name and (
            ending := locate.ending_of_install(host_named(host), install_name, cwd, options.scope)
        ):
            read_payload()
            if ending is locate.Ending.LEFT_OVER:
                os.write(1, _left_over_notice(host, install_name, event, options))
            return
        found = locate.install_with_receipt(host, install_name, cwd, options.scope) if install_name else None
        install = found or locate.install_for_hook(host, name, cwd, options)
    except (PolicyError, InstallError, OSError) as error:
        lost = Install(name or "gatekit", host, options.scope, "")
        lost.command, lost.on_error = options.command, on_error
        say(f"error: {error}", err=True)
        os.write(1, reply_to_error(lost, read_payload(), event, str(error)))
        return
    install.on_error = on_error
    serve(install, event)
    if install_name and not install.is_taken_away():  # The shim found no evaluator. Next time it will.
        with contextlib.suppress(OSError, CannotJudgeError):
            evaluator_cache.prepare(install)


def _left_over_notice(host: str, name: str, event: str, options: Options) -> bytes:
    from gatekit._facade.events import PRE_TOOL, Answer, codec_for
    from gatekit._facade.store import scope_flag

    codec, answer = codec_for(host), Answer()
    answer.notices.append(
        f'This checkout no longer has the gates of "{name}", so they are not enforced. '
        f"To remove the hooks that are left, run `{options.command} uninstall{scope_flag(options.scope)}` "
        "and restart."
    )
    return codec.encode(codec.native_event(event or PRE_TOOL), answer)
