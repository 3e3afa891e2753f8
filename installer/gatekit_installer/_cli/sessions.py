"""status, lift and reset."""

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.output import print_json, say
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options

if TYPE_CHECKING:
    from gatekit_installer._status import Status

_OVERRIDE_FLAGS = (
    click.argument("gates", metavar="[GATE]...", nargs=-1),
    click.option("--session", "session_id", metavar="ID", help="Or its start. Default: the one used last."),
    *flags.WHERE,
)


@click.command()
@flags.with_options(flags.hosts, *flags.WHERE, flags.as_json)
def status(names: list[str], options: Options, as_json: bool) -> None:
    """Show each install, whether it is whole and trusted, and its latest sessions."""
    from gatekit_installer import _journal
    from gatekit_installer._selection import installed_sites
    from gatekit_installer._status import status_of

    _journal.recover(options)
    cwd = Path.cwd()
    found = [
        status_of(site, cwd, each) for each in _scopes(options) for site in installed_sites(names, cwd, each)
    ]
    if as_json:
        print_json(found)
    elif not found:
        say(f"Nothing is installed here. Run `{options.command} install`.")
    for each in () if as_json else found:
        _print_status(each, options.command)
    if any(each.drift or each.problems for each in found):
        raise SystemExit(1)


@click.command()
@flags.with_options(*_OVERRIDE_FLAGS)
def lift(gates: tuple[str, ...], session_id: str | None, options: Options) -> None:
    """Open gates for the rest of one session. With no GATE, all of the policy's own."""
    _override(list(gates), session_id, options, lifted=True)


@click.command()
@flags.with_options(*_OVERRIDE_FLAGS)
def reset(gates: tuple[str, ...], session_id: str | None, options: Options) -> None:
    """Undo a lift, and forget what a session has earned. With no GATE, for every gate."""
    _override(list(gates), session_id, options, lifted=False)


def _scopes(options: Options) -> list[Options]:
    """Scopes add up, so with no --scope these commands look at them all."""
    is_given = click.get_current_context().params["scope"]
    return (
        [options] if is_given else [replace(options, scope=scope) for scope in ("project", "local", "user")]
    )


def _override(names: list[str], session_id: str | None, options: Options, *, lifted: bool) -> None:
    from gatekit._cache import current_policy
    from gatekit._policy import nearest
    from gatekit_installer._selection import installs_around
    from gatekit_installer._sessions import last_used, sessions_of, set_lifted

    found = [
        (install, session)
        for install in installs_around(Path.cwd(), _scopes(options))
        for session in sessions_of(install)
        if session.state.session.startswith(session_id or "")
    ]
    if not found:
        raise InstallError(f"no such session has used these gates here. See `{options.command} status`")
    latest = max(found, key=lambda each: (each[1].state.session == session_id, last_used(each[1])))[
        1
    ].state.session
    chosen = [
        (install, each, current_policy(install)[0]["gates"])
        for install, each in found
        if each.state.session == latest
    ]
    known = [gate["name"] for _, _, gates in chosen for gate in gates]
    if unknown := [name for name in names if name not in known]:
        raise click.BadParameter(f'there is no gate "{unknown[0]}". {nearest(unknown[0], known)}')
    for install, session, gates in chosen:
        by_default = [gate["name"] for gate in gates if not (lifted and gate["built_in"])]
        if own := [gate["name"] for gate in gates if gate["name"] in (names or by_default)]:
            set_lifted(install, session, own, lifted=lifted)
            if not options.quiet:
                say(f"{'Lifted' if lifted else 'Reset'} {', '.join(own)} in {install.host} session {latest}.")


def _print_status(status: "Status", command: str) -> None:
    trust = {True: "trusted", False: f"NOT trusted (run `{command} install --trust`)", None: "trust unknown"}
    fired = f"a hook last fired {_ago(status.last_fired)}" if status.last_fired else "no hook has fired yet"
    revision = f"revision {status.revision}" if status.revision else "installed by a colleague"
    say(f"{status.host}: {status.name}, {status.scope} scope, {revision}, {trust[status.trusted]}; {fired}")
    for label, lines in (("problem", status.problems), ("drift", status.drift), ("note", status.limits)):
        for line in lines:
            say(f"  {label}: {line}", None if label == "note" else "red")
    if status.stale:
        say(f"  stale: {', '.join(status.stale)}. Run `{command} update`", "yellow")
    for session in status.sessions:
        gates = ", ".join(f"{name} {standing}" for name, standing in session.gates.items())
        say(f"  session {session.session_id} ({_ago(session.last_used)}): {gates}")


def _ago(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for length, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return f"{seconds:.0f} s ago"


COMMANDS = (status, lift, reset)
