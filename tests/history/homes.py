"""Scratch home folders with histories in them, and short descriptions of what is read there."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from gatekit_installer._history.model import Reading
from gatekit_installer._hosts.histories import HISTORIES
from gatekit_installer._system.folders import home_folder

SAMPLES, CAPTURED = Path(__file__).parent / "samples", Path(__file__).parent / "captured"
PROJECT = "/home/user/project"
# Where each host keeps what is in its captured folders.
PLACES = {
    "claude": ".claude/projects/-home-user-project",
    "codex": ".codex/sessions/2026/12/31",
    "gemini": ".gemini/tmp/project",
    "opencode": ".local/share/opencode",
    "copilot": ".copilot/session-state",
    "qwen": ".qwen/projects/-home-user-project",
    "kimi": ".kimi-code/sessions/wd_project",
}
OPENCODE_TABLES = {
    "session": "id, parent_id, directory, time_created, time_updated",
    "message": "id, session_id, time_created, data",
    "part": "id, message_id, session_id, data",
}


def enter_home(home, monkeypatch):
    for name in [*os.environ]:
        if name.endswith(("_HOME", "_DIR", "_DB")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    assert home_folder() == home


def put_captured(home, name):
    """Copy a captured history, such as `codex-legacy`, to its place, and return that."""
    place = home / PLACES[name.partition("-")[0]]
    shutil.copytree(CAPTURED / name, place, dirs_exist_ok=True)
    if (dump := place / "rows.jsonl").exists():
        with closing(sqlite3.connect(place / "opencode.db")) as database:
            fill_database(database, records_of(dump))
        dump.unlink()
    return place


def fill_database(database, rows):
    database.execute("PRAGMA journal_mode = WAL")
    for table, columns in OPENCODE_TABLES.items():
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for row in rows:
        places = ":" + OPENCODE_TABLES[row["table"]].replace(", ", ", :")
        values = row | {"data": json.dumps(row.get("data"))}
        database.execute(f"INSERT INTO {row['table']} VALUES ({places})", values)
    database.commit()


def records_of(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


def save(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(record) + "\n" for record in records))
    return file


def read(host, file=None):
    """Return the steps of each session in the home folder, or in `file`, and what was skipped."""
    reader, reading = HISTORIES[host], Reading()
    sessions = reader.sessions_in(file, reading) if file else reader.sessions(reading)
    return [[*reader.steps(session, reading)] for session in sessions], dict(reading.skipped)


def story(steps):
    """Describe each step in a few words."""

    def told(step):
        if not (call := step.event.call):
            return step.event.kind
        subject = call.command or " ".join([call.kind, *map(os.path.basename, call.paths)])
        return f"{subject}: {step.outcome if step.has_run else 'refused'}"

    return [*map(told, steps)]
