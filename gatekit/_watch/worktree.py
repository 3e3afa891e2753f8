"""Computes the index entries that `git add` would make, without adding anything."""

from _stat import S_ISDIR, S_ISLNK, S_ISREG

from gatekit._system import disk
from gatekit._system.errors import ReadError, shown
from gatekit._watch.git import Git
from gatekit._watch.hashes import blob_hasher
from gatekit._watch.listing import FILE, LINK, IndexEntry, Listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from os import stat_result


class WorkTree:
    def __init__(self, git: Git, index: Listing, *, converts: bool) -> None:
        self._git = git
        self._index = index
        self._real_folders = {b"": True}
        self._id_length = index.id_length()
        self._converts = converts or not self._id_length

    def status(self, path: bytes) -> "stat_result | None":
        """Stat a path. None if it is missing, or behind a linked folder, where git counts it as deleted."""
        return disk.status(self._full(path)) if self.has_folder(path.rpartition(b"/")[0]) else None

    def has_folder(self, path: bytes) -> bool:
        if path not in self._real_folders:
            found = self.status(path)
            self._real_folders[path] = found is not None and S_ISDIR(found.st_mode)
        return self._real_folders[path]

    def entries(self, paths: set[bytes]) -> dict[bytes, IndexEntry | None]:
        """Compute each path's index entry, or None if it is neither a file nor a link."""
        entries: dict[bytes, IndexEntry | None] = dict.fromkeys(paths)
        new: list[bytes] = []
        edited: dict[bytes, bytes] = {}
        for path in sorted(paths):
            found = self.status(path)
            if found and S_ISLNK(found.st_mode):
                entries[path] = LINK, self._link_id(path)
            elif found and S_ISREG(found.st_mode):
                if not self._converts:
                    entries[path] = FILE, self._verbatim_id(path, found.st_size)
                elif (indexed := self._index.entry(path)) is None:
                    new.append(path)
                elif (verbatim_id := self._verbatim_id(path, found.st_size)) == indexed[1]:
                    entries[path] = FILE, verbatim_id
                else:
                    edited[path] = verbatim_id
        ids = self._converted_ids([*new, *edited])
        for path in self._keeping_crlf([path for path in edited if ids[path] != edited[path]]):
            ids[path] = edited[path]
        return entries | {path: (FILE, blob_id) for path, blob_id in ids.items()}

    def _converted_ids(self, paths: list[bytes]) -> dict[bytes, bytes]:
        """Have git hash the files, since only it knows which line ends, encodings and filters it converts."""
        ids = self._git.ask_about(b"hash-object", paths).split()
        if len(ids) != len(paths):
            raise ReadError(f"git hashed {len(ids)} of {len(paths)} files in {shown(self._git.root)}")
        return dict(zip(paths, ids, strict=True))

    def _keeping_crlf(self, paths: list[bytes]) -> set[bytes]:
        """The paths that `git add` would not convert, as they have CRLF in the index. `hash-object` would."""
        kept = set()
        for record in self._git.ask_about(b"ls-files -z --eol", paths).split(b"\0")[:-1]:
            line_ends, _, path = record.partition(b"\t")
            in_index, _, attribute, *_ = line_ends.split()
            if in_index in (b"i/crlf", b"i/mixed") and attribute in (b"attr/", b"attr/text=auto"):
                kept.add(path)
        return kept.intersection(paths)

    def _verbatim_id(self, path: bytes, size: int) -> bytes:
        hasher = blob_hasher(size, self._id_length)
        disk.feed(self._full(path), hasher.update)
        return hasher.hexdigest().encode()

    def _link_id(self, path: bytes) -> bytes:
        self._id_length = self._id_length or len(self._git.ask(b"hash-object --stdin"))
        target = disk.link_target(self._full(path))
        hasher = blob_hasher(len(target), self._id_length)
        hasher.update(target)
        return hasher.hexdigest().encode()

    def _full(self, path: bytes) -> bytes:
        return self._git.root + b"/" + path
