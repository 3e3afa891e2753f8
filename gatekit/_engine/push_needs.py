"""What a blocked push or pull request needs of a gate's checks: passes on the commits that it publishes."""

from gatekit._engine import check_messages
from gatekit._engine.call_needs import CallNeeds
from gatekit._engine.check_status import folders_of, targets_in
from gatekit._engine.push_arguments import read_pull_request, read_push, unknown_source
from gatekit._model.checks import CheckTarget
from gatekit._model.git import PR, PUSH, Tip
from gatekit._shell.git import GitCommand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.commits import PlannedCommit
    from gatekit._model.policy import Check


class PushNeeds(CallNeeds):
    def _add(self, checks: "list[Check]") -> None:
        if not self._is_in_git() or (self.action == PUSH and not self.git):
            super()._add(checks)
            return
        push = read_pull_request(self.git, self.call) if self.action == PR else read_push(self.git, self.call)
        if mover := self.earlier.ref_mover():
            self._ask_to_split(mover)
        elif push and self.action == PUSH and (unknown := unknown_source(push)):
            self.obstacles.append(check_messages.name_the_branch(unknown))
        elif push:
            push.new_branch, push.new_tags = self.earlier.new_branch(), self.earlier.new_tags()
            for tip in self.env.checks.tips(self.worktree, push):
                for check in checks:
                    self._for_tip(check, tip)
                if self.obstacles:
                    break

    def _for_tip(self, check: "Check", tip: Tip) -> None:
        commits = self.earlier.commits() if tip.is_head else []
        if commits and self._is_edited_first(check):
            return
        remade = {folder for _, commit in commits for folder in self._folders_changed_by(commit, check)}
        unproved = self._unproved(check, tip)
        if commits and not self._will_hold_the_work_tree(check, commits, remade, unproved):
            self.obstacles.append(check_messages.PUSH_SEPARATELY)
            return
        self._need(targets_in(check, self.worktree, self.env, remade))
        for target in unproved:
            if target.folder not in remade:
                self._for_pushed(target, tip)

    def _will_hold_the_work_tree(
        self,
        check: "Check",
        commits: "list[tuple[GitCommand, PlannedCommit]]",
        remade: set[str],
        unproved: list[CheckTarget],
    ) -> bool:
        """Whether the line's own commits leave HEAD, in the `remade` folders, as the work tree is now."""
        files, (last, last_commit) = self.env.checks.files(self.worktree, check["watch"]), commits[-1]
        if self.earlier.unseen_editor(before=last.command) or last_commit.may_differ_anywhere:
            return False
        left_out = [commit.left_out(files) for _, commit in commits]
        if self.blocked.command and all(self.blocked.command.follows(git.command) for git, _ in commits):
            doubtful = folders_of(check, self.worktree, self.env, set.intersection(*left_out))
        else:  # A commit may fail, and the push then publishes what was there before it.
            doubtful = folders_of(check, self.worktree, self.env, set.union(*left_out))
            doubtful |= {each.folder for each in unproved}
        return not (remade & doubtful or (remade and last_commit.forced))

    def _for_pushed(self, pushed: CheckTarget, tip: Tip) -> None:
        check, folder, checks = pushed.check, pushed.folder, self.env.checks
        others = (each for each in self.env.paths.worktrees() if checks.resolve(each, "HEAD") == tip.commit)
        for worktree in (self.worktree, *others):
            if checks.files(worktree, check["watch"]).fingerprint(folder) == pushed.fingerprint:
                self._need([CheckTarget(check, worktree, folder, pushed.fingerprint)])
                return
        if tip.commit == checks.resolve(self.worktree, "HEAD"):
            files = checks.files(self.worktree, check["watch"])
            advice = check_messages.work_tree_differs(pushed, files)
        else:
            advice = check_messages.not_checked_out(pushed, tip)
        self.obstacles.append(advice)
