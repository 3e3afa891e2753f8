"""The `replay` command."""

import contextlib
import re
import sys
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder

if TYPE_CHECKING:
    from gatekit_installer._discovery.past_sessions import PastSessions

EXAMPLES = 3
_SECONDS = {"h": 3600, "d": 86_400, "w": 604_800}
_LONG_HISTORY = 20_000_000  # Bytes that take about a second.


def _moment(_context: click.Context, _parameter: click.Parameter, text: str | None) -> float:
    if text is None:
        return 0
    if found := re.fullmatch(r"(\d{1,6})([hdw])", text):
        return time.time() - int(found[1]) * _SECONDS[found[2]]
    try:
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError):
        raise click.BadParameter(
            f'expected 12h, 7d, 4w or a date such as 2026-01-31, found "{text}"'
        ) from None


@click.command(cls=CommandWithExamples)
@flags.with_options(
    flags.hosts,
    click.option(
        "--transcript",
        "transcripts",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        metavar="FILE",
        help="Play this file, and not the hosts' history.",
    ),
    click.option("--since", metavar="WHEN", callback=_moment, help="Such as 7d, or 2026-01-31."),
    click.option(
        "--examples",
        type=click.IntRange(0),
        default=EXAMPLES,
        metavar="N",
        help=f"How many to show for each gate. Default: {EXAMPLES}.",
    ),
    *flags.WHERE,
    flags.as_json,
)
def replay(
    names: list[str],
    transcripts: tuple[Path, ...],
    since: float,
    examples: int,
    options: Options,
    as_json: bool,
) -> None:
    """Show what the policy would have done in past sessions. It runs and changes nothing."""
    from gatekit._facade.policy import project_root
    from gatekit_installer._discovery.past_sessions import PastSessions
    from gatekit_installer._hosts.histories import HISTORIES
    from gatekit_installer._model.target import policy_file_for

    if unknown := [name for name in names if name not in HISTORIES]:
        raise click.BadParameter(f"the history of {unknown[0]} cannot be read. Try {', '.join(HISTORIES)}")
    file = policy_file_for(current_folder(), options)
    root = None if options.scope == "user" else project_root(current_folder(), file)
    past = PastSessions(root, names or HISTORIES)
    show_replay(file, past, options, transcripts, since, examples, as_json=as_json)


def show_replay(
    file: Path,
    past: "PastSessions",
    options: Options,
    transcripts: tuple[Path, ...] = (),
    since: float = 0,
    examples: int = EXAMPLES,
    *,
    as_json: bool = False,
) -> None:
    from gatekit_installer._cli.replay_report import print_report
    from gatekit_installer._history.model import TOO_OLD
    from gatekit_installer._replay import Replay

    player, reading = Replay(file, past.root, options.command, since), past.reading
    found = [each for path in dict.fromkeys(transcripts) for each in past.in_file(path)] or past.oldest_first
    sessions = [each for each in found if each.last_used >= since]
    reading.skipped[TOO_OLD] += len(found) - len(sessions)
    with _progress(sum(each.size for each in sessions), options) as reading.advance:
        report = player.report(sessions, reading, examples)
    if as_json:
        print_json(report)
    elif not options.quiet:
        print_report(report, past.hosts, past.root, examples)


@contextlib.contextmanager
def _progress(size: int, options: Options) -> Iterator[Callable[[int], None]]:
    """Show a bar on a terminal, and elsewhere one line, if the history is long."""
    is_hidden = options.quiet or size < _LONG_HISTORY
    label = f"Reading {size / 1e6:,.0f} MB of history"
    with click.progressbar(
        length=size, label=label, file=sys.stderr, hidden=is_hidden, update_min_steps=size // 200 + 1
    ) as bar:
        yield bar.update
