"""Asks a disk which names it takes for the same, and how it has stored them. Nothing here writes.

A Mac's usual disk ignores letter case and Unicode form. Its case-sensitive one ignores only the form.
"""

from gatekit._system import files
from gatekit._text.paths import caseless, composed, parent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._text.paths import Folding

_MOST_LISTINGS = 1000
_listings: dict[str, tuple[str, set[str]]] = {}  # By folder: its version, and the names in it.


def stored_name(folder: str, name: str) -> str:
    """Return the name of the entry that `name` leads to. With no such entry, return `name`."""
    if not files.exists(f"{folder}/{name}") or name in (names := _names_in(folder)):
        return name
    for fold in (composed, caseless):
        wanted = fold(name)
        if found := [each for each in names if fold(each) == wanted]:
            return found[0]
    return name


def ignores_case(folder: str) -> bool:
    """Whether the disk ignores case in this folder. One that has no name to try goes by the folder above."""
    while True:
        try:
            for path in files.iterate(folder or "/"):
                name = path.rpartition("/")[2]
                if name.isascii() and name.swapcase() != name:
                    return _is_alias(folder, name.swapcase())
        except (OSError, ValueError):
            pass
        if not folder:
            return False
        folder = parent(folder)


def ignores_form(path: str) -> bool:
    """Whether the disk finds some name on this path in both Unicode forms."""
    from unicodedata import normalize

    while not path.isascii():
        path, _, name = path.rpartition("/")
        forms = {normalize("NFC", name), normalize("NFD", name)}
        if len(forms) == 2 and any(_is_alias(path, each) for each in forms):
            return True
    return False


def folding_in(folder: str) -> "Folding | None":
    """Return how a tree's names are compared, going by its top."""
    return caseless if ignores_case(folder) else None


def forget_listings() -> None:
    """Start afresh. A folder's version misses a change within the same tick of the clock."""
    _listings.clear()


def _is_alias(folder: str, name: str) -> bool:
    """Whether `name` leads to an entry that is listed under another. Not all disks have inodes to go by."""
    return files.exists(f"{folder}/{name}") and name not in _names_in(folder)


def _names_in(folder: str) -> set[str]:
    version = files.version_of(folder or "/")
    if folder not in _listings or _listings[folder][0] != version:
        if len(_listings) >= _MOST_LISTINGS:
            _listings.clear()
        _listings[folder] = version, {*files.names_in(folder or "/")}
    return _listings[folder][1]
