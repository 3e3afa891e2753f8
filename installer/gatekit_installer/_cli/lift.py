"""The `lift` and `reset` commands."""

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say


def _gate_names() -> list[str]:
    from gatekit._facade.policy import PolicyError
    from gatekit_installer._model.target import load, policy_file_for

    try:
        return [gate["name"] for gate in load(policy_file_for(current_folder(), Options())).policy["gates"]]
    except PolicyError:
        return []


_OVERRIDE_FLAGS = (
    click.argument("gates", metavar="[GATE]...", nargs=-1, shell_complete=flags.completing(_gate_names)),
    flags.session,
    *flags.WHERE,
    flags.as_json,
)


@click.command(cls=CommandWithExamples)
@flags.with_options(*_OVERRIDE_FLAGS)
def lift(gates: tuple[str, ...], session_id: str | None, options: Options, as_json: bool) -> None:
    """Open gates for the rest of one session. With no GATE, all of the policy's own."""
    _override(list(gates), session_id, options, lifted=True, as_json=as_json)


@click.command(cls=CommandWithExamples)
@flags.with_options(*_OVERRIDE_FLAGS)
def reset(gates: tuple[str, ...], session_id: str | None, options: Options, as_json: bool) -> None:
    """Undo a lift, and forget what a session has earned. With no GATE, for every gate."""
    _override(list(gates), session_id, options, lifted=False, as_json=as_json)


def _override(
    names: list[str], session_id: str | None, options: Options, *, lifted: bool, as_json: bool
) -> None:
    from gatekit._facade.policy import nearest
    from gatekit_installer._discovery.selection import installs_around
    from gatekit_installer._sessions.lift import latest_session
    from gatekit_installer._sessions.listing import folder_of_session

    flags.check_named_policy(options)
    cwd = (session_id and folder_of_session(session_id)) or current_folder()  # A hint is run from anywhere.
    if not (found := latest_session(installs_around(cwd, flags.each_scope(options)), session_id or "", cwd)):
        which = "no such session" if session_id else "no session"
        raise InstallError(f"{which} has used these gates here. See `{options.command} status`")
    known = [gate["name"] for each in found for gate in each.gates]
    if unknown := [name for name in names if name not in known]:
        raise click.BadParameter(f'there is no gate "{unknown[0]}". {nearest(unknown[0], known)}')
    results = []
    for each in found:
        if gates := each.set_lifted(names, lifted=lifted):
            host, session = each.install.host, each.session.state.session
            results.append({"host": host, "name": each.install.name, "session_id": session, "gates": gates})
            if not (as_json or options.quiet):
                say(f"{'Lifted' if lifted else 'Reset'} {', '.join(gates)} in {host} session {session}.")
    if as_json:
        print_json(results)
