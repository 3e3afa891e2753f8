"""Finds the checks that this project's agents have really run, in the hosts' own history."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, takewhile

from gatekit._facade.events import SUCCEEDED
from gatekit._facade.policy import ScanError, scan
from gatekit._facade.store import DiskPaths, absolute, relative
from gatekit_installer._discovery.past_sessions import PastSessions
from gatekit_installer._history.model import PastStep, Reading
from gatekit_installer._hosts.histories import HISTORIES
from gatekit_installer._init.finder import tools
from gatekit_installer._init.finder.candidates import Judge
from gatekit_installer._init.finder.model import Citation, Mention, Words

Typed = dict[str, Counter[Words]]
"""By folder, from the project's root: how often each command was run there."""

_MOST_BYTES = 50_000_000  # Of the newest sessions. It takes a second or two.
_MOST_WORDS = 12
_FEWEST_RUNS = 2
_LEFT_OFF = ("timeout", "time", "env", "nice", "rtk")  # Wrappers that are no part of a check.
# Any other option is cut off, since its value may be a secret, and a policy gets committed.
_KEPT_OPTIONS = {"-m", "-e", "-s", "--noEmit", "--all-files", "--test", *tools.LAUNCHER_OPTIONS} - {"--with"}


def typed_commands(past: PastSessions) -> Typed:
    """Count the commands of the shell lines that succeeded."""
    found: Typed = defaultdict(Counter)
    paths = DiskPaths(str(past.root))
    reading = Reading()  # Its own, or a replay would skip what this has read.
    sessions = past.oldest_first[::-1]
    for session, read in zip(sessions, accumulate((each.size for each in sessions), initial=0), strict=False):
        for step in HISTORIES[session.host].steps(session, reading) if read < _MOST_BYTES else ():
            for folder, words in _commands_in(step, paths.home):
                place = paths.resolve(folder)
                if (inner := relative(place, paths.worktree_of(place))) is not None:
                    found[inner][words] += 1
    return found


def in_history(judge: Judge, typed: Typed) -> list[list[Mention]]:
    """Return a folder's checks, each as a source of its own, the most often run first."""
    counts: Counter[Words] = Counter()
    for words, runs in typed.get(judge.folder.path, Counter()).items():
        if plain := _without_options(words, judge):
            counts[plain] += runs
    often = ((words, runs) for words, runs in counts.most_common() if runs >= _FEWEST_RUNS)
    return [[Mention(words, Citation("", runs=runs), judge.folder.path)] for words, runs in often]


def _commands_in(step: PastStep, home: str) -> Iterator[tuple[str, Words]]:
    """Yield the folder and the words of each command that is no mere reading or editing of files."""
    if not ((call := step.event.call) and call.command and step.outcome == SUCCEEDED):
        return
    with contextlib.suppress(ScanError):
        for command in scan(call.command, is_powershell=call.is_powershell):
            if command.cwd is not None and not (command.kinds or command.incidental):
                folder = absolute(command.cwd, absolute(call.folder, step.event.cwd, home), home)
                forms = (form for form in command.forms if form[0] not in _LEFT_OFF)
                yield from [(folder, (*form,)) for form in forms if len(form) <= _MOST_WORDS][:1]


def _without_options(words: Words, judge: Judge) -> Words | None:
    """Return the same check in its plainest words. None if it is no check, or needs its options."""
    if not (checks := _checks_in(words, judge)):
        return None
    for plain in (tuple(filter(_is_plain, words)), tuple(takewhile(_is_plain, words))):
        if plain and _checks_in(plain, judge) == checks:
            return plain
    return None


def _checks_in(words: Words, judge: Judge) -> set[object]:
    return {each.task or each.slots for each in judge.commands(words, Citation(""))}


def _is_plain(word: str) -> bool:
    return word in _KEPT_OPTIONS or not (word.startswith("-") or "=" in word)
