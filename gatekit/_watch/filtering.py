"""Having git pick the watched entries from its index, which is many times faster than doing it here.

Pathspecs cannot take back an exclusion, so the patterns go to git as ignore rules, and it lists the
entries that they "ignore".
"""

from gatekit._globs import is_glob
from gatekit._watch.listing import COMMAND, Listing, path_of
from gatekit._watch.selection import Selection, encoded


def takes_whole_folders(selection: Selection) -> bool:
    """Whether everything under `selection.only_names()` is watched, so that nothing needs filtering."""
    names = selection.only_names()
    return all(
        watches and (not parts or (names is not None and len(parts) == 1))
        for watches, parts in selection.rules
    )


def command_for(selection: Selection) -> list[bytes] | None:
    """The git command that lists the watched entries, or None if git would read a pattern differently."""
    command = [b"-c", b"core.ignoreCase=false", *COMMAND.split(), b"--cached", b"--ignored"]
    for watches, parts in selection.rules:
        if not all(map(_git_reads_alike, parts)):
            return None
        option = "--exclude=" if watches else "--exclude=!"
        path = "".join("/" + part for part in parts)
        if parts:
            command.append(encoded(option + path))
        command.append(encoded(option + path + "/**"))
    # Git takes back nothing inside an ignored folder. So folders never count, and each file is judged.
    return [*command, b"--exclude=!*/"]


def mend_wide_names(watched: Listing, everything: Listing, selection: Selection) -> None:
    """To git, `?` and `[...]` stand for one byte. Judge again the names in which a character is longer."""
    if any("?" in part or "[" in part for _, parts in selection.rules for part in parts):
        for record in everything.records:
            if not record.isascii():
                path = path_of(record)
                watched.put_record(path, record if selection.includes(path) else None)


def filter_here(everything: Listing, selection: Selection) -> Listing:
    return Listing(
        b"".join(record + b"\0" for record in everything.records if selection.includes(path_of(record)))
    )


def _git_reads_alike(part: str) -> bool:
    if part == "**" or not is_glob(part):
        return True
    if "**" in part or part.endswith("\\"):
        return False
    for after_bracket in part.replace("\\\\", "_").replace("\\[", "_").split("[")[1:]:
        members, closed, _ = after_bracket.partition("]")
        if not closed or not _is_plain_class(members[members.startswith(("!", "^")) :]):
            return False
    return True


def _is_plain_class(members: str) -> bool:
    """Whether it holds only ASCII letters and digits, and rising ranges of them."""
    pieces = members.split("-")
    return all(piece.isascii() and piece.isalnum() for piece in pieces) and all(
        pieces[at - 1][-1] <= pieces[at][0] for at in range(1, len(pieces))
    )
