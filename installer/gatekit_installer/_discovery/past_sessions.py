"""Finds the past sessions that a command means, in the hosts' own history."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from gatekit._facade.store import DiskPaths, relative
from gatekit_installer._errors import InstallError
from gatekit_installer._history.model import OTHER_PROJECT, PastSession, Reading
from gatekit_installer._hosts.histories import HISTORIES


class PastSessions:
    """A project's sessions, its worktrees' too, which are listed only once. None stands for any folder."""

    def __init__(self, root: Path | None, hosts: Iterable[str] = HISTORIES) -> None:
        self.root, self.hosts, self.reading = root, [*dict.fromkeys(hosts)], Reading()

    @cached_property
    def oldest_first(self) -> list[PastSession]:
        """In this order, a session is read before a fork, which starts with a poorer copy of it."""
        found = [session for host in self.hosts for session in HISTORIES[host].sessions(self.reading)]
        if self.root:
            paths = DiskPaths(str(self.root))
            own = [session for session in found if is_in_project(session.folder, paths)]
            self.reading.skipped[OTHER_PROJECT] += len(found) - len(own)
            found = own
        return sorted(found, key=lambda session: session.started)

    def in_file(self, file: Path) -> list[PastSession]:
        """Return the sessions in a file of any of the hosts, whatever their project."""
        for host in self.hosts:
            if found := HISTORIES[host].sessions_in(file, self.reading):
                return found
        hosts = ", ".join(self.hosts)
        raise InstallError(f"{file} holds no session of {hosts}. Is it a host's own transcript?")


def is_in_project(folder: str, paths: DiskPaths) -> bool:
    return folder.startswith("/") and relative(paths.resolve(folder), paths.worktree_of(folder)) is not None
