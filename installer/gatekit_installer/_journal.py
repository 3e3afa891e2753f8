"""Applies plans under a write-ahead log: all or nothing, also across a crash.

An install's `wal.jsonl` gets "begin", a "write" ahead of each file, and then "commit", "rollback" or
"abandon". Until then, `undo/` holds what each file was.
"""

import contextlib
import fcntl
import hashlib
import json
import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gatekit_installer import _disk
from gatekit_installer._errors import InstallConflict, InstallError
from gatekit_installer._ledger import installs_home, manifest_file
from gatekit_installer._options import Options
from gatekit_installer._planning import Planned
from gatekit_installer._workspace import read_file

_VERSION = 1
_ENDS = ("commit", "rollback", "abandon")


@contextlib.contextmanager
def locked(options: Options) -> Iterator[None]:
    """One installer at a time for each user, since installs share files. Recovers from any crash first."""
    installs_home().mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(installs_home() / "lock", "ab") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            options.progress("Waiting for another gatekit to finish...")
            fcntl.flock(lock, fcntl.LOCK_EX)
        for journal in unfinished():
            options.warn(journal.undo())
        yield


def recover(options: Options) -> None:
    if unfinished():
        with locked(options):
            pass


def unfinished() -> "list[Journal]":
    """Latest first, which is the order to undo them in."""
    journals = [Journal(file.parent) for file in installs_home().glob("*/wal.jsonl")]
    begun = [(records[0]["time"], journal) for journal in journals if (records := journal.open_records())]
    return [journal for _, journal in sorted(begun, key=lambda each: each[0], reverse=True)]


@contextlib.contextmanager
def applying(plans: list[Planned]) -> Iterator[None]:
    """Write the plans, and roll them all back if that or the block fails. Hold the lock."""
    journals = []
    try:
        for planned in plans:
            if (
                planned.changes
                or read_file(manifest_file(planned.plan.install_id)) != planned.manifest.dump()
            ):
                journals.append(Journal(manifest_file(planned.plan.install_id).parent))
                journals[-1].apply(planned)
        yield
        for journal in journals:
            journal.end("commit")
    except BaseException as error:
        with contextlib.suppress(OSError):  # Then the next command does it.
            for journal in reversed(journals):
                journal.undo()
        if isinstance(error, OSError):
            raise InstallError(f"cannot write {error.filename or 'a file'}: {error.strerror}") from error
        raise


class Journal:
    def __init__(self, folder: Path) -> None:
        self.log, self.manifest, self.saved = folder / "wal.jsonl", folder / "manifest.json", folder / "undo"

    def apply(self, planned: Planned) -> None:
        shutil.rmtree(self.saved, ignore_errors=True)
        self.saved.mkdir(mode=0o700, parents=True)
        _disk.put(self.saved / "manifest", read_file(self.manifest), 0o600)
        files = []
        for number, change in enumerate(planned.changes):
            _disk.put(self.saved / str(number), change.before, 0o600)
            mode = stat.S_IMODE(change.path.stat().st_mode) if change.path.exists() else None
            files.append({"path": str(change.path), "after": _hash(change.after), "mode": mode})
        folders = {
            str(folder) for change in planned.changes for folder in change.path.parents if not folder.exists()
        }
        self._append(
            "begin",
            mode=planned.plan.mode,
            revision=planned.plan.revision,
            files=files,
            folders=sorted(folders),
        )
        _disk.put(self.manifest, planned.interim.dump(), 0o600)
        for number, change in enumerate(planned.changes):
            if read_file(change.path) != change.before:
                raise InstallConflict(f"{change.path} changed just now, perhaps in a running host. Try again")
            self._append("write", file=number)
            _disk.put(change.path, change.after, change.mode)
        _disk.remove_empty(planned.interim.folders)
        _disk.put(self.manifest, planned.manifest.dump(), 0o600)

    def undo(self) -> str:
        """Roll back what is open in the log, and say what became of it."""
        if not (records := self.open_records()):
            return ""
        begin, reached = records[0], [record["file"] for record in records[1:]]
        files = [
            (begin["files"][number], read_file(self.saved / str(number))) for number in reversed(reached)
        ]
        what = f"an interrupted {begin['mode']} ({self.log.parent.name})"
        for file, before in files:
            _disk.draft_of(Path(file["path"])).unlink(missing_ok=True)
            if _hash(read_file(Path(file["path"]))) not in (file["after"], _hash(before)):
                # Its old bytes would lose someone's edit. The manifest owns all that may be there.
                self.end("abandon")
                return f"{what} is partly in place, since {file['path']} has changed since. Run it again"
        for file, before in files:
            if read_file(Path(file["path"])) != before:
                _disk.put(Path(file["path"]), before, file["mode"])
        _disk.remove_empty(map(Path, begin["folders"]))
        _disk.put(self.manifest, read_file(self.saved / "manifest"), 0o600)
        self.end("rollback")
        return f"{what} was rolled back"

    def end(self, outcome: str) -> None:
        self._append(outcome)
        shutil.rmtree(self.saved, ignore_errors=True)

    def open_records(self) -> list[dict[str, Any]]:
        """From the last "begin" on, if nothing ended it."""
        records: list[dict[str, Any]] = []
        for line in (read_file(self.log) or b"").splitlines():
            with contextlib.suppress(ValueError, KeyError, TypeError):  # A line that a crash cut short.
                record = json.loads(line)
                if record["event"] in ("begin", *_ENDS):
                    records = [record] if record["event"] == "begin" else []
                elif records:
                    records.append(record)
        return records

    def _append(self, event: str, **details: object) -> None:
        record = {"version": _VERSION, "event": event, "time": time.time(), **details}
        _disk.append_line(self.log, json.dumps(record).encode())


def _hash(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
