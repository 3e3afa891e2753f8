"""The `explain` command."""

import contextlib
import json
from typing import TYPE_CHECKING, Any

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json, say_wrapped
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._simulate.explanation import Explanation

_VERDICTS = {
    "deny": ("refused", "red"),
    "ask": ("you would be asked", "yellow"),
    "warn": ("it runs, with a warning", "yellow"),
    "pass": ("no objection", "green"),
}


def _read_arguments(
    _context: click.Context, _parameter: click.Parameter, text: str | None
) -> dict[str, Any] | None:
    if text is None:
        return None
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(text), dict):
            return arguments
    raise click.BadParameter("""expected a JSON object, such as '{"id": 7}'""")


@click.command(cls=CommandWithExamples, context_settings={"ignore_unknown_options": True})
@flags.with_options(
    click.argument("words", metavar="[COMMAND | PATH | PAYLOAD]", nargs=-1, type=click.UNPROCESSED),
    click.option(
        "--mcp",
        "mcp_tool",
        metavar="SERVER/TOOL",
        callback=flags.check_mcp_tool,
        help="Explain a call to this tool.",
    ),
    click.option(
        "--args", "arguments", metavar="JSON", callback=_read_arguments, help="That tool's arguments."
    ),
    click.option("--adds", multiple=True, metavar="LINE", help="Explain adding this to PATH. Repeatable."),
    click.option("--stop", is_flag=True, help="Explain ending the turn."),
    click.option("--host", metavar="HOST", callback=flags.check_host, help="Default: the session's."),
    flags.session,
    click.option("--fresh", is_flag=True, help="In a new session."),
    flags.policy,
    flags.scope,
    flags.yes_to_run,
    flags.as_json,
)
def explain(
    words: tuple[str, ...],
    mcp_tool: str | None,
    arguments: dict[str, Any] | None,
    adds: tuple[str, ...],
    stop: bool,
    host: str | None,
    session_id: str | None,
    fresh: bool,
    options: Options,
    as_json: bool,
) -> None:
    """Say whether a call would be refused, by which gates, and what would open them.

    It changes no session, and does not run the call. With your consent, it runs `when` commands and rules.
    """
    from gatekit_installer._simulate import explanation, subjects
    from gatekit_installer._simulate.setting import Setting

    if words and (not words[0].strip() or (words[0].startswith("-") and words[0] != "-")):
        raise click.UsageError(
            f"There is no option {words[0]}" if words[0].strip() else "The subject is empty"
        )
    if adds and len(words) != 1:
        raise click.UsageError("--adds goes with the path of one file")
    if arguments is not None and not mcp_tool:
        raise click.UsageError("--args goes with --mcp")
    if adds:
        asked = [subjects.Subject("edit", words[0], adds="\n".join(adds))]
    else:
        asked = subjects.subjects_in(words) if words else []
    asked += [subjects.Subject("mcp", mcp_tool, arguments or {})] if mcp_tool else []
    asked += [subjects.Subject("event", "stop")] if stop else []
    if not asked:
        raise click.UsageError(f"Nothing to explain. For example: {options.command} explain 'git commit'")
    setting = Setting(current_folder(), flags.each_scope(options), host, session_id, fresh)
    questions = [question for subject in asked for question in setting.questions_about(subject)]
    found = [explanation.explain(question, options) for question in questions]
    for warning in dict.fromkeys(warning for each in found for warning in each.warnings):
        options.warn(warning)
    if as_json:
        print_json(found)
        return
    for number, each in enumerate(found):
        if number:
            say("")
        _print(each)


def _print(found: "Explanation") -> None:
    session = f"session {found.session_id}" if found.session_id else "a new session"
    say(f"To {found.subject}", "cyan")
    say(f"  under {found.install}, in {session} of {found.host}")
    for title, lines in (("Commands found", found.commands), ("Files named", found.files)):
        if lines:
            say("\n  ".join([f"{title}:", *lines]))
    say("Gates:" if found.gates else "No gate concerns it.")
    for gate in found.gates:
        say(f"  {gate.name} is {gate.standing}")
        lines = (*(f"matches {each}" for each in gate.blocks), *gate.remarks)
        for line in (*lines, *(f"to open it: {step}" for step in gate.to_open)):
            say_wrapped(line, "    ")
    if found.followed_by:
        say("\n  ".join(["If it runs, [[on]] commands follow it:", *found.followed_by]))
    verdict, colour = _VERDICTS[found.verdict]
    if found.checks:
        say("\n  ".join(["The hook would first run these checks:", *found.checks]))
        verdict, colour = f"{verdict}, if they pass", "yellow"
    if found.failed_checks:
        verdict += f". That is unlikely, since {' and '.join(found.failed_checks)} failed last time"
    say(f"Verdict: {verdict}", colour)
    say_wrapped(found.said, "  ")
