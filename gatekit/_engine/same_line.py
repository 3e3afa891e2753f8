"""What the other commands of a shell line mean for a gate: they can meet a requirement, or undo it."""

from gatekit._engine.context import Context
from gatekit._engine.gate_status import Unmet, deciding_watches
from gatekit._engine.matching import Match, Operation, ParsedCall
from gatekit._model.gates import is_met_by_success
from gatekit._shell import Command, matches
from gatekit._text.paths import CACHES, relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import Paths
    from gatekit._model.policy import Gate, Requirement

_CHANGED_IN_LINE = "an earlier command in this line may change what it covers"
_NOT_PROVED = "this line does not make sure that it succeeds first: join the two with && and no pipe"
_KEEP_CONTENT = ("touch", "mkdir", "rmdir", "chmod", "chown", "chgrp")


def unmet_by_then(
    context: Context, call: ParsedCall, gate: "Gate", blocked: Operation, unmet_now: list[Unmet]
) -> list[Unmet]:
    """Return the requirements that will be unmet when the line reaches the `blocked` command."""
    by_key, found = {each.requirement["key"]: each for each in unmet_now}, []
    resets = [each.operation.command for each in call.find(gate["reset"], surely=False)]
    for requirement in gate["requirements"]:
        unmet, has_credit = by_key.get(requirement["key"]), context.state.credits.get(requirement["key"])
        watches = [requirement] if has_credit else deciding_watches(gate, requirement)
        undoing = [
            *filter(None, resets),
            *editing_commands(context, call, [each["watch"] for each in watches]),
        ]
        openers = call.find([*filter(is_met_by_success, requirement["until"])], surely=True)
        if any(_proves(context, requirement, opener, blocked, undoing) for opener in openers):
            continue
        if any(blocked.command and blocked.command.may_follow(other) for other in undoing):
            found.append(unmet or Unmet(requirement, f"{_CHANGED_IN_LINE}: run that one before it"))
        elif unmet:
            found.append(Unmet(requirement, _NOT_PROVED) if openers else unmet)
    return found


def why_unproved(context: Context, call: ParsedCall, requirement: "Requirement", opener: Match) -> str:
    """Say why this line's success would not show that the opener passed on these files, or return ""."""
    if not (command := opener.operation.command):
        return ""
    if why := why_irrelevant(context, requirement, opener) or command.doubt:
        return why
    is_changed = "writes" not in opener.matcher and any(
        command.may_follow(other) for other in editing_commands(context, call, [requirement["watch"]])
    )
    return _CHANGED_IN_LINE if is_changed else ""


def why_irrelevant(context: Context, requirement: "Requirement", opener: Match) -> str:
    """Say why this run tells nothing about `requirement`, however it ends, or return ""."""
    command, folder = opener.operation.command, opener.operation.folder
    if not command or "command" not in opener.matcher:
        return ""
    from gatekit._shell.runs import why_idle

    patterns = [pattern for pattern in opener.matcher["command"] if matches(pattern, command, [], False)]
    reasons = [why_idle(pattern, command) for pattern in patterns]
    if reasons and all(reasons):
        return reasons[0]
    paths = context.env.paths
    if requirement["watch"] and folder and relative(paths.resolve(folder), paths.worktree_of(folder)) is None:
        return "it runs outside this project"
    return ""


def changes_content(operation: Operation) -> bool:
    if not (command := operation.command):
        return "edit" in operation.kinds
    return command.rewrites_tree or (
        "edit" in operation.kinds and (command.program not in _KEEP_CONTENT or bool(command.redirects))
    )


def _proves(
    context: Context, requirement: "Requirement", opener: Match, blocked: Operation, undoing: list[Command]
) -> bool:
    """Whether `blocked` runs only once the opener has passed, as in `pytest && git commit`."""
    proof, command = opener.operation.command, blocked.command
    if not (proof and command and command.follows(proof)) or why_irrelevant(context, requirement, opener):
        return False
    if any(other.may_follow(proof) and command.may_follow(other) for other in undoing):
        return False
    folders = (opener.operation.folder, blocked.folder)
    return not requirement["watch"] or len({context.worktree_of(folder) for folder in folders}) == 1


def editing_commands(context: Context, call: ParsedCall, watches: list[list[str]]) -> list[Command]:
    """Return the line's commands that may change files that any of these lists of globs matches."""
    watches = [*filter(None, watches)]
    return [
        each.command
        for each in (call.operations() if watches else ())
        if each.command and any(_may_change(context.env.paths, each, globs) for globs in watches)
    ]


def _may_change(paths: "Paths", operation: Operation, globs: list[str]) -> bool:
    if not changes_content(operation):
        return False
    if not (path := operation.paths[-1]) or (operation.command and operation.command.rewrites_tree):
        return True
    from gatekit._engine.path_matching import path_in_globs

    inner = relative(path, paths.worktree_of(path))
    if inner and any(part in CACHES for part in inner.split("/")):
        return False
    if any(path_in_globs(paths, globs, each, or_below=True) for each in operation.paths):
        return True
    can_match_anywhere = any("/" not in glob.rstrip("/") or glob.startswith("**") for glob in globs)
    return can_match_anywhere and inner is not None and paths.is_folder(path)
