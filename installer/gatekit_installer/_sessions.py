"""What hooks have left behind: an install's sessions, and its lines in the log."""

import json
from pathlib import Path
from typing import Any

from gatekit import _log
from gatekit._install import Install
from gatekit._session import Session


def sessions_of(install: Install) -> list[Session]:
    """Those in its project, most recently used first."""
    found = []
    for file in Path(install.sessions_folder()).glob(f"{install.host}.*.json"):
        session = Session(str(file))
        session.load()
        if install.scope == "user" or session.state.root == install.root:
            found.append(session)
    return sorted(found, key=last_used, reverse=True)


def last_used(session: Session) -> float:
    try:
        return Path(session.path).stat().st_mtime
    except OSError:
        return 0


def last_fired(install: Install) -> float | None:
    """When the host last ran a hook that reached the evaluator, going by the log."""
    times = []
    for file in (Path(_log.log_path() + ".1"), Path(_log.log_path())):
        for line in file.read_bytes().splitlines() if file.is_file() else ():
            try:
                entry: dict[str, Any] = json.loads(line)
                is_here = install.scope == "user" or entry["root"] == install.root
                if (
                    is_here
                    and (entry["name"], entry["host"]) == (install.name, install.host)
                    and "tool" in entry
                ):
                    times.append(float(entry["time"]))
            except (ValueError, KeyError, TypeError):
                continue
    return max(times, default=None)
