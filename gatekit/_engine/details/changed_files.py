"""The `changed` key: the files that the change in question touches."""

from gatekit._engine.commits import PlannedCommit
from gatekit._engine.context import Context
from gatekit._engine.details.findings import Finding, any_glob, spell_out, split_after, stage_first
from gatekit._engine.earlier_commands import EarlierCommands
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._engine.push_arguments import read_pull_request, read_push, unknown_source
from gatekit._engine.session_changes import changed_in_session
from gatekit._model.errors import SplitLineError
from gatekit._model.git import COMMIT, PR, PUSH
from gatekit._shell.git import GitCommand, git_command
from gatekit._text.globs import path_matches
from gatekit._text.terminal import listed

_WHAT = "what changes"
_MADE_IN_LINE = " If an earlier command in this line makes one, run that in a call of its own."


def examine_changed(context: Context, globs: list[str], operation: Operation | None) -> Finding:
    if context.call and operation:
        paths = sorted(_Changes(context, context.call, operation, globs).paths())
    else:
        paths = _in_session(context, globs)
    if paths:
        return Finding(f"The change touches {listed(paths)}.", fits=True, place=listed(paths))
    text = f"The change touches no file that matches {any_glob(globs)}."
    if context.call and operation and context.call.git_action(operation) == COMMIT:
        text += _MADE_IN_LINE if EarlierCommands(context, context.call, operation).unseen_editor() else ""
    return Finding(text, fits=False)


def _in_session(context: Context, globs: list[str]) -> list[str]:
    """Name the files where they are uncommitted. A session's baseline tells only that some have changed."""
    check = next(each for each in context.policy["watched_at_stop"] if each["watch"] == globs)
    worktrees = [target.worktree for target in changed_in_session(context, check)]
    names = sorted({path for each in worktrees for path in _uncommitted(context, each, globs)})
    return names or [f"files that match {any_glob(globs)}" for _ in worktrees[:1]]


def _uncommitted(context: Context, worktree: str, globs: list[str]) -> set[str]:
    files = context.env.checks.files(worktree, globs)
    return {*files.staged(), *files.unstaged(), *files.untracked()}


class _Changes:
    def __init__(self, context: Context, call: ParsedCall, operation: Operation, globs: list[str]) -> None:
        self._context, self._call, self._operation, self._globs = context, call, operation, globs
        self._earlier = EarlierCommands(context, call, operation)
        self._checks, self._worktree = context.env.checks, self._earlier.worktree
        self._doubt: SplitLineError | None = None  # Why more may change than is known to.

    def _matching(self, paths: list[str]) -> set[str]:
        fold = self._context.env.paths.folding(f"{self._worktree}/")
        return {path for path in paths if path_matches(self._globs, path, fold)}

    def paths(self) -> set[str]:
        """Return files that surely change. Raises SplitLineError if there are none, but might be."""
        operation, action = self._operation, self._call.git_action(self._operation)
        git = git_command(operation.command) if operation.command else None
        if action == PUSH and not git:
            return self._matching(_paths_of_mcp_push(self._call))
        if self._context.env.paths.repository_around(self._worktree) != self._worktree:
            return set()
        if action == COMMIT:
            found = self._in_commit(git, operation.folder)
        elif action in (PUSH, PR):
            found = self._published(git, action)
        else:
            self._note_editor()
            found = _uncommitted(self._context, self._worktree, self._globs)
        if self._doubt and not found:
            raise self._doubt
        return found

    def _in_commit(self, git: GitCommand | None, folder: str | None) -> set[str]:
        self._note_editor()
        planned = PlannedCommit(self._worktree, self._context.env.paths)
        for each, place in self._earlier.git:
            # What these two do to the files in question has been noted as an edit.
            is_edit = each.name in ("rm", "mv") and not each.has("--cached")
            if git and git.command.may_follow(each.command) and not is_edit:
                planned.follow(each, place)
                if planned.may_differ_anywhere or each.command.rewrites_tree:
                    raise split_after(each.command, _WHAT)
        if git:
            planned.finish(git, folder)
        files = self._checks.files(self._worktree, self._globs)
        if planned.changed(files) or planned.forces_unnamed:
            self._doubt = stage_first()
        found = planned.surely_changed(files) | self._matching(planned.forced)
        if planned.amends:
            parent, head = (self._checks.resolve(self._worktree, each) for each in ("HEAD^", "HEAD"))
            found.update(self._checks.changed(self._worktree, parent, head, self._globs))
        return found

    def _published(self, git: GitCommand | None, action: str) -> set[str]:
        earlier, found = self._earlier, set()
        if mover := earlier.ref_mover():
            raise split_after(mover, _WHAT)
        if not (push := read_pull_request(git, self._call) if action == PR else read_push(git, self._call)):
            return set()
        if unknown := unknown_source(push):
            raise spell_out(unknown)
        push.new_branch, push.new_tags = earlier.new_branch(), earlier.new_tags()
        for tip in self._checks.tips(self._worktree, push):
            found.update(self._checks.changed(self._worktree, tip.base, tip.commit, self._globs))
            for commit, folder in earlier.git if tip.is_head else ():
                found |= self._in_commit(commit, folder) if commit.action() == COMMIT else set()
        return found

    def _note_editor(self) -> None:
        if editor := self._earlier.editor(self._globs):
            self._doubt = split_after(editor, _WHAT)


def _paths_of_mcp_push(call: ParsedCall) -> list[str]:
    files = call.tool.arguments.get("files")
    entries = files if isinstance(files, list) else [call.tool.arguments]
    return [str(each.get("path", "")).lstrip("/") for each in entries if isinstance(each, dict)]
