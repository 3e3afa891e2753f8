"""Runs an `[[on]]` command after a call, and words its failure for the model."""

import math
import os
import time

from gatekit._actions.check_output import last_lines
from gatekit._actions.commands import event_line
from gatekit._engine.context import Context
from gatekit._engine.handler_jobs import HandlerJob
from gatekit._model.errors import CannotJudgeError
from gatekit._model.events import AFTER_EDIT
from gatekit._model.policy import Handler
from gatekit._system import deadline, files
from gatekit._system.shell_command import policy_variables, run_command, shell_words
from gatekit._text.terminal import listed, printable, quoted

_MARGIN = 2  # Seconds left over for the reply.
_MOST_NAMED, _LONGEST_LINE = 5, 200


class JobResult:
    def __init__(self) -> None:
        self.cause = ""  # How it failed, for the log.
        self.failure = ""  # The same for the model, with its output.
        self.changed: list[str] = []  # Those of its files that it has written.


def run_job(context: Context, job: HandlerJob, give_up: float | None) -> JobResult:
    """Run it on those of its files that exist, unless it needs some and has none. `give_up` is monotonic."""
    handler, result = job.handler, JobResult()
    before = {
        name: files.version_of(job.path_of(name)) for name in job.files if _is_there(context, job, name)
    }
    if not before and (handler["event"] == AFTER_EDIT or handler["script"] != handler["run"]):
        return result
    result.cause, output = _run(context, job, [*before], give_up)
    result.changed = [name for name in before if files.version_of(job.path_of(name)) != before[name]]
    if result.cause:
        after = f"the edit of {_listed([*before])}" if handler["event"] == AFTER_EDIT else "the call"
        ending = f". Its output:\n{output}" if output else "."
        result.failure = f"gatekit: after {after}, `{_as_run(handler, [*before])}` {result.cause}{ending}"
    return result


def read_again(changed: list[str]) -> str:
    """Tell the model of files that its host will not let it edit before it has read them again."""
    them = "them" if changed[1:] else "it"
    return f"gatekit: a hook has changed {_listed(changed)}. Read {them} again before you edit {them}."


def _run(context: Context, job: HandlerJob, names: list[str], give_up: float | None) -> tuple[str, str]:
    """Return how it failed, if it did, and what it printed then."""
    handler, timeout = job.handler, job.handler["timeout"]
    if left := deadline.seconds_left():
        timeout = min(timeout, int(left) - _MARGIN)
    if give_up:
        timeout = min(timeout, math.ceil(give_up - time.monotonic()))
    if timeout <= 0:
        return "was not run, since the hook's time was up", ""
    words = shell_words(handler["script"], *map(_as_operand, names))
    variables = policy_variables(job.worktree, context.policy["folder"])
    stdin = event_line(context, handler["event"])
    try:
        ended = run_command(words, job.worktree, variables, stdin, timeout, merged=True)
    except CannotJudgeError as error:
        return error.cause, ""
    return ("", "") if ended.status == 0 else (ended.how, last_lines(ended.errors))


def _as_run(handler: Handler, names: list[str]) -> str:
    """Return its line for a message, with the first few files in the place of {paths}."""
    words = [quoted(_as_operand(name)) for name in names[:_MOST_NAMED]] + ["..."] * (len(names) > _MOST_NAMED)
    line = handler["script"].strip().replace('"$@"', printable(" ".join(words)))
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."


def _as_operand(name: str) -> str:
    """Keep a program from taking a name for an option, or for a word such as `@file`, `+cmd` or `a=b`."""
    is_plain = (name[0].isalnum() or name[0] in "_./") and "=" not in name.partition("/")[0]
    return name if is_plain else f"./{name}"


def _is_there(context: Context, job: HandlerJob, name: str) -> bool:
    """Whether it is a file. One that the line may not have got to must also have changed in this session."""
    path = job.path_of(name)
    found = files.stat(path) if os.path.isfile(path) else None
    return bool(found and (job.files[name] or found.st_ctime >= context.state.started))


def _listed(names: list[str]) -> str:
    return printable(listed([*map(quoted, names)], _MOST_NAMED))
