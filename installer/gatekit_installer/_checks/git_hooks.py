"""Runs the checks that a commit or a push needs. The engine works those out, as it does for an agent's."""

import time
from collections.abc import Iterator

from gatekit._facade.engine import (
    COMMIT,
    PUSH,
    CheckTarget,
    Context,
    Operation,
    SessionState,
    all_folders,
    blocked_by,
    needs_of_checks,
)
from gatekit._facade.events import WARN, CannotJudgeError, codec_for
from gatekit._facade.hook import is_inside
from gatekit._facade.policy import Gate, Policy
from gatekit_installer._checks.running import CheckResult, Listener, environment_in, run_target
from gatekit_installer._errors import InstallError
from gatekit_installer._model.made_up_calls import made_up
from gatekit_installer._model.target import ANY_HOST

# A later check may format what an earlier one passed on, so each gets one more go.
_ROUNDS = 2


def run_needed(
    policies: list[Policy], names: list[str], line: str, worktree: str, listener: Listener
) -> list[CheckResult]:
    """Run what the git command in `line` lacks a pass of, up to the first failure.

    Raises InstallError, with advice, where no run on the work tree could speak for it.
    """
    results = []
    try:
        for number in range(_ROUNDS + 1):
            since = time.time()
            if not (targets := _lacking(policies, names, line, worktree)):
                break
            if number == _ROUNDS:
                raise InstallError(f"check {targets[0].label} passed, but its files keep changing. Try again")
            for target in targets:
                results.append(run_target(target, since, listener))
                listener.finished(target, results[-1])
                if not results[-1].passed:
                    return results
    except CannotJudgeError as error:
        raise InstallError(str(error)) from None
    return results


def names_asked_for(policies: list[Policy], line: str, worktree: str) -> list[str]:
    """Return the checks that the gates ask of that git command, whichever files it changes."""
    return [name for context in _contexts(policies, line, worktree) for name in _asked_for(context)]


def is_inside_a_check(policies: list[Policy], worktree: str) -> bool:
    """Whether one of these checks has started this process, as one that runs `pre-commit run` does."""
    env = environment_in(worktree)
    return any(
        is_inside(CheckTarget(check, worktree, folder, ""))
        for policy in policies
        for check in policy["checks"].values()
        for folder in all_folders(check, worktree, env)
    )


def _lacking(policies: list[Policy], names: list[str], line: str, worktree: str) -> list[CheckTarget]:
    targets: dict[str, CheckTarget] = {}
    for context in _contexts(policies, line, worktree):
        chosen = (
            [name for name in names if name in context.policy["checks"]] if names else _asked_for(context)
        )
        needs = needs_of_checks(context, chosen, _operation(context), for_agent=False)
        if needs.obstacles:
            raise InstallError(" ".join(needs.obstacles))
        targets |= {each.slot: each for each in needs.targets}
    return [*targets.values()]


def _contexts(policies: list[Policy], line: str, worktree: str) -> Iterator[Context]:
    codec, env = codec_for(ANY_HOST), environment_in(worktree)
    event = made_up(codec, "command", line, cwd=worktree)
    for policy in policies:
        yield Context(policy, SessionState(time.time()), event, codec, env)


def _operation(context: Context) -> Operation:
    assert context.call
    return context.call.commands()[0]


def _asked_for(context: Context) -> list[str]:
    """Return the checks of the gates that hold the call. If none is about commits or pushes, return all."""
    gates = [gate for gate in context.policy["gates"] if gate["checks"]]
    if not any({COMMIT, PUSH} & {*each.get("git", ())} for gate in gates for each in gate["block"]):
        return [*context.policy["checks"]]
    return [*dict.fromkeys(name for gate in gates if _holds(context, gate) for name in gate["checks"])]


def _holds(context: Context, gate: Gate) -> bool:
    try:
        return gate["action"] != WARN and bool(blocked_by(context, gate))
    except CannotJudgeError:
        return True  # At worst, a check runs that was not needed.
