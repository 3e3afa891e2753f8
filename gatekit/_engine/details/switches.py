"""Follows the commands of a line that switch branches."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import split_after
from gatekit._engine.matching import Operation
from gatekit._shell.git import GitCommand, git_command, is_computed
from gatekit._text.paths import absolute, relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._shell import Command

DETACHED = ""
UNKNOWN_BRANCH = "?"  # No branch can have this name.
_HEADS, _REMOTES = "refs/heads/", "refs/remotes/"


def branches_at(context: Context, operation: Operation | None, worktree: str) -> set[str]:
    """Return each branch that may be checked out when an operation starts. Raises SplitLineError."""
    switches = Switches(context, worktree, context.env.details.branch(worktree))
    if context.call and operation and (last := operation.command):
        for each in context.call.commands():
            if each.command and last.may_follow(each.command):
                switches.follow(each, last, operation.folder)
    if switches.lost_at and UNKNOWN_BRANCH in switches.current:
        raise split_after(switches.lost_at, "the branch")
    return switches.current


class Switches:
    def __init__(self, context: Context, worktree: str, branch: str) -> None:
        self._context, self._details, self._worktree = context, context.env.details, worktree
        self.current = {branch}
        self.lost_at: Command | None = None
        self._previous: set[str] | None = None  # What `-` stands for, once the line has switched.
        self._made: set[str] = set()
        self._attempted: set[str] = set()
        self._has_fetched = False
        self._is_new_worktree = False

    def follow(self, operation: Operation, last: "Command | None", folder: str | None) -> None:
        """Take in a command that runs before `last`, which runs in `folder`. None is the line's end."""
        if not (operation.command and (git := git_command(operation.command))):
            return
        if git.name == "worktree" and self._makes(git, operation.folder, folder):
            self._is_new_worktree, self.current = True, self._in_new_worktree(git)
            self.lost_at = git.command
        elif self._acts_here(operation.folder, folder) and (targets := self._targets_of(git)):
            is_sure = not last or last.follows(git.command) or self._cannot_fail(git, last, targets)
            self._previous = self.current if is_sure else self.current | (self._previous or {UNKNOWN_BRANCH})
            self.current = targets if is_sure else self.current | targets
            self.lost_at = git.command if UNKNOWN_BRANCH in targets else self.lost_at
            self._attempted = targets
            self._made |= targets if _new_name(git) else set()

    def _acts_here(self, place: str | None, folder: str | None) -> bool:
        if self._is_new_worktree:
            return place == folder
        return not self._context.is_elsewhere(place) and self._context.worktree_of(place) == self._worktree

    def _cannot_fail(self, git: GitCommand, last: "Command", targets: set[str]) -> bool:
        """Whether a switch will have been made, though no `&&` says so. Local edits can stop any other."""
        if git.command.is_optional:
            return targets == self._attempted  # As in `git switch t || git switch -c t`.
        is_from_here = bool(name := _new_name(git)) and not git.operands
        is_free = is_from_here and (git.has("-B", "-C") or not self._exists(name))
        return is_free and last.premises.implies(git.command.premises)

    def _targets_of(self, git: GitCommand) -> set[str]:
        """Return the branches that it may leave checked out if it succeeds, or none if it is no switch."""
        operands = git.operands
        if git.program != "git":
            return {UNKNOWN_BRANCH} if operands[:1] == ["checkout"] else set()
        self._has_fetched |= git.name in ("fetch", "pull", "remote")
        if name := _new_name(git):
            return {UNKNOWN_BRANCH if git.has("-B", "-C") and is_computed(name) else name}
        if git.name in ("checkout", "switch"):
            return self._checked_out_by(git)
        if git.name == "branch" and operands:
            return self._renamed_by(git)
        if git.name == "rebase" and operands[not git.has("--root") :]:
            return self._named(operands[-1]) or {DETACHED}
        if git.name == "stash" and operands[:1] == ["branch"]:
            return {*operands[1:2]}
        if git.name == "symbolic-ref" and operands[:1] == ["HEAD"]:
            return {
                UNKNOWN_BRANCH if is_computed(each) else each.removeprefix(_HEADS) for each in operands[1:]
            }
        return set()

    def _checked_out_by(self, git: GitCommand) -> set[str]:
        operands = git.operands
        if git.has("--detach"):
            return {DETACHED}
        is_about_files = git.name == "checkout" and (git.has("--patch") or git.dashes_at == 0)
        if is_about_files or len(operands) != 1 or operands[0] in ("HEAD", "@"):
            return set()
        if git.has("--track", "--no-track"):
            return {operands[0].removeprefix("refs/").removeprefix("remotes/").partition("/")[2]}
        return self._named(operands[0]) or ({operands[0]} if git.name == "switch" else set())

    def _renamed_by(self, git: GitCommand) -> set[str]:
        *old, new = git.operands
        if not git.has("--move", "-M"):
            self._made |= set() if git.has("--delete", "-D", "--list") else {git.operands[0]}
            return set()
        self._made.add(new)
        return {new if old in ([], [each]) else each for each in self.current}

    def _named(self, name: str) -> set[str]:
        """Return where `git checkout NAME` leads. It leads nowhere for a file's name."""
        if name in ("-", "@{-1}"):
            return self._previous or {self._details.previous_branch(self._worktree)}
        if is_computed(name) or name.startswith("@{"):
            return {UNKNOWN_BRANCH}
        if self._exists(name):
            return {name}
        if self._details.message(self._worktree, name) is not None:
            return {DETACHED}
        remote = (each for each in self._details.refs(self._worktree) if each.startswith(_REMOTES))
        if any(each.removeprefix(_REMOTES).partition("/")[2] == name for each in remote):
            return {name}
        return {name, *self.current} if self._has_fetched else set()

    def _exists(self, name: str) -> bool:
        return name in self._made or _HEADS + name in self._details.refs(self._worktree)

    def _makes(self, git: GitCommand, place: str | None, folder: str | None) -> bool:
        """Whether this `git worktree` command adds the worktree that holds `folder`."""
        if not (git.operands[:1] == ["add"] and git.operands[1:] and place and folder):
            return False
        paths = self._context.env.paths
        made = paths.resolve(absolute(git.operands[1], place, paths.home))
        return relative(paths.resolve(folder), made) is not None

    def _in_new_worktree(self, git: GitCommand) -> set[str]:
        if git.has("--detach"):
            return {DETACHED}
        if name := git.value("-b", "-B"):
            return {name}
        _, path, *start = git.operands
        return (self._named(start[0]) or {UNKNOWN_BRANCH}) if start else {path.rstrip("/").rpartition("/")[2]}


def _new_name(git: GitCommand) -> str:
    return git.value("-b", "-B", "-c", "-C", "--orphan") if git.name in ("checkout", "switch") else ""
