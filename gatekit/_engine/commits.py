"""Predicts what a commit will hold, from the index and from the git commands earlier in its line."""

from gatekit._shell.git import GitCommand
from gatekit._text.globs import escape, is_glob, word_matches
from gatekit._text.paths import absolute, relative, without_dots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import Paths, WorkFiles

# Where a commit takes a file's content from.
INDEX, WORK_TREE, _HEAD, _UNKNOWN = "index", "work tree", "HEAD", "any of these"
_INTERACTIVE = ("-p", "--patch", "--interactive", "--pathspec-from-file")
# Subcommands that leave what the next commit will hold as it is, or that are refused ahead of one.
_BESIDE_THE_POINT = "branch tag config remote fetch push commit checkout switch stash"


class Pathspecs:
    """The paths that a git command's operands cover. If `is_known` is false, it may cover any.

    A wildcard is git's to expand if it was quoted, and otherwise the shell's. Which it was is not known.
    """

    def __init__(self, operands: list[str], folder: str | None, worktree: str, paths: "Paths") -> None:
        self.is_known = bool(folder) or not operands
        self.included: list[str] = []
        excluded: list[str] = []
        expanded: list[str] = []
        for operand in operands if folder else ():
            magic, pattern = _split_magic(operand)
            start = worktree if "top" in magic else paths.resolve(folder or "")
            full = without_dots(absolute(pattern or ".", start, paths.home))
            inner = relative(full, worktree)
            self.is_known &= inner is None or not _is_misspelled(full, paths)
            inner = relative(paths.resolve(full), worktree) if inner is None else inner
            self.is_known &= inner is not None and magic <= {"top", "exclude", "literal"}
            if "exclude" in magic:
                excluded.append(inner or "")
                continue
            self.included.append(inner or "")
            matches = paths.expand(f"{escape(worktree)}/{inner}") if inner and is_glob(inner) else []
            expanded += [each[len(worktree) + 1 :] for each in matches] or [inner or ""]
        self._excluded, self._by_git, self._by_shell = map(_Patterns, (excluded, self.included, expanded))

    def covers(self, path: str) -> bool | None:
        """Return None if that depends on who expands a wildcard."""
        if self._excluded.cover(path):
            return False
        if not self.included:
            return True
        by_git = self._by_git.cover(path)
        return by_git if by_git == self._by_shell.cover(path) else None


class _Patterns:
    """Files, folders and wildcards. There can be thousands, so only the wildcards are tried one by one."""

    def __init__(self, patterns: list[str]) -> None:
        self._names, self._wildcards = {*patterns}, [*filter(is_glob, patterns)]

    def cover(self, path: str) -> bool:
        place = path
        while place and place not in self._names:
            place = place.rpartition("/")[0]
        return place in self._names or any(word_matches(each, path) for each in self._wildcards)


def _is_misspelled(path: str, paths: "Paths") -> bool:
    """Whether the disk has it in another case or form. Git then takes some of its files, and not others."""
    fold = paths.folding(path)
    return fold is not None and (stored := paths.resolve(path)) != path and fold(stored) == fold(path)


def _split_magic(operand: str) -> tuple[set[str], str]:
    """Split a pathspec such as `:!docs` or `:(top)src` into its magic words and its pattern."""
    if operand.startswith(":("):
        words, _, pattern = operand[2:].partition(")")
        return {*words.split(",")}, pattern
    if not operand.startswith(":"):
        return set(), operand
    pattern = operand[1:].lstrip("/!^")
    marks = operand[1 : len(operand) - len(pattern)]
    return {"top" if mark == "/" else "exclude" for mark in marks}, pattern.removeprefix(":")


