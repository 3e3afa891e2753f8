"""Learns about checks from the agent's own calls: its runs of them, and commits that slipped past them."""

from gatekit._engine import check_messages
from gatekit._engine.check_status import committed_target, folders_of, has_pass, targets_in
from gatekit._engine.context import Context, Decision, LogEntry
from gatekit._engine.earlier_commands import EarlierCommands
from gatekit._engine.matching import ParsedCall
from gatekit._engine.own_runs import OwnRun, spelled_out_runs
from gatekit._model.events import FAILED, SUCCEEDED
from gatekit._model.git import COMMIT, PUSH
from gatekit._model.state import RunningCall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.checks import CheckTarget
    from gatekit._model.policy import Check, Gate

COMMITTED_UNCHECKED = "unchecked"  # In the log.


def note_before_call(context: Context, call: ParsedCall, notes: RunningCall) -> None:
    """Note the content that the line's checks start on, and HEAD if a commit may take in unseen changes."""
    for run in filter(_can_count, spelled_out_runs(context, call)):
        for target in targets_in(run.check, run.worktree, context.env, run.folders):
            notes.fingerprints[target.slot] = target.fingerprint
    for commit in call.find([{"git": [COMMIT]}], surely=True) if _commit_gates(context) else ():
        earlier = EarlierCommands(context, call, commit.operation)
        # A check may be a formatter, and so may git's own hook, which a push in this line would not wait for.
        may_change = (
            earlier.unseen_editor() or earlier.check_runs() or call.find([{"git": [PUSH]}], surely=True)
        )
        if may_change and not context.is_elsewhere(commit.operation.folder):
            notes.heads[earlier.worktree] = context.env.checks.resolve(earlier.worktree, "HEAD")


def record_after_call(context: Context, call: ParsedCall, notes: RunningCall, decision: Decision) -> None:
    _record_runs(context, call, notes, decision)
    passed = {(target.slot, target.fingerprint) for target, has_passed in decision.results if has_passed}
    for worktree, before in notes.heads.items():
        for gate in _commit_gates(context):
            for name in gate["checks"]:
                for target in _committed_unchecked(context, context.policy["checks"][name], worktree, before):
                    if (target.slot, target.fingerprint) not in passed:
                        text = check_messages.committed_unchecked(target, context.policy["command"])
                        decision.answer.context.append(text)
                        decision.log.append(LogEntry(COMMITTED_UNCHECKED, gate["name"], target.label))


def _can_count(run: OwnRun) -> bool:
    return run.can_prove_pass() or run.can_prove_failure()


def _commit_gates(context: Context) -> "list[Gate]":
    gates = [
        each
        for each in context.policy["gates"]
        if each["checks"] and each["name"] not in context.state.lifted
    ]
    return [gate for gate in gates if any(COMMIT in matcher.get("git", ()) for matcher in gate["block"])]


def _record_runs(context: Context, call: ParsedCall, notes: RunningCall, decision: Decision) -> None:
    runs = spelled_out_runs(context, call) if notes.fingerprints else []
    outcome = context.env.outcome(context.event, call.tool)[0] if runs else ""
    for run in runs:
        has_passed = outcome == SUCCEEDED and run.can_prove_pass()
        has_failed = outcome == FAILED and run.can_prove_failure()
        for target in targets_in(run.check, run.worktree, context.env, run.folders):
            if (has_passed or has_failed) and notes.fingerprints.get(target.slot) == target.fingerprint:
                decision.results.append((target, has_passed))


def _committed_unchecked(context: Context, check: "Check", worktree: str, before: str) -> "list[CheckTarget]":
    """Return the check on each folder that was committed since `before` with content that has not passed."""
    env, found = context.env, []
    head = env.checks.resolve(worktree, "HEAD")
    changed = env.checks.changed(worktree, before, head, check["watch"])
    unstaged = env.checks.files(worktree, check["watch"]).unstaged()
    edited_since = folders_of(check, worktree, env, {*changed} & {*unstaged})
    for now in targets_in(check, worktree, env, folders_of(check, worktree, env, changed)):
        # A pass on the work tree covers a commit that leaves some of its files out.
        is_covered = has_pass(now, env) and now.folder not in edited_since
        if not (is_covered or has_pass(committed_target(check, worktree, now.folder, head, env), env)):
            found.append(now)
    return found
