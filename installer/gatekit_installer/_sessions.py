"""What hooks have left behind: an install's sessions, and its lines in the log."""

from pathlib import Path

from gatekit._install import Install
from gatekit._session import Session
from gatekit_installer._history import newest_first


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
    for record in newest_first(f'"{install.host}"'):
        is_here = install.scope == "user" or record.root == install.root
        if is_here and (record.name, record.host) == (install.name, install.host) and record.tool is not None:
            return record.time
    return None
