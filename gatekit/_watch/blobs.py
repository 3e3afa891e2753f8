"""Reads versions of files from git's index or from a commit."""

from collections.abc import Iterator

from gatekit._text.changes import BINARY_PROBE, LARGEST_FILE, is_binary
from gatekit._watch.git import Git
from gatekit._watch.selection import decoded, encoded

_AT_ONCE = 100  # Their ids fit into a pipe on any system.
_MOST_NAMED = 200  # Git tries each named path on each file, so past this it is faster to list them all.


def read_versions(git: Git, commit: str, paths: list[str]) -> dict[str, bytes | None]:
    """Return each regular file's content: a binary one's start, and None if too large. "" is the index."""
    ids = _ids_of(git, commit, {*map(encoded, paths)})
    sizes: dict[bytes, int] = {}
    for batch in _batches(dict.fromkeys(ids.values(), 0)):
        lines = _ask(git, b"--batch-check=%(objectsize)", batch).split()
        sizes.update(zip(batch, map(int, lines), strict=True))
    blobs = {}
    for batch in _batches({name: size for name, size in sizes.items() if size <= LARGEST_FILE}):
        output, end = _ask(git, b"--batch", batch), -1
        for name in batch:
            start = output.index(b"\n", end + 1) + 1
            data = output[start : (end := start + sizes[name])]
            blobs[name] = data[:BINARY_PROBE] if is_binary(data) else data
    return {decoded(path): blobs.get(name) for path, name in ids.items()}


def _ids_of(git: Git, commit: str, paths: set[bytes]) -> dict[bytes, bytes]:
    command = b"ls-tree -r -z " + encoded(commit) if commit else b"ls-files -z --stage"
    ids = {}
    for record in git.ask_about(command, [b"."] if len(paths) > _MOST_NAMED else [*paths]).split(b"\0")[:-1]:
        about, _, path = record.partition(b"\t")
        mode, second, third = about.split()
        # Not a link, nor one side of a conflict.
        if path in paths and mode.startswith(b"100") and (commit or third == b"0"):
            ids[path] = third if commit else second
    return ids


def _batches(sizes: dict[bytes, int]) -> Iterator[list[bytes]]:
    """Group ids so that no one answer takes much memory."""
    batch, total = [], 0
    for name, size in sizes.items():
        batch.append(name)
        total += size
        if len(batch) == _AT_ONCE or total > LARGEST_FILE:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _ask(git: Git, option: bytes, ids: list[bytes]) -> bytes:
    return git.output(*git.run_afresh([b"cat-file", option], feed=b"\n".join(ids) + b"\n"))
