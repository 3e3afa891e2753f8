"""Whether a gate is open, and if not, what it still waits for."""

from gatekit._model.gates import watching_requirements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gatekit._engine.environment import Environment
    from gatekit._model.policy import Gate, Policy, Requirement
    from gatekit._model.state import SessionState

OPEN, SHUT, LIFTED = "open", "shut", "lifted"
_CHANGED = "the watched files have changed"


class Unmet:
    """A requirement that is not met, and why, if there is more to say than that."""

    def __init__(self, requirement: "Requirement", why: str = "") -> None:
        self.requirement, self.why = requirement, why


def gate_status(
    gate: "Gate", policy: "Policy", state: "SessionState", env: "Environment", folder: str
) -> str:
    """Return OPEN, SHUT or LIFTED, for a call in `folder` that needs all of its checks."""
    if gate["name"] in state.lifted:
        return LIFTED
    if unmet_requirements(gate, state, env, folder):
        return SHUT
    if not gate["checks"]:
        return OPEN
    from gatekit._engine.check_status import has_pass, targets_in

    worktree = env.paths.worktree_of(folder)
    targets = (each for name in gate["checks"] for each in targets_in(policy["checks"][name], worktree, env))
    return OPEN if all(has_pass(each, env) for each in targets) else SHUT


def unmet_requirements(
    gate: "Gate", state: "SessionState", env: "Environment", folder: str, key_ends: "Iterable[str]" = ("",)
) -> list[Unmet]:
    """Return what a call in `folder` lacks. `key_ends` pick out the credits for its own `same` values."""
    worktree = env.paths.worktree_of(folder) if watching_requirements(gate) else ""
    found = (_unmet(gate, each, state, env, worktree, key_ends) for each in gate["requirements"])
    return [unmet for unmet in found if unmet]


def deciding_watches(gate: "Gate", requirement: "Requirement") -> "list[Requirement]":
    """Return whose files decide how `requirement` starts: its own, or else all that the gate watches."""
    return [requirement] if requirement["watch"] else watching_requirements(gate)


def baseline_key(gate: "Gate", requirement: "Requirement") -> str:
    return f"{gate['name']}:{' '.join(requirement['watch'])}"


def fingerprint_for(requirement: "Requirement", env: "Environment", folder: str) -> str:
    return (
        env.fingerprint(env.paths.worktree_of(folder), requirement["watch"]) if requirement["watch"] else ""
    )


def _unmet(
    gate: "Gate",
    requirement: "Requirement",
    state: "SessionState",
    env: "Environment",
    worktree: str,
    key_ends: "Iterable[str]",
) -> Unmet | None:
    watches, uses = deciding_watches(gate, requirement), gate["uses"]
    why = f"it opens for {uses} call{'s' * (uses > 1)} at a time" if uses else ""
    start = "shut" if gate["name"] in state.reset else gate["start"]
    # `is_clean` comes before any fingerprint, so that one round of git commands answers both.
    if start == "clean" and all(env.is_clean(worktree, each["watch"]) for each in watches):
        return None
    for credit in (
        each for end in key_ends for each in state.credits.get(requirement["key"] + end, {}).values()
    ):
        if _has_expired(gate, credit.time, env):
            why = "its last success has expired"
        elif fingerprint_for(requirement, env, worktree) == credit.fingerprint:
            return None
        else:
            why = f"{_CHANGED} since it last succeeded"
    if start == "clean":
        return Unmet(requirement, why or "the watched files differ from HEAD")
    if start == "shut" or _has_expired(gate, state.started, env):
        return Unmet(requirement, why)
    for each in watches:
        # With no record of the session's start, HEAD is the best stand-in.
        baseline, globs = state.baselines.get(baseline_key(gate, each)), each["watch"]
        if not (env.fingerprint(worktree, globs) == baseline if baseline else env.is_clean(worktree, globs)):
            return Unmet(requirement, why or _CHANGED)
    return None


def _has_expired(gate: "Gate", since: float, env: "Environment") -> bool:
    return gate["expires"] is not None and not 0 <= env.now() - since < gate["expires"]
