"""What a blocked commit, or any call but a push, needs of a gate's checks."""

from gatekit._engine.check_status import all_folders, committed_target, folders_of, has_pass, targets_in
from gatekit._engine.context import Context
from gatekit._engine.earlier_commands import EarlierCommands
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._model.checks import CheckTarget
from gatekit._model.git import COMMIT, PR, PUSH, Tip
from gatekit._shell.git import GitCommand, git_command
from gatekit._text.globs import path_matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.commits import PlannedCommit
    from gatekit._model.policy import Check
    from gatekit._shell import Command


class CallNeeds:
    def __init__(self, context: Context, call: ParsedCall, blocked: Operation) -> None:
        self.context, self.env = context, context.env
        self.targets: list[CheckTarget] = []
        self.obstacles: list[str] = []
        self.call, self.blocked, self.action = call, blocked, call.git_action(blocked)
        self.earlier = EarlierCommands(context, call, blocked)
        self.worktree = self.earlier.worktree
        self.git = git_command(blocked.command) if blocked.command else None

    def add(self, checks: "list[Check]") -> None:
        action, folder, paths = self.action, self.blocked.folder, self.env.paths
        if action and folder and not paths.is_folder(folder) and (maker := self._worktree_maker()):
            self._ask_to_split(maker.command)
        elif not (self.context.is_elsewhere(folder) and (action or self._is_in_other_repository())):
            self._add(checks)

    def _add(self, checks: "list[Check]") -> None:
        for check in checks:
            if self.action == COMMIT and self._is_in_git():
                self._for_commit(check)
            elif not self._is_edited_first(check):
                self._need(targets_in(check, self.worktree, self.env))

    def _is_in_git(self) -> bool:
        return self.env.paths.repository_around(self.worktree) == self.worktree

    def _ask_to_split(self, earlier: "Command") -> None:
        from gatekit._engine.check_messages import split_line

        self.obstacles.append(split_line(earlier))

    def _worktree_maker(self) -> GitCommand | None:
        commands = (git_command(each.command) for each in self.earlier.all if each.command)
        return next((git for git in commands if git and git.name == "worktree"), None)

    def _is_in_other_repository(self) -> bool:
        """Whether the call runs in a repository that is neither this one nor inside it."""
        top = self.env.paths.repository_around(self.blocked.folder or self.worktree)
        return bool(top) and not top.startswith(f"{self.worktree}/")

    def _need(self, targets: list[CheckTarget]) -> None:
        lacking = [each for each in targets if not has_pass(each, self.env)]
        if self.action not in (PUSH, PR):  # A check in the line runs on the files, and not on a commit.
            lacking = [each for each in lacking if not self.earlier.proves(each)]
        self.targets += [each for each in lacking if each.slot not in {one.slot for one in self.targets}]

    def _is_edited_first(self, check: "Check") -> bool:
        if editor := self.earlier.editor(check["watch"]):
            self._ask_to_split(editor)
        return bool(editor)

    def _for_commit(self, check: "Check") -> None:
        if self._is_edited_first(check):
            return
        commit = self.earlier.plan(self.git, self.blocked.folder)
        files = self.env.checks.files(self.worktree, check["watch"])
        for view in (files,) if check["each"] else (files.unconverted(), files):
            mismatched, whole = (
                commit.mismatched(view),
                CheckTarget(check, self.worktree, "", view.fingerprint()),
            )
            if not mismatched and has_pass(whole, self.env):
                return  # Then it does not matter what changed, which would take another run of git.
        if mismatched:
            from gatekit._engine.check_messages import staged_differs

            self.obstacles.append(staged_differs(mismatched))
            return
        folders = self._folders_changed_by(commit, check)
        if commit.amends and (head := self.env.checks.resolve(self.worktree, "HEAD")):
            parent = self.env.checks.resolve(self.worktree, "HEAD^")
            folders |= {each.folder for each in self._unproved(check, Tip(head, parent, is_head=True))}
        self._need(targets_in(check, self.worktree, self.env, folders))

    def _folders_changed_by(self, commit: "PlannedCommit", check: "Check") -> set[str]:
        if commit.may_differ_anywhere:
            return all_folders(check, self.worktree, self.env)
        fold = self.env.paths.folding(f"{self.worktree}/")
        forced = [path for path in commit.forced if path_matches(check["watch"], path, fold)]
        changed = commit.changed(self.env.checks.files(self.worktree, check["watch"]))
        return folders_of(check, self.worktree, self.env, [*changed, *forced])

    def _unproved(self, check: "Check", tip: Tip) -> list[CheckTarget]:
        """Return the check on each folder that a commit changes since its base, where that has no pass."""
        changed = self.env.checks.changed(self.worktree, tip.base, tip.commit, check["watch"])
        folders = sorted(folders_of(check, self.worktree, self.env, changed))
        targets = [committed_target(check, self.worktree, each, tip.commit, self.env) for each in folders]
        return [each for each in targets if each.fingerprint and not has_pass(each, self.env)]
