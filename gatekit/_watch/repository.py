"""The watched files of a git work tree: the index's ids, corrected where the work tree differs."""

from gatekit._watch.git import Git, is_repository
from gatekit._watch.listing import SUBMODULE, is_skipped, is_submodule, path_of
from gatekit._watch.selection import Selection
from gatekit._watch.survey import Survey
from gatekit._watch.worktree import WorkTree


class Repository:
    def __init__(self, program: bytes, root: bytes, selection: Selection, with_head: bool) -> None:
        # By folder: "." for this work tree's own files, "./sub/." for those of a repository inside it.
        self.digests: dict[bytes, bytes] = {}
        self._git = Git(program, root)
        self._selection = selection
        self._submodules: list[Repository] = []
        self._equals_index = True
        self._survey = Survey(self._git, selection, with_head) if selection else None
        if self._survey:
            tree = WorkTree(self._git, self._survey.index)
            self._scan_files(self._survey, tree)
            self._scan_inner_repositories(self._survey, tree, with_head)

    def is_clean(self) -> bool:
        return self._survey is None or (
            self._equals_index
            and not self._survey.has_unstaged_modes()
            and self._survey.index_equals_head()
            and all(submodule.is_clean() for submodule in self._submodules)
        )

    def _scan_files(self, survey: Survey, tree: WorkTree) -> None:
        files = (path for path in (*survey.touched, *survey.untracked) if not path.endswith(b"/"))
        doubtful = set(filter(self._selection.includes, files)) | self._unchecked_by_git(survey, tree)
        for path, entry in tree.entries(doubtful).items():
            indexed = survey.index.entry(path)
            if entry != indexed and not (indexed and indexed[0] == SUBMODULE):
                self._equals_index = False
            survey.index.put(path, entry)
        self.digests[b"."] = survey.index.digest()

    def _unchecked_by_git(self, survey: Survey, tree: WorkTree) -> set[bytes]:
        """Paths whose index entry proves nothing. What a sparse checkout leaves out stands as indexed."""
        is_sparse = any(map(is_skipped, survey.unusual)) and (
            self._git.ask(b"config --type=bool --default=false core.sparseCheckout") == b"true"
        )
        return {
            path_of(record)
            for record in survey.unusual
            if not (is_sparse and is_skipped(record)) or is_submodule(record) or tree.status(path_of(record))
        }

    def _scan_inner_repositories(self, survey: Survey, tree: WorkTree, with_head: bool) -> None:
        untracked = {path[:-1] for path in survey.untracked if path.endswith(b"/")}
        # Git does not list as untracked a repository that has taken a tracked file's place.
        replaced = {path for path, modes in survey.touched.items() if modes[0] != modes[1]}
        for path in survey.submodules | untracked | replaced:
            if not (tree.has_folder(path) and (selection := self._selection.inside(path))):
                continue
            root = self._git.root + b"/" + path
            if is_repository(root):
                is_tracked = path in survey.submodules
                inner = Repository(self._git.program, root, selection, with_head and is_tracked)
                self.digests |= {b"./%b/%b" % (path, place): each for place, each in inner.digests.items()}
                if is_tracked:
                    self._submodules.append(inner)
                elif any(inner.digests.values()):
                    self._equals_index = False
            elif path in survey.submodules:
                self._scan_unpopulated_submodule(path, root, selection)

    def _scan_unpopulated_submodule(self, path: bytes, root: bytes, selection: Selection) -> None:
        """Git never looks inside one, whatever has been put there."""
        from gatekit._watch.walk import project_digest

        if digest := project_digest(root, selection):
            self.digests[b"./%b/." % path] = digest
            self._equals_index = False
