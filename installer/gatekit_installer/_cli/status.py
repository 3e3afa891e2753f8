"""The `status` command."""

import time
from typing import TYPE_CHECKING

import click

from gatekit._facade.store import scope_flag
from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._status.checks import CheckStanding
    from gatekit_installer._status.report import Status

_FOLDERS_NAMED = 5
# For each state of a check, in the order shown.
_WORDS_AND_COLOURS = {
    "unknown": ("cannot be told", "red"),
    "failed": ("failed on these files", "red"),
    "running": ("is running", "yellow"),
    "failed earlier": ("has not run on these files, and failed last time", "yellow"),
    "expired": ("has a pass on these files that has expired", "yellow"),
    "not run": ("has not run on these files", None),
    "no files": ("has no folder with watched files", "yellow"),
    "passed": ("has passed on these files", "green"),
}


@click.command(cls=CommandWithExamples)
@flags.with_options(flags.hosts, *flags.WHERE, flags.as_json)
def status(names: list[str], options: Options, as_json: bool) -> None:
    """Show whether each install is whole and trusted, its latest sessions, and which checks hold."""
    from gatekit_installer._discovery.selection import gated_main_checkout
    from gatekit_installer._status.checks import Standings
    from gatekit_installer._status.report import statuses

    flags.check_named_policy(options)
    cwd = current_folder()
    found = statuses(names, cwd, flags.each_scope(options))
    if as_json:
        print_json(found)
    elif not found and not options.quiet:
        say(f"Nothing is installed here. Run `{options.command} install`.")
    for each in () if as_json else found:
        if each.drift or each.problems or each.dropped or each.trusted is False or not options.quiet:
            _print_status(each, options.command)
    if not (as_json or options.quiet):
        if (main := gated_main_checkout(cwd, options)) and all(each.root == str(main) for each in found):
            which = "another host" if found else "a host"
            say(f"This worktree lacks the files of the install in {main}, so {which} may be NOT gated here.")
        checks = [check for each in found for check in each.checks]
        _print_checks(checks if found else Standings(cwd).of_policy(options))
    if any(each.drift or each.problems for each in found):
        raise SystemExit(1)


def _print_status(status: "Status", command: str) -> None:
    # Without its name, a command would pass over a host that the policy does not list.
    which = ("" if status.listed else f" {status.host}") + scope_flag(status.scope)
    verb = "update" if status.stale else "install"  # `install` refuses to change what is there.
    mend = f"run `{command} {verb}{which} --trust`"
    trust = {True: "trusted", False: f"NOT trusted ({mend})", None: "trust unknown"}
    fired = (
        f"a hook last fired {_ago(status.last_fired)}"
        if status.last_fired
        else "no hook has fired yet in a session"
    )
    revision = f"revision {status.revision}" if status.revision else "installed in another checkout"
    say(f"{status.host}: {status.name}, {status.scope} scope, {revision}, {trust[status.trusted]}; {fired}")
    for label, lines in (("problem", status.problems), ("drift", status.drift), ("note", status.limits)):
        for line in lines:
            say(f"  {label}: {line}", None if label == "note" else "red")
    if status.dropped:
        ways = f"To remove its gates: `{command} uninstall{which}`. To keep them: `{command} update{which}`"
        say(f"  dropped: it is still gated, though the policy's `hosts` leaves it out. {ways}", "yellow")
    if status.stale:
        say(f"  stale: {', '.join(status.stale)}. Run `{command} update{which}`", "yellow")
    if status.warm != "off":
        say(f"  warm evaluator: on, and {status.warm}")
    for session in status.sessions:
        gates = ", ".join(f"{name} {standing}" for name, standing in session.gates.items())
        say(f"  session {session.session_id} ({_ago(session.last_used)}): {gates}")


def _print_checks(standings: "list[CheckStanding]") -> None:
    """Print a line for each check or, if it has `each`, for its folders in each state."""
    groups: dict[str, dict[str, list[CheckStanding]]] = {}
    for each in dict.fromkeys(standings):
        groups.setdefault(each.name, {}).setdefault(each.state, []).append(each)
    for name, by_state in groups.items():
        for state, (words, colour) in _WORDS_AND_COLOURS.items():
            if group := by_state.get(state):
                say(f'check "{name}"{_folders(group)} {words}{_details(group)}', colour)


def _folders(group: "list[CheckStanding]") -> str:
    folders = [each.folder for each in group if each.folder]
    more = f" and {len(folders) - _FOLDERS_NAMED} more" if folders[_FOLDERS_NAMED:] else ""
    return f" in {', '.join(folders[:_FOLDERS_NAMED])}{more}" if folders else ""


def _details(group: "list[CheckStanding]") -> str:
    if group[1:]:
        return ""
    (only,) = group
    when = f" ({_ago(only.time)})" if only.time else ""
    return when + (
        f". Its output is in {only.log}" if only.log else f": {only.problem}" if only.problem else ""
    )


def _ago(moment: float) -> str:
    seconds = max(0, time.time() - moment)
    for length, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return f"{seconds:.0f} s ago"
