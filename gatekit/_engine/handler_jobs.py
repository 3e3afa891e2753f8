"""Which `[[on]]` commands a call sets off, in which worktrees, and on which files."""

from gatekit._engine.blocking import find
from gatekit._engine.context import Context
from gatekit._engine.matching import Match, Operation, ParsedCall
from gatekit._model.events import AFTER_EDIT, FAILED, SUCCEEDED
from gatekit._text.paths import relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Handler


class HandlerJob:
    """One `[[on]]` command in one worktree."""

    def __init__(self, handler: "Handler", worktree: str) -> None:
        self.handler, self.worktree = handler, worktree
        # Each file, relative to the worktree if it is in there, and whether the call surely got to it.
        self.files: dict[str, bool] = {}

    def path_of(self, name: str) -> str:
        return name if name.startswith("/") else f"{self.worktree}/{name}"


def jobs_after(context: Context) -> list[HandlerJob]:
    """Return the jobs in the policy's order. Their files need not exist. Raises CannotJudgeError."""
    return [] if context.codec.never_ran(context.event) else _jobs(context, "")


def jobs_before(context: Context) -> list[HandlerJob]:
    """Return the jobs that a call will set off if it succeeds."""
    return _jobs(context, SUCCEEDED)


def _jobs(context: Context, outcome: str) -> list[HandlerJob]:
    if not (call := context.call):
        return []
    found = [(each, find(context, call, each["match"], surely=True)) for each in context.policy["handlers"]]
    if not outcome and any(matches for _, matches in found):  # That may take reading a transcript.
        outcome, _ = context.env.outcome(context.event, call.tool)
    return [job for handler, matches in found for job in _jobs_of(context, call, handler, matches, outcome)]


def _jobs_of(
    context: Context, call: ParsedCall, handler: "Handler", matches: list[Match], outcome: str
) -> list[HandlerJob]:
    jobs: dict[str, HandlerJob] = {}
    for match in matches:
        operation, is_edit = match.operation, handler["event"] == AFTER_EDIT
        if operation.is_lookalike or (is_edit and not _may_have_written(operation, outcome)):
            continue
        if (path := _matching_spelling(call, match)) is None:
            continue
        worktree = context.worktree_of(path.rpartition("/")[0] or operation.folder)
        job = jobs.setdefault(worktree, HandlerJob(handler, worktree))
        if path:
            name = relative(path, worktree) or relative(path, context.env.paths.root) or path
            is_proved = outcome == SUCCEEDED and not (operation.command and operation.command.doubt)
            job.files[name] = job.files.get(name, False) or is_proved or not is_edit
    return [*jobs.values()]


def _may_have_written(operation: Operation, outcome: str) -> bool:
    """Whether an edit may have put new text into its file. What git restores is not the agent's writing."""
    if not (command := operation.command):
        return outcome == SUCCEEDED
    from gatekit._engine.same_line import changes_content

    has_failed = outcome == FAILED and command.decisive
    return changes_content(operation) and command.program != "git" and not has_failed


def _matching_spelling(call: ParsedCall, match: Match) -> str | None:
    """Return the file's real path, unless it matches only by a symlink's name. Return "" for no file."""
    for path in reversed(match.operation.paths):
        if "/../" not in path and call.matches(match.matcher, match.operation, path, surely=True):
            return path
    return None  # As written, `../a.py` looks as if it were in the project.
