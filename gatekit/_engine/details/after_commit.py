"""Looks at a commit once it is made, where its line ran a program that could change files unseen."""

from gatekit._engine.context import WARNED, Context, Decision, LogEntry
from gatekit._engine.details.branches import branch_matches
from gatekit._engine.details.content import EVERY_FILE, compared
from gatekit._engine.details.findings import Finding
from gatekit._engine.details.narrowing import Narrowing
from gatekit._engine.details.offences import Offence, described, offences_in
from gatekit._engine.earlier_commands import EarlierCommands
from gatekit._engine.gate_status import unmet_requirements
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._engine.path_matching import path_in_globs
from gatekit._model.events import ASK
from gatekit._model.gates import goes_by_committed_files, openers_of, reads_content
from gatekit._model.git import COMMIT
from gatekit._model.state import RunningCall, SessionState
from gatekit._shell.git import git_command
from gatekit._text.terminal import listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatekit._model.policy import Gate, Matcher

_TELL_THE_USER = "Tell the user, unless they have approved of that."


def note_heads(context: Context, call: ParsedCall, notes: RunningCall) -> None:
    for commit in call.find([{"git": [COMMIT]}], surely=True):
        earlier = EarlierCommands(context, call, commit.operation)
        if earlier.unseen_editor() and not context.is_elsewhere(commit.operation.folder):
            notes.heads[earlier.worktree] = context.env.checks.resolve(earlier.worktree, "HEAD")


def tell_about_commits(context: Context, call: ParsedCall, notes: RunningCall, decision: Decision) -> None:
    for worktree, before in notes.heads.items():
        if not (commit := _commit_made_by(context, call, worktree, before)):
            continue
        for gate in context.policy["gates"]:
            matchers = [*filter(goes_by_committed_files, gate["block"])]
            if not (matchers and _would_refuse(context, call, gate, worktree, decision.state)):
                continue
            for finding in filter(None, (commit.examine(gate, each) for each in matchers)):
                opening = f'gatekit: files changed in this line, and its commit breaks "{gate["name"]}".'
                advice = _TELL_THE_USER if gate["action"] == ASK else "Mend that, and amend the commit."
                decision.answer.context.append(f"{opening} {finding.text} {advice}")
                decision.log.append(LogEntry(WARNED, gate["name"], finding.place))


def _would_refuse(
    context: Context, call: ParsedCall, gate: "Gate", worktree: str, state: SessionState
) -> bool:
    """Whether the gate surely would. One with `uses` may have been open until this very commit."""
    if gate["name"] in state.lifted or gate["when"] or gate["rule"] or gate["uses"]:
        return False
    if call.find([each for each in gate["spare"] + openers_of([gate]) if "command" in each], surely=False):
        return False
    return bool(unmet_requirements(gate, state, context.env, worktree))


def _commit_made_by(context: Context, call: ParsedCall, worktree: str, before: str) -> "_Commit | None":
    """Return None if the line made none, or if other commits cannot be told apart from its own."""
    gits = [git for each in call.commands() if each.command and (git := git_command(each.command))]
    movers = {git.name for git in gits if git.command.rewrites_tree and git.name != "stash"}
    movers -= {git.name for git in gits if git.name == "merge" and git.action() == COMMIT}
    head = context.env.checks.resolve(worktree, "HEAD")
    if head == before or movers - {"pull"}:
        return None
    return _Commit(
        context, worktree, context.env.checks.resolve(worktree, "HEAD^") if movers else before, head
    )


class _Commit:
    """What the commit `head` has changed since `base`."""

    def __init__(self, context: Context, worktree: str, base: str, head: str) -> None:
        self._context, self._env, self._worktree = context, context.env, worktree
        self._base, self._head, self._here = base, head, Operation(("shell",), worktree)

    def examine(self, gate: "Gate", matcher: "Matcher") -> "Finding | None":
        """Say how it matches one of a gate's `block` matchers, or return None if it does not."""
        spares = [each for each in gate["spare"] if COMMIT in each.get("git", [COMMIT])]
        whole = [each for each in spares if each.keys() <= {"git", "branch", "message", "changed"}]
        if not self._fits(matcher) or any(map(self._fits, whole)):
            return None
        if reads_content(matcher):
            narrowing = Narrowing(self._context, gate, gate["spare"])
            offences = narrowing.unspared(self._offences(matcher, narrowing.is_file_spared), self._here)
            return described(self._context, matcher, offences) if offences else None
        if any(reads_content(each) and self._fits(each) and self._offences(each) for each in spares):
            return None
        paths = listed(self._changed(matcher["changed"]))
        return Finding(f"It touches {paths}.", fits=True, place=paths)

    def _fits(self, matcher: "Matcher") -> bool:
        """Try all keys but `adds` and `lacks`."""
        env = self._env
        if "branch" in matcher and not branch_matches(matcher["branch"], env.details.branch(self._worktree)):
            return False
        if "changed" in matcher and not self._changed(matcher["changed"]):
            return False
        return "message" not in matcher or env.search(
            matcher["message"], env.details.message(self._worktree, self._head) or ""
        )

    def _changed(self, globs: list[str]) -> list[str]:
        return self._env.checks.changed(self._worktree, self._base, self._head, globs)

    def _offences(
        self, matcher: "Matcher", is_spared: "Callable[[str], bool]" = lambda _: False
    ) -> list[Offence]:
        globs = matcher.get("path", EVERY_FILE)
        worktree, changed = self._worktree, self._changed(EVERY_FILE)
        wanted = [
            path
            for path in changed
            if path_in_globs(self._env.paths, globs, f"{worktree}/{path}")
            and not is_spared(f"{worktree}/{path}")
        ]
        after = self._env.details.versions(worktree, self._head, wanted)
        removed = (path for path in changed if self._env.details.read(f"{worktree}/{path}") is None)
        parents = [self._base or "HEAD^", *filter(None, [self._env.checks.resolve(worktree, "HEAD^2")])]
        changes = compared(self._context, worktree, parents, [*after.items()], removed)
        return offences_in(self._context, matcher, changes)
