"""Hashes the watched files of a git work tree: the index's ids, corrected where the files differ."""

from gatekit._system.paths import repository_of
from gatekit._watch.content import Content
from gatekit._watch.git import Git, is_repository
from gatekit._watch.git_status import GitStatus
from gatekit._watch.listing import SUBMODULE, Listing, record_of
from gatekit._watch.selection import Selection, decoded
from gatekit._watch.worktree import WorkTree


class Repository:
    """Unless it `converts`, changed files are hashed as they are on disk. `status` saves asking git again."""

    def __init__(
        self,
        git: Git,
        selection: Selection,
        with_head: bool,
        *,
        converts: bool = True,
        status: GitStatus | None = None,
    ) -> None:
        self.content = Content(Listing(b""))
        self.unstaged: set[bytes] = set()  # Tracked paths whose content is not the index's.
        self.untracked: set[bytes] = set()
        self._git = git
        self._selection = selection
        self._submodules: dict[bytes, Repository] = {}
        self.status = status or (GitStatus(git, selection, with_head) if selection else None)
        if self.status:
            tree = WorkTree(self._git, self.status.index, converts=converts)
            self._scan_files(self.status, tree)
            self._scan_inner_repositories(self.status, tree, with_head)

    def is_clean(self) -> bool:
        return self.status is None or (
            not (self.unstaged or self.untracked)
            and not self.status.has_unstaged_modes()
            and not self.status.staged()
            and all(submodule.is_clean() for submodule in self._submodules.values())
        )

    def staged(self) -> list[bytes]:
        return self.status.staged() if self.status else []

    def moved_submodules(self) -> list[bytes]:
        return self.status.moved_submodules() if self.status else []

    def changed_in_submodules(self) -> list[bytes]:
        return [
            place + b"/" + path
            for place, each in self._submodules.items()
            for path in {*each.staged(), *each.unstaged, *each.untracked, *each.changed_in_submodules()}
        ]

    def _scan_files(self, status: GitStatus, tree: WorkTree) -> None:
        index = status.index
        assumed_unchanged, skipped = index.unchecked()
        reported = (*status.touched, *status.untracked, *status.submodules)
        doubtful = {path for path in reported if not path.endswith(b"/") and self._selection.includes(path)}
        doubtful.update(assumed_unchanged, self._expected_on_disk(skipped, tree))
        records = {}
        for path, entry in tree.entries(doubtful).items():
            indexed = index.entry(path)
            if entry != indexed and not (indexed and indexed[0] == SUBMODULE):
                (self.unstaged if indexed else self.untracked).add(path)
            records[path] = record_of(path, entry)
        self.content = Content(index.replacing(records), has_skipped=bool(skipped))

    def _expected_on_disk(self, skipped: list[bytes], tree: WorkTree) -> list[bytes]:
        """The skip-worktree paths to check. Only in a sparse checkout is a missing one not deleted."""
        if skipped and self._git.ask(b"config --type=bool --default=false core.sparseCheckout") == b"true":
            return [path for path in skipped if tree.status(path)]
        return skipped

    def _scan_inner_repositories(self, status: GitStatus, tree: WorkTree, with_head: bool) -> None:
        untracked = {path[:-1] for path in status.untracked if path.endswith(b"/")}
        # Git does not list as untracked a repository that has taken a tracked file's place.
        replaced = {path for path, modes in status.touched.items() if modes[0] != modes[1]}
        for path in status.submodules | untracked | replaced:
            if not (tree.has_folder(path) and (selection := self._selection.inside(path))):
                continue
            root = self._git.root + b"/" + path
            if is_repository(root):
                is_tracked = path in status.submodules
                if not is_tracked and repository_of(decoded(root)) == repository_of(decoded(self._git.root)):
                    continue  # Another worktree of this repository, which is judged by itself.
                inner = Repository(self._git.inside(root), selection, with_head and is_tracked)
                self.content.include(path, digests := inner.content.digests())
                if is_tracked:
                    self._submodules[path] = inner
                elif any(digests.values()):
                    self.untracked.add(path)
            elif path in status.submodules:
                self._scan_unpopulated_submodule(path, root, selection)

    def _scan_unpopulated_submodule(self, path: bytes, root: bytes, selection: Selection) -> None:
        """Hash the files in a submodule that is not checked out, since git never looks inside one."""
        from gatekit._watch.walk import project_digest

        if digest := project_digest(root, selection):
            self.content.include(path, {b".": digest})
            self.untracked.add(path)
