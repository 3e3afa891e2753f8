"""A person's view of sessions: finding them, lifting a gate, and undoing that."""

import json
from pathlib import Path
from typing import Any

from gatekit import _log
from gatekit._install import Install
from gatekit._session import Session
from gatekit_installer._errors import InstallError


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


def set_lifted(install: Install, session: Session, gates: list[str], *, lifted: bool) -> None:
    """Undoing a lift also shuts the gate, as in a new session."""
    with session:
        state = session.state
        state.lifted = [name for name in state.lifted if name not in gates] + (gates if lifted else [])
        if not lifted:
            state.reset = [name for name in state.reset if name not in gates]
            for by_key in (state.earned_at, state.earned_on, state.refusals, state.streaks):
                for key in [key for key in by_key if key.partition(":")[0] in gates]:
                    del by_key[key]
        # With no summary, the shim hands the next call to the evaluator, which writes a new one.
        if not session.save(""):
            raise InstallError(session.fault)
    where = {"name": install.name, "host": install.host, "root": state.root, "session": state.session}
    _log.append([where | {"what": "lifted" if lifted else "shut by hand", "gate": gate} for gate in gates])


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
