"""An in-memory overlay on the disk. Planning writes only here, so a preview and an install cannot differ."""

import functools
from dataclasses import dataclass
from pathlib import Path

from gatekit_installer._errors import ConfigClobber
from gatekit_installer._system import disk
from gatekit_installer._system.folders import real_path


@dataclass(frozen=True)
class Change:
    path: Path
    before: bytes | None
    after: bytes | None
    mode: int | None


def read_file(path: Path) -> bytes | None:
    """Return the file's content, or None if it does not exist. Raise ConfigClobber if it cannot be read."""
    try:
        if path.exists() and not path.is_file():
            raise ConfigClobber(f"{path} is not a regular file. Move it away")
        return disk.read(path)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigClobber(f"{path} cannot be read ({error.strerror})") from None


class Workspace:
    def __init__(self) -> None:
        self.real = functools.cache(real_path)  # Writes go to a link's target, so a dotfile stays linked.
        self._on_disk: dict[Path, bytes | None] = {}
        self._planned: dict[Path, bytes | None] = {}
        self._modes: dict[Path, int | None] = {}

    def copy(self) -> "Workspace":
        twin = Workspace()
        twin._on_disk, twin._planned, twin._modes = self._on_disk, dict(self._planned), dict(self._modes)
        twin.real = self.real
        return twin

    def read(self, path: Path) -> bytes | None:
        path, as_named = self.real(path), path
        if path not in self._on_disk:
            self._on_disk[path] = read_file(as_named)
        return self._planned.get(path, self._on_disk[path])

    def write(self, path: Path, data: bytes | None, mode: int | None = None) -> None:
        """Plan to write `data` to `path`, or to delete the file if `data` is None."""
        if data != self.read(path):
            self._planned[self.real(path)], self._modes[self.real(path)] = data, mode

    def is_outdated(self) -> bool:
        """Whether any file has changed on disk since it was read."""
        return not all(disk.holds(path, data) for path, data in self._on_disk.items())

    def changes_since(self, earlier: "Workspace") -> list[Change]:
        """Return the differences from `earlier`, in the order planned, which is the order to apply."""
        return [
            Change(path, earlier.read(path), data, self._modes[path])
            for path, data in self._planned.items()
            if data != earlier.read(path)
        ]