class PlannedCommit:
    """A commit that is about to be made. Give it the line's earlier git commands, and then itself."""

    def __init__(self, worktree: str, paths: "Paths") -> None:
        self._worktree, self._paths = worktree, paths
        self._steps: list[tuple[str, Pathspecs, bool]] = []  # Each: source, paths, untracked ones too.
        self._only: Pathspecs | None = None
        self.forced: list[str] = []  # Added even if git ignores them.
        self.forces_unnamed = False  # Whether one of those is a folder or a wildcard.
        self.may_stage_anything = False
        self.may_differ_anywhere = False  # Even from files that are committed now, as after `reset --soft`.
        self.amends = False

    def follow(self, git: GitCommand, folder: str | None) -> None:
        """Take in a command that runs before the commit."""
        if git.name in ("add", "stage"):
            self._follow_add(git, folder)
        elif git.name == "restore" and git.has("--staged", "-S") and not git.has("--source", "-s"):
            self._add_step(_HEAD, git, git.operands, folder)
        elif git.name == "reset" and (paths := _paths_of_reset(git)) is not None:
            self._add_step(_HEAD, git, paths, folder)
        elif not (git.only_looks() or git.name in _BESIDE_THE_POINT.split()):
            self.may_differ_anywhere = True
            if git.name == "rm" and git.operands and not git.has("-n", "--dry-run"):
                self._add_step(_HEAD, git, git.operands, folder)  # What was staged for them is dropped.

    def finish(self, git: GitCommand, folder: str | None) -> None:
        """Take in the commit's own command."""
        if git.name != "commit":
            return  # `--continue` commits the index.
        self.amends = git.has("--amend")
        self.may_stage_anything |= git.has(*_INTERACTIVE) or git.is_uncertain
        if git.operands or git.has("-a", "--all"):
            self._add_step(WORK_TREE, git, git.operands, folder)
        if git.operands and not (git.has("-i", "--include") or self.may_stage_anything):
            self._only = self._steps[-1][1]

    def mismatched(self, files: "WorkFiles") -> list[str]:
        """Return the files that go in with other content than the work tree has."""
        sources = {path: self._source(path, is_tracked=True) for path in files.unstaged()}
        # An untracked file is staged too after `git rm --cached`.
        sources |= {path: self._source(path, is_tracked=False) for path in files.untracked()}
        from_index = {path for path, source in sources.items() if source in (INDEX, _UNKNOWN)}
        return sorted(from_index & {*files.staged()}) if from_index else []

    def changed(self, files: "WorkFiles") -> set[str]:
        """Return the files in which the commit may differ from HEAD."""
        staged, sources = {*files.staged()}, self._sources(files)
        return {
            path
            for path, source in sources.items()
            if self.may_stage_anything
            or source in (WORK_TREE, _UNKNOWN)
            or (source == INDEX and path in staged)
        }

    def surely_changed(self, files: "WorkFiles") -> set[str]:
        staged, sources = {*files.staged()}, self._sources(files)
        return {
            path for path, each in sources.items() if each == WORK_TREE or (each == INDEX and path in staged)
        }

    def possible_sources(self, files: "WorkFiles") -> dict[str, tuple[str, ...]]:
        """Return where each file that may change can take its content from: INDEX, WORK_TREE or both."""
        sources, both = self._sources(files), (INDEX, WORK_TREE)
        is_open = self.may_stage_anything
        found = {
            path: both if is_open or sources[path] == _UNKNOWN else (sources[path],)
            for path in self.changed(files)
        }
        return dict.fromkeys(self.forced, (WORK_TREE,)) | dict(sorted(found.items()))

    def left_out(self, files: "WorkFiles") -> set[str]:
        """Return the files in which the work tree may differ from the commit."""
        dirty = {*files.unstaged(), *files.untracked()}
        return {*files.changed_in_submodules()} | {
            path
            for path, source in self._sources(files).items()
            if self.may_stage_anything or source in (_HEAD, _UNKNOWN) or (source == INDEX and path in dirty)
        }

    def _follow_add(self, git: GitCommand, folder: str | None) -> None:
        if git.has("-n", "--dry-run"):
            return
        is_update, is_all = git.has("-u", "--update"), git.has("-A", "--all")
        is_partial = git.has(*_INTERACTIVE, "-i", "-e", "--edit", "-N", "--intent-to-add", "--ignore-removal")
        self.may_stage_anything |= not git.operands and (is_partial or not (is_update or is_all))
        source = _UNKNOWN if is_partial else WORK_TREE
        self._add_step(source, git, git.operands, folder, takes_untracked=not is_update)
        for path in self._steps[-1][1].included if git.has("-f", "--force") else ():
            self.forced.append(path)
            self.forces_unnamed |= is_glob(path) or self._paths.is_folder(f"{self._worktree}/{path}")

    def _add_step(
        self,
        source: str,
        git: GitCommand,
        operands: list[str],
        folder: str | None,
        *,
        takes_untracked: bool = False,
    ) -> None:
        pathspecs = Pathspecs(operands, folder, self._worktree, self._paths)
        self.may_stage_anything |= git.is_uncertain or not pathspecs.is_known
        self._steps.append((source if pathspecs.is_known else _UNKNOWN, pathspecs, takes_untracked))

    def _sources(self, files: "WorkFiles") -> dict[str, str]:
        tracked = {path: self._source(path, is_tracked=True) for path in (*files.staged(), *files.unstaged())}
        return tracked | {path: self._source(path, is_tracked=False) for path in files.untracked()}

    def _source(self, path: str, *, is_tracked: bool) -> str:
        if self._only and self._only.covers(path) is False:
            return _HEAD
        found = INDEX
        for source, pathspecs, takes_untracked in self._steps:
            if (is_tracked or takes_untracked) and (covers := pathspecs.covers(path)) is not False:
                found, is_tracked = source if covers or found == source else _UNKNOWN, True
        return found


def _paths_of_reset(git: GitCommand) -> list[str] | None:
    """Return what a `git reset` unstages, where [] is everything. Return None if it may move HEAD."""
    before_dashes = git.operands[: git.dashes_at]
    if git.options.keys() - {"--quiet"} or before_dashes[:1] not in ([], ["HEAD"]):
        return None
    return git.operands[bool(before_dashes) :]
