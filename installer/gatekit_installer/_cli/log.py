"""The `log` command."""

import time
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._sessions.log import Record

_COLOURS = {
    "refused": "red",
    "error": "red",
    "earned": "green",
    "check passed": "green",
    "lifted": "yellow",
    "gave way": "yellow",
}


@click.command(cls=CommandWithExamples)
@flags.with_options(
    flags.hosts,
    click.option(
        "--session", "session_id", metavar="ID", default="", help="Only this one. Its start will do."
    ),
    click.option("--all", "everywhere", is_flag=True, help="From every project."),
    click.option(
        "--lines", "-n", type=click.IntRange(1), default=50, metavar="N", help="Default: the last 50."
    ),
    flags.as_json,
)
def log(
    names: list[str], session_id: str, everywhere: bool, lines: int, options: Options, as_json: bool
) -> None:
    """Show refusals, openings, lifts and errors, by session."""
    from gatekit_installer._sessions.log import records

    cwd = current_folder()
    found = [
        record
        for record in records()
        if (everywhere or cwd.is_relative_to(record.root or cwd))
        and record.session_id.startswith(session_id)
        and (not names or record.host in names)
    ]
    shown = [record for record in found if record.what != "started"][-lines:]
    if as_json:
        print_json(shown)
    elif shown:
        _print_by_session(shown, with_roots=everywhere)
    elif found:
        say("Hooks have fired, and no gate has had anything to do yet.")
    else:
        say(f"No session is logged here. To check the hooks without one: {options.command} verify --live")


def _print_by_session(shown: "list[Record]", *, with_roots: bool) -> None:
    sessions: dict[tuple[str, str, str], list[Record]] = {}
    for record in shown:
        key = (record.host, record.session_id, record.root)
        sessions[key] = [*sessions.pop(key, []), record]  # The one used last comes last.
    for (host, session, root), entries in sessions.items():
        say(f"{host} session {session or '(unknown)'}{f' in {root}' if with_roots else ''}", "cyan")
        for record in entries:
            say(f"  {_line(record)}", _COLOURS.get(record.what))


def _line(record: "Record") -> str:
    moment = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(record.time))
    call = ": ".join(filter(None, [record.tool, record.call]))
    parts = [moment, f"{record.what:<14}", record.gate, call, f"({record.detail})" if record.detail else ""]
    return "  ".join(filter(None, parts)).replace("\n", " ")
