"""Git's sorted list of index entries, into which the work tree's differences are spliced.

A record is `H 100644 <id> 0<tab><path>`: a tag, the mode, the blob's id and the merge stage.
"""

from _bisect import bisect_left, bisect_right

from gatekit._watch.hashes import digest_of

COMMAND = b"ls-files -z --stage -v"

FILE = b"100644"
LINK = b"120000"
SUBMODULE = b"160000"

# A file's mode, FILE or LINK, and its blob's id.
Entry = tuple[bytes, bytes]


class Listing:
    def __init__(self, output: bytes) -> None:
        self.records = output.split(b"\0")[:-1]

    def unusual(self) -> list[bytes]:
        """The records of submodules, conflicts and files that git was told not to look at."""
        # Every other tag sorts after H, and every other mode before a submodule's.
        return [record for record in self.records if record > b"H 16"]

    def entry(self, path: bytes) -> Entry | None:
        at = bisect_left(self.records, path, key=path_of)
        if at == len(self.records) or path_of(self.records[at]) != path:
            return None
        _, mode, blob_id, _ = self.records[at].split(b" ", 3)
        return FILE if mode == b"100755" else mode, blob_id

    def put(self, path: bytes, entry: Entry | None) -> None:
        self.put_record(path, None if entry is None else b"H %b %b 0\t%b" % (*entry, path))

    def put_record(self, path: bytes, record: bytes | None) -> None:
        """Replace all that is listed for `path`, which in a conflict is several records."""
        start = bisect_left(self.records, path, key=path_of)
        end = bisect_right(self.records, path, start, min(start + 3, len(self.records)), key=path_of)
        self.records[start:end] = [record] if record else []

    def digest(self) -> bytes:
        """Covers names and content: not the executable bit, nor whether a file is checked out."""
        text = b"\0".join([b"", *self.records])
        if self.records and max(self.records) > b"I":
            text = text.replace(b"\0S ", b"\0H ").replace(b"\0s ", b"\0H ")
        return digest_of(text.replace(b"\0H 100755", b"\0H 100644"))


def path_of(record: bytes) -> bytes:
    return record.partition(b"\t")[2]


def is_submodule(record: bytes) -> bool:
    return record.startswith(SUBMODULE, 2)


def is_skipped(record: bytes) -> bool:
    """Whether it has the skip-worktree bit, as files outside a sparse checkout do."""
    return record.startswith((b"S", b"s"))
