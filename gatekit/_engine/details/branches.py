"""The `branch` key: which branches an operation would change."""

from gatekit._engine.context import Context
from gatekit._engine.details.findings import Finding, any_glob, spell_out
from gatekit._engine.details.switches import DETACHED, branches_at
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._engine.push_arguments import read_pull_request, read_push
from gatekit._model.errors import CannotJudgeError, SplitLineError
from gatekit._model.events import POST_TOOL
from gatekit._model.git import PR, PUSH, Push
from gatekit._shell.git import GitCommand, git_command, is_computed
from gatekit._text.globs import word_matches
from gatekit._text.terminal import listed

_JOIN = " A switch earlier in this line may fail or be skipped: join it to what follows with &&."


def examine_branch(
    context: Context, globs: list[str], operation: Operation | None, worktree: str, *, surely: bool
) -> Finding:
    checked_out = branches_at(context, operation, worktree)
    branches = checked_out
    if context.call and operation:
        _refuse_later_switch(context, context.call, operation)
        branches = _changed_by(context, context.call, operation, worktree, checked_out)
    fitting = {name for name in branches if branch_matches(globs, name)}
    advice = _JOIN if len(checked_out) > 1 else ""
    if fitting and not (surely and fitting != branches):
        return Finding(f"The branch is {_named(fitting)}.{advice}", fits=True, place=listed(sorted(fitting)))
    others = branches - fitting
    text = f"The branch is {_named(others)}, and not {any_glob(globs)}.{advice}"
    return Finding(text, fits=False, place=listed(sorted(others)))


def _changed_by(
    context: Context, call: ParsedCall, operation: Operation, worktree: str, checked_out: set[str]
) -> set[str]:
    action, git = call.git_action(operation), git_command(operation.command) if operation.command else None
    if action == PR and (heads := read_pull_request(git, call).refspecs):
        return {_spelled_out(heads[0]).rpartition(":")[2]}
    if action == PUSH and not git:
        return {str(call.tool.arguments["branch"]).removeprefix("refs/heads/")}
    if not git or git.program != "git":
        return checked_out
    if git.name == "push":
        return {name for each in checked_out for name in _pushed_to(context, call, git, worktree, each)}
    return {*map(_spelled_out, _named_by(git))} or checked_out


def _pushed_to(context: Context, call: ParsedCall, git: GitCommand, worktree: str, branch: str) -> list[str]:
    push = read_push(git, call) or Push("".join(git.operands[:1]), [f":{each}" for each in git.operands[1:]])
    push.refspecs, push.new_branch = [*map(_spelled_out, push.refspecs)], branch or "HEAD"
    if (found := context.env.details.destinations(worktree, push)) is None:
        raise SplitLineError("This branch has no upstream yet", ". Name the branch to push to.")
    return found


def _named_by(git: GitCommand) -> list[str]:
    """Return the branches that a command changes by name, whichever is checked out."""
    if git.name == "branch" and git.has("--delete", "-D"):
        return git.operands
    if git.name == "branch" and git.has("--force", "--move", "-M"):
        return git.operands if git.has("--move", "-M") else git.operands[:1]
    if git.name in ("checkout", "switch"):
        return git.values("-B", "-C")
    if git.name == "update-ref":
        return [each.removeprefix("refs/heads/") for each in git.operands[:1] if each != "HEAD"]
    return git.operands[not git.has("--root") :] if git.name == "rebase" else []


def _refuse_later_switch(context: Context, call: ParsedCall, operation: Operation) -> None:
    """After a call, the branch is the one that its line ended on."""
    if context.event.kind == POST_TOOL and (own := operation.command):
        later = [each.command for each in call.commands() if each.command and each.command.may_follow(own)]
        if any(git and git.name in ("checkout", "switch") for git in map(git_command, later)):
            raise CannotJudgeError("a later command in this line switches branches")


def _spelled_out(name: str) -> str:
    if is_computed(name):
        raise spell_out(name)
    return name


def branch_matches(globs: list[str], name: str) -> bool:
    last = next((each for each in reversed(globs) if word_matches(each.removeprefix("!"), name)), "!")
    return name != DETACHED and not last.startswith("!")


def _named(branches: set[str]) -> str:
    return listed([f'"{name}"' if name else "a detached HEAD" for name in sorted(branches)]) or "none"
