"""Selects watched entries by their two ends, which for a short listing is quicker than another run of git."""

from gatekit._text.globs import is_glob
from gatekit._watch.listing import Listing
from gatekit._watch.selection import Parts, Selection, encoded


def are_plain(selection: Selection) -> bool:
    """Whether each pattern is a path, or else a name or an ending that counts in any folder."""
    return not selection.fold and all(
        not is_glob(parts[1].removeprefix("*") if len(parts) == 2 and parts[0] == "**" else "".join(parts))
        for _, parts in selection.rules
    )


def select(selection: Selection, listing: Listing) -> Listing:
    """Return the watched records. The patterns have to be plain."""
    records = listing.records()
    runs: list[tuple[bool, list[Parts]]] = []
    for watches, parts in selection.rules:
        if not runs or runs[-1][0] != watches:
            runs.append((watches, []))
        runs[-1][1].append(parts)
    kept: list[bytes] = []
    for watches, patterns in runs:
        matching = _matching(patterns, records, listing.text)
        if kept or not watches:
            chosen = {*kept, *matching} if watches else {*kept}.difference(matching)
            matching = [record for record in records if record in chosen]
        kept = matching
    return Listing(b"\0".join([*kept, b""]))


def _matching(patterns: list[Parts], records: list[bytes], text: bytes) -> list[bytes]:
    """Return the records whose file matches a pattern, or lies in a folder that does."""
    if () in patterns:
        return records
    paths, endings = set(), []
    for parts in patterns:
        if parts[0] != "**":
            paths.add(encoded("/".join(parts)))
        elif parts[1].startswith("*"):
            endings.append(encoded(parts[1][1:]))
        else:
            paths.add(encoded(parts[1]))
            endings.append(encoded("/" + parts[1]))
    starts, ends = tuple(path + b"/" for path in paths), tuple(endings)
    middles = [end + b"/" for end in ends if end + b"/" in text]
    at = text.find(b"\t") + 1  # The same in every record.
    return [
        record
        for record in records
        if (path := record[at:]).endswith(ends)
        or path.startswith(starts)
        or path in paths
        or (middles and any(middle in path for middle in middles))
    ]
