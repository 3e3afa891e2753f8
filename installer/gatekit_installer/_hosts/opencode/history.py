"""opencode's database: a session has messages, which have parts. A subagent has a session of its own."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from gatekit._facade.events import FAILED, UNKNOWN, codec_for
from gatekit_installer._history.builder import StepBuilder
from gatekit_installer._history.model import (
    UNKNOWN_RECORD,
    UNREADABLE,
    UNREADABLE_FILE,
    UNSUPPORTED_FILE,
    PastSession,
    PastStep,
    Reading,
)
from gatekit_installer._history.reader import HistoryReader
from gatekit_installer._history.records import WRONG_SHAPE, Record, parse_json, seconds, string
from gatekit_installer._history.subagents import families_of, merged
from gatekit_installer._hosts.opencode.database import open_database
from gatekit_installer._system.folders import xdg_home

_IGNORED_PARTS = (
    "agent",
    "compaction",
    "file",
    "patch",
    "reasoning",
    "retry",
    "snapshot",
    "step-start",
    "subtask",
)
_REFUSALS = ("The user rejected permission", "The user has specified a rule", "gatekit")
_USERS_OWN_CALL = "The following tool was executed by the user"
_SESSIONS = """
    SELECT id, coalesce(parent_id, ''), directory, time_created, time_updated,
        (SELECT count(*) FROM part WHERE session_id = session.id)
    FROM session ORDER BY time_created
"""
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


@dataclass(frozen=True)
class OpencodeSession(PastSession):
    children: tuple[tuple[float, str], ...] = ()
    """When each subagent's session began, and its id."""


class OpencodeSteps(StepBuilder):
    """Its records are messages, each with its `parts`."""

    codec = codec_for("opencode")
    _is_users_call = False

    def take(self, record: Record) -> None:
        parts = defaultdict(list)
        for part in record["parts"]:
            with self.counting_unknown():
                if part["type"] not in ("text", "tool", "step-finish", *_IGNORED_PARTS):
                    raise LookupError
                parts[part["type"]].append(part)
        if record.get("role") == "user":
            self._user_message(record, parts["text"])
        elif parts["tool"] and not self._is_users_call:
            for part in sorted(parts["tool"], key=_end_of):
                with self.counting_unknown():
                    self._call(part, (record.get("path") or {}).get("cwd"))
        elif any(part["reason"] == "stop" for part in parts["step-finish"]) and not record.get("summary"):
            self.time = max(self.time, seconds(record["time"].get("completed") or record["time"]["created"]))
            self.stop(f"{record['time']['created']} stop")

    def _user_message(self, message: Record, texts: list[Record]) -> None:
        self._is_users_call = any(part["text"] == _USERS_OWN_CALL for part in texts)
        if own := [part["text"] for part in texts if not part.get("synthetic")]:
            # A fork gives its copies new ids, and keeps their times.
            self.time = seconds(message["time"]["created"])
            self.prompt(f"{self.time} prompt", "\n".join(own))

    def _call(self, part: Record, folder: object) -> None:
        call_id, state = part["callID"], part["state"]
        if state["status"] == "pending":  # The model had not finished writing it.
            return
        self.time, self.cwd = seconds(_end_of(part)), string(folder) or self.cwd
        self.begin(f"{state['time']['start']} {call_id}", call_id, part["tool"], state["input"])
        error, details = string(state.get("error")), state.get("metadata") or {}
        if state["status"] == "completed":
            if details.get("exists") is False:
                self.note_text_before(call_id, details.get("filepath"), None)
            self.finish(call_id, {"tool_response": {"output": state["output"], "metadata": details}})
        elif not error or error.startswith("Tool execution aborted"):
            self.finish(call_id, {}, outcome=UNKNOWN)
        elif part["tool"] == "bash" or error.startswith(_REFUSALS):  # A command that ran has completed.
            self.refuse(call_id)
        else:
            self.finish(call_id, {}, outcome=FAILED)


def _end_of(part: Record) -> float:
    with suppress(*WRONG_SHAPE):
        times = part["state"]["time"]
        return float(times.get("end") or times["start"])
    return 0


class OpencodeHistory(HistoryReader):
    host = "opencode"

    def sessions(self, reading: Reading) -> Iterator[PastSession]:
        folder = xdg_home("XDG_DATA_HOME", ".local/share") / "opencode"
        named = folder / os.environ.get("OPENCODE_DB", "opencode.db")
        # Each release channel has its own.
        files = dict.fromkeys([*([named] if os.path.exists(named) else []), *folder.glob("opencode*.db")])
        for file in files:
            try:
                if file.stat().st_size or not file.is_file():
                    yield from self._sessions_in(file, reading)
            except (sqlite3.Error, OSError):
                reading.skipped[UNREADABLE_FILE] += 1
        if not files:  # Early versions kept JSON files, which later ones move into the database.
            reading.skipped.update(UNSUPPORTED_FILE for _ in folder.glob("storage/session/*/*.json"))

    def sessions_in(self, file: Path, reading: Reading) -> list[PastSession]:
        try:
            return self._sessions_in(file, reading)
        except (sqlite3.Error, OSError):
            return []

    def _sessions_in(self, file: Path, reading: Reading) -> list[PastSession]:
        rows = {}
        with closing(open_database(file, reading)) as database:
            for key, parent, folder, created, updated, parts in database.execute(_SESSIONS):
                try:
                    place = (parent.decode(), os.fsdecode(folder))
                    rows[key.decode()] = _Row(*place, seconds(created), seconds(updated), parts)
                except WRONG_SHAPE:
                    reading.skipped[UNKNOWN_RECORD] += 1
        families = families_of({key: row.parent for key, row in rows.items()})
        # To measure the parts would be to read them all.
        bytes_a_part = file.stat().st_size / (sum(row.parts for row in rows.values()) or 1)
        return [
            OpencodeSession(
                self.host,
                root,
                rows[root].folder,
                file,
                last_used=max(rows[key].updated for key in family),
                size=int(bytes_a_part * sum(rows[key].parts for key in family)),
                started=rows[root].created,
                is_subagent=bool(rows[root].parent),
                children=tuple((rows[key].created, key) for key in family if key != root),
            )
            for root, family in families.items()
        ]

    def steps(self, session: PastSession, reading: Reading) -> Iterator[PastStep]:
        def read(key: str, *, is_subagent: bool) -> Iterator[PastStep]:
            builder = OpencodeSteps(session, reading, is_subagent=is_subagent)
            return builder.steps(_messages(database, key, reading))

        children = session.children if isinstance(session, OpencodeSession) else ()
        try:
            with closing(open_database(session.file, Reading())) as database:
                subagents = [(created, read(key, is_subagent=True)) for created, key in children]
                yield from merged(read(session.id, is_subagent=session.is_subagent), subagents)
        except (sqlite3.Error, OSError):
            reading.skipped[UNREADABLE_FILE] += 1
        reading.advance(session.size)


@dataclass(frozen=True)
class _Row:
    parent: str
    folder: str
    created: float
    updated: float
    parts: int


def _messages(database: sqlite3.Connection, session: str, reading: Reading) -> Iterator[Record]:
    def parsed(data: bytes) -> Iterator[Record]:
        try:
            yield {**parse_json(data)}
        except WRONG_SHAPE:
            reading.skipped[UNREADABLE] += 1

    for key, data in database.execute(_MESSAGES, [session]):
        rows = database.execute(_PARTS, [key.decode(errors="replace") if isinstance(key, bytes) else key])
        yield next(parsed(data), {}) | {"parts": [part for (row,) in rows for part in parsed(row)]}
