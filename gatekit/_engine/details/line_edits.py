"""What the commands ahead of a commit, in its own line, do to the files that it may hold."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import split_after
from gatekit._engine.details.writes import Writes
from gatekit._engine.earlier_commands import EarlierCommands
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._shell.git import git_command
from gatekit._text.changes import FileChange, as_text
from gatekit._text.globs import is_glob
from gatekit._text.paths import relative, without_dots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import WorkFiles
    from gatekit._shell import Command

_REMOVERS = ("rm", "rmdir", "unlink")


class LineEdits:
    """Paths are absolute and resolved."""

    def __init__(self, context: Context, call: ParsedCall, earlier: EarlierCommands, writes: Writes) -> None:
        self._context, self._call, self._earlier, self._writes = context, call, earlier, writes
        self._discarded: set[str] = set()
        self.written: list[FileChange] = []  # The edits that the line spells out.

    def follow(self, commit: "Command", globs: list[str], files: "WorkFiles") -> None:
        """Take in the edits of files that `globs` match. One of unknown text raises SplitLineError."""
        if not self._earlier.editor(globs):
            return
        from gatekit._engine.same_line import editing_commands

        editors = {
            each for each in editing_commands(self._context, self._call, [globs]) if commit.may_follow(each)
        }
        paths, stagers = [], [git.command for git, _ in self._earlier.git if git.name in ("add", "stage")]
        for operation in self._call.operations():
            if not (command := operation.command) or command not in editors:
                continue
            path = operation.paths[-1]
            if self._writes.spells_out(command, path):
                paths.append(path)
                is_discarded = self._writes.replaces(command, path)
            elif self._hides_text(operation, command, files):
                raise split_after(command, "what the commit holds")
            else:
                is_link = path != without_dots(operation.paths[0])
                is_discarded = operation.removes and _verb_of(command) in _REMOVERS and not is_link
            if (
                is_discarded
                and _surely_precedes(command, commit)
                and not any(map(command.may_follow, stagers))
            ):
                self._discarded.add(path)
        for path in dict.fromkeys(paths):
            if relative(path, self._earlier.worktree) and (change := self._writes.change_of(path, commit)):
                self.written.append(self._against_head(change) if path in self._discarded else change)

    def discards(self, path: str) -> bool:
        """Whether what the file holds now is removed or written over before anything is staged."""
        return any(relative(path, each) is not None for each in self._discarded)

    def _against_head(self, change: FileChange) -> FileChange:
        """Compare a file that is written over with its committed text, and not with the discarded one."""
        worktree = self._earlier.worktree
        name = relative(change.path, worktree) or ""
        data = self._context.env.details.versions(worktree, "HEAD", [name]).get(name)
        whole = FileChange(change.path, None if data is None else as_text(data, name) or "")
        whole.after, whole.is_exact = change.after, change.is_exact
        return whole

    def _hides_text(self, operation: Operation, command: "Command", files: "WorkFiles") -> bool:
        if command.rewrites_tree:
            return True
        if _verb_of(command) == "mv":
            path = operation.paths[-1]
            return not path or (operation.removes and not self._is_committed(path, files))
        return "edit" in operation.kinds and _verb_of(command) not in _REMOVERS

    def _is_committed(self, path: str, files: "WorkFiles") -> bool:
        """Whether a file or a folder holds only what HEAD has, so that moving it adds no line."""
        env, worktree = self._context.env, self._earlier.worktree
        if not (name := relative(path, worktree)):
            return False
        dirty = (*files.staged(), *files.unstaged(), *files.untracked())
        if any(f"{each}/".startswith(f"{name}/") for each in dirty):
            return False
        return is_glob(name) or env.paths.is_folder(path) or bool(env.details.versions(worktree, "", [name]))


def _surely_precedes(command: "Command", commit: "Command") -> bool:
    return commit.follows(command) or (not command.is_optional and commit.premises.implies(command.premises))


def _verb_of(command: "Command") -> str:
    """Return the program, or git's subcommand."""
    return git.name if (git := git_command(command)) else command.program
