"""How results and errors are printed."""

import contextlib
import dataclasses
import json
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from gatekit_installer._errors import InstallError
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._reports import Plan, Step

_ACTION_COLOURS = {"create": "green", "update": "yellow", "remove": "red", "conflict": "red"}
_DIFF_COLOURS = {"+": "green", "-": "red"}


def say_wrapped(text: str, indent: str) -> None:
    """Print `text` wrapped to the terminal's width. In a pipe, each line stays whole."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    wrapper = textwrap.TextWrapper(width, indent, subsequent_indent=indent + "  ", break_on_hyphens=False)
    for line in text.splitlines():
        say(wrapper.fill(line))


def print_json(results: object) -> None:
    from gatekit_installer._reports import Plan

    def plain(value: Any) -> Any:
        if isinstance(value, Plan):
            return vars(value) | {"steps": [_public_part(step, value) for step in value.steps]}
        if dataclasses.is_dataclass(value):
            return vars(value)
        return value.decode(errors="replace") if isinstance(value, bytes) else str(value)

    say(json.dumps(results, indent=2, default=plain))


def _public_part(step: "Step", plan: "Plan") -> dict[str, Any]:
    """Return a step without the rest of a user's own config, which may hold keys and would reach logs."""
    is_private = step.ownership == "shared" and (plan.scope != "project" or step.absolute_path)
    return vars(step) | ({"content": step.managed_content} if is_private and step.content else {})


def print_plan(plan: "Plan", *, in_full: bool) -> None:
    """Print the steps that write or, with `in_full`, every step with its diff, and the notes."""
    steps = [step for step in plan.steps if in_full or step.writes]
    what = plan.mode if steps else "nothing to change"
    say(f"{plan.agent_name}: {what}, {plan.scope} scope, revision {plan.revision}")
    for step in steps:
        say(f"  {step.summary}", _ACTION_COLOURS.get(step.action))
        for line in step.diff.splitlines() if in_full else ():
            say(f"      {line}", _DIFF_COLOURS.get(line[:1]))
    for note in plan.notes if in_full else ():
        say(f"  note: {note}")


def exit_on_problems(plans: "Sequence[Plan]") -> None:
    problems = [f"conflict: {problem}" for plan in plans for problem in plan.conflicts]
    problems += [f"drift: {problem}" for plan in plans for problem in plan.drift]
    for problem in dict.fromkeys(problems):
        say(problem, err=True)
    if any(plan.drift for plan in plans):
        say("Undo that edit, or delete what was edited, and run this again.", err=True)
    if problems:
        raise SystemExit(1)


@contextlib.contextmanager
def reporting_errors(*, as_json: bool) -> Iterator[None]:
    """Turn the installer's errors into a message and an exit status."""
    try:
        yield
    except Exception as error:
        from gatekit._facade.policy import PolicyError

        # Click ends quietly if a reader, such as `head`, has gone away.
        if isinstance(error, BrokenPipeError) or not isinstance(error, PolicyError | InstallError | OSError):
            raise
        kind = type(error).__name__
        is_named = isinstance(error, InstallError) and type(error) is not InstallError
        say(f"error{f' ({kind})' if is_named else ''}: {error}", err=True)
        if as_json:
            place = {"file": error.file, "line": error.line} if isinstance(error, PolicyError) else {}
            print_json({"error": kind, "message": str(error), **place})
        sys.exit(2 if isinstance(error, PolicyError) else 1)
