"""The history readers: whatever a record holds, steps are well formed, and a stray line changes no step.

An input's first line picks a captured history. Each other line is `NUMBER VALUE`, and puts that JSON or text
in one of the history's places.
"""

import json
import zlib
from pathlib import Path

from tests.history.homes import CAPTURED, read, records_of, save, story
from tests.history.test_damage import assert_well_formed, places_in

NAMES = sorted(folder.name for folder in CAPTURED.iterdir())
SEEDS = [f"{name}\n{number} null\n{7 * number} Exit code 1" for name in NAMES for number in (11, 97)]
TOKENS = [
    *NAMES,
    "\n12 ",
    "null",
    "true",
    "-1",
    "1e308",
    "[]",
    "{}",
    '"\\ud83d"',
    '{"type":',
    "[[",
    "\\u0000",
]
TOKENS += ["Exit code ", "*** Update File: ", "tools.exec_command({cmd:", "file://", "0001-01-01T00:00", "@@"]
_TEXTS = {
    name: json.dumps(
        records_of(max((CAPTURED / name).rglob("*.jsonl"), key=lambda file: file.stat().st_size))
    )
    for name in NAMES
}


def check(text):
    name, *changes = text.split("\n")
    name = name if name in NAMES else NAMES[zlib.crc32(name.encode()) % len(NAMES)]
    host, records = name.partition("-")[0], json.loads(_TEXTS[name])
    places = [*places_in(records)]
    for place, _, value in (change.partition(" ") for change in changes):
        holder, key = places[zlib.crc32(place.encode()) % len(places)]
        try:
            holder[key] = json.loads(value)
        except (ValueError, RecursionError):
            holder[key] = value
    sessions, _ = read(host, file := save(Path("history.jsonl"), records))
    for step in (step for steps in sessions for step in steps):
        assert_well_formed(host, step)
    first, *rest = file.read_text().splitlines(keepends=True)
    file.write_text("".join([first, "?", *text.splitlines(), "\n", *rest]))
    assert [*map(story, read(host, file)[0])] == [*map(story, sessions)]
