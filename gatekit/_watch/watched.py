"""The watched files of a project and of the home folder, taken together."""

import sys

from gatekit._system import disk, files
from gatekit._system.errors import ReadError, shown
from gatekit._system.names import folding_in
from gatekit._system.processes import own_environment
from gatekit._watch.content import summary_of
from gatekit._watch.git import Answers, Git, find_git, is_repository
from gatekit._watch.repository import Repository
from gatekit._watch.selection import Selection, decoded, encoded


class Watched:
    """The files under `root` (or `~/`) that match `patterns`, as they are when first asked about.

    To ask both questions, ask `is_clean` first: all of git's work then runs at once. Those that share
    `answers` ask git only what none of them has asked.
    """

    def __init__(self, root: str, patterns: list[str], answers: Answers | None = None) -> None:
        self._root = root.encode(sys.getfilesystemencoding(), "surrogateescape")
        self._patterns, self._answers = patterns, answers
        self._repository: Repository | None = None
        self._digests: dict[bytes, bytes] | None = None
        self._converts = True
        self._unconverted: Watched | None = None

    def unconverted(self) -> "Watched":
        """Return these files as if git converted no line ends and ran no filter, which is quicker to learn.

        Converting twice changes nothing more, so a fingerprint from this that is known is the true one.
        """
        if not self._unconverted:
            self._unconverted = Watched(decoded(self._root), self._patterns, self._answers)
            self._unconverted._converts = False
        return self._unconverted

    def fingerprint(self, folder: str = "") -> str:
        """Return a short string that is equal exactly when the watched files' names and content are.

        With a `folder`, only its files count, and it is empty if there are none.
        """
        digests = self._scan(with_head=False)
        if not folder:
            return summary_of(digests)
        if self._repository:
            return self._repository.content.fingerprint_of(folder)
        from gatekit._watch.walk import project_digest

        place, selection = self._root + b"/" + encoded(folder), _selections(self._root, self._patterns)[0]
        return project_digest(place, selection.inside(encoded(folder))).hex() if disk.is_folder(place) else ""

    def staged(self) -> list[str]:
        """Return the paths in which git's index differs from HEAD. Outside git there are none."""
        self._scan(with_head=True)
        return [*map(decoded, self._repository.staged())] if self._repository else []

    def unstaged(self) -> list[str]:
        self._scan(with_head=False)
        found = self._repository and {*self._repository.unstaged, *self._repository.moved_submodules()}
        return sorted(map(decoded, found or ()))

    def untracked(self) -> list[str]:
        self._scan(with_head=False)
        return sorted(map(decoded, self._repository.untracked)) if self._repository else []

    def moved_submodules(self) -> list[str]:
        self._scan(with_head=False)
        return [*map(decoded, self._repository.moved_submodules())] if self._repository else []

    def changed_in_submodules(self) -> list[str]:
        self._scan(with_head=False)
        return [*map(decoded, self._repository.changed_in_submodules())] if self._repository else []

    def differing_from(self, other: "Watched") -> list[str]:
        """Return the paths in which two fingerprinted states of a git work tree differ."""
        if not (self._repository and other._repository):
            return []
        return self._repository.content.differing_from(other._repository.content)

    def is_empty(self) -> bool:
        return not self._scan(with_head=False)

    def is_clean(self) -> bool:
        """Whether the watched files equal HEAD, in the work tree and in the index."""
        digests = self._scan(with_head=True)
        return self._repository is not None and b"~" not in digests and self._repository.is_clean()

    def _scan(self, with_head: bool) -> dict[bytes, bytes]:
        """Return a digest for each place with watched files: a work tree, a plain folder, the home folder."""
        if self._digests is None:
            in_project, at_home = _selections(self._root, self._patterns)
            digests = self._scan_project(in_project, with_head) | {b"~": _scan_home(at_home)}
            self._digests = {place: digest for place, digest in digests.items() if digest}
        return self._digests

    def _scan_project(self, selection: Selection, with_head: bool) -> dict[bytes, bytes]:
        if not disk.is_folder(self._root + b"/"):
            raise ReadError(f"{shown(self._root)} is not a folder")
        if is_repository(self._root) and (program := find_git()):
            earlier = self._unconverted._repository if self._unconverted else None
            status = earlier.status if earlier else None
            git = Git(program, self._root, self._answers)
            self._repository = Repository(git, selection, with_head, converts=self._converts, status=status)
            return self._repository.content.digests()
        from gatekit._watch.walk import project_digest

        return {b".": project_digest(self._root, selection)}


def _selections(root: bytes, patterns: list[str]) -> tuple[Selection, Selection]:
    """Split the patterns into those for the project and those for the home folder."""
    in_project, at_home = [], []
    for pattern in patterns:
        if ".." in pattern.removeprefix("!").split("/") or "\0" in pattern:
            raise ReadError(f"cannot watch {pattern!r}: a pattern may not contain '..' or a null character")
        if pattern.startswith(("~/", "!~/")):
            at_home.append(pattern.replace("~/", "./", 1))
        else:
            in_project.append(pattern)
    home_fold = folding_in(files.getenv("HOME")) if at_home else None
    return Selection.parse(in_project, folding_in(decoded(root))), Selection.parse(at_home, home_fold)


def _scan_home(selection: Selection) -> bytes:
    if not selection:
        return b""
    if not (home := own_environment().get(b"HOME")):
        raise ReadError("cannot watch files under ~/: HOME is not set")
    from gatekit._watch.walk import home_digest

    return home_digest(home, selection)
