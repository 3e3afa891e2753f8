"""Reads git's index file directly, for the questions that git is much slower to answer."""

from _stat import S_ISREG

from gatekit._system import disk
from gatekit._watch.selection import encoded

_SUBMODULE_MODE = (0o160000).to_bytes(4)
_HEADERS_OF_ALIGNED_FORMATS = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")
_SHORT_BYTES = 200_000  # About 2,000 files.
_CHOSEN: dict[bytes, bytes] = {}


def use_index(worktree: str, file: str) -> None:
    """Have this process go by another index for one work tree: the one that git is about to commit."""
    _CHOSEN[encoded(worktree)] = encoded(file)


def chosen_index(root: bytes) -> bytes | None:
    return _CHOSEN.get(root)


class IndexFile:
    def __init__(self, root: bytes) -> None:
        self._folder = root + b"/.git"
        if S_ISREG(disk.mode(self._folder, follow=True)):
            pointer = disk.read(self._folder).removeprefix(b"gitdir: ").rstrip(b"\r\n")
            self._folder = pointer if pointer.startswith(b"/") else root + b"/" + pointer
        self._path = chosen_index(root) or self._folder + b"/index"

    def stamp(self) -> tuple[int, int] | None:
        """A value that changes whenever the index is rewritten. None if there is no index."""
        found = disk.status(self._path, follow=True)
        return (found.st_ino, found.st_mtime_ns) if found else None

    def is_short(self) -> bool:
        found = disk.status(self._path, follow=True)
        return not found or (found.st_size < _SHORT_BYTES and not self._is_split())

    def may_list_submodules(self) -> bool:
        """Whether the index might hold a submodule. Looks for its mode, which every format stores as is."""
        if not self.stamp() or self._is_split():
            return True
        content = disk.read(self._path)
        alignment = 4 if content.startswith(_HEADERS_OF_ALIGNED_FORMATS) else 1
        at = content.find(_SUBMODULE_MODE)
        while at >= 0 and at % alignment:
            at = content.find(_SUBMODULE_MODE, at + 1)
        return at >= 0

    def _is_split(self) -> bool:
        """Whether it may keep its entries in another file."""
        return any(name.startswith(b"sharedindex.") for name in disk.names_in(self._folder))
