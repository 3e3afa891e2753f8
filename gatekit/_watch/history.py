"""Asks git about commits: their ids, their watched content, and what changed between two."""

from gatekit._system.errors import ReadError
from gatekit._system.names import folding_in
from gatekit._watch import plain_patterns
from gatekit._watch.content import Content, summary_of
from gatekit._watch.git import Answers, Git, find_git, is_repository
from gatekit._watch.git_status import DIFF_OPTIONS, watched_changes
from gatekit._watch.listing import SUBMODULE, Listing, path_of
from gatekit._watch.selection import Selection, decoded, encoded


class History:
    """The commits of one worktree's repository. An empty id stands for no commit, which holds no file."""

    def __init__(self, worktree: str, answers: Answers | None = None) -> None:
        if not (program := find_git()):
            raise ReadError("git is not on the PATH")
        self.git = Git(program, encoded(worktree), answers)
        self._worktree = worktree
        self._contents: dict[tuple[str, ...], Content] = {}

    def lines(self, *arguments: str) -> list[str]:
        """Run a git command for which status 1 means that there is no answer."""
        [done] = self.git.run([*map(encoded, arguments)])
        return [] if done.code == 1 else decoded(self.git.output(done)).splitlines()

    def ask_ahead(self, *commands: tuple[str, ...]) -> None:
        """Run at once some commands whose `lines` will be wanted."""
        self.git.run(*([*map(encoded, command)] for command in commands))

    def resolve(self, revision: str) -> str:
        if not is_repository(self.git.root) or revision.startswith("-"):
            return ""
        [done] = self.git.run([b"rev-parse", b"--quiet", b"--verify", encoded(revision) + b"^{commit}"])
        return "" if done.code else decoded(done.output).strip()

    def fingerprint(self, commit: str, globs: list[str], folder: str) -> str:
        """Return what `Watched.fingerprint` would, with this commit checked out."""
        if (key := (commit, *globs)) not in self._contents:
            self._contents[key] = _content(self.git, encoded(commit), self._selection(globs))
        content = self._contents[key]
        return content.fingerprint_of(folder) if folder else summary_of(content.digests())

    def changed(self, base: str, commit: str, globs: list[str]) -> list[str]:
        if base == commit:
            return []
        empty = b"" if base and commit else self.git.ask(b"hash-object -t tree --stdin")
        trees = (encoded(each) or empty for each in (base, commit))
        [done] = self.git.run([b"diff-tree", b"-r", *DIFF_OPTIONS, *trees])
        return [*map(decoded, watched_changes(self.git.output(done), self._selection(globs)))]

    def _selection(self, globs: list[str]) -> Selection:
        return Selection.parse(globs, folding_in(self._worktree))


def _content(git: Git, commit: bytes, selection: Selection) -> Content:
    if not (commit and selection):
        return Content(Listing(b""))
    names = None if selection.fold else selection.only_names()  # `ls-tree` cannot ignore case.
    [done] = git.run([b"ls-tree", b"-r", b"-z", commit, b"--", *(names or ())])
    records, submodules = [], {}
    for entry in git.output(done).split(b"\0")[:-1]:
        about, _, path = entry.partition(b"\t")
        mode, _, object_id = about.split()
        if mode == SUBMODULE:
            submodules[path] = object_id
        else:
            records.append(b"H %b %b 0\t%b\0" % (mode, object_id, path))
    if plain_patterns.are_plain(selection):
        content = Content(plain_patterns.select(selection, Listing(b"".join(records))))
    else:
        content = Content(
            Listing(b"".join(each for each in records if selection.includes(path_of(each)[:-1])))
        )
    for path, inner_commit in submodules.items():
        if is_repository(root := git.root + b"/" + path):
            content.include(path, _content(git.inside(root), inner_commit, selection.inside(path)).digests())
    return content
