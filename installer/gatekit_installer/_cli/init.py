"""The `init` command."""

import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.check import CheckPrinter
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._cli.replay import show_replay
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._discovery.past_sessions import PastSessions
    from gatekit_installer._init.writer import Draft


def _recipes() -> list[str]:
    from gatekit_installer._init.recipes import RECIPES

    return [*RECIPES]


def _list_recipes(*, as_json: bool) -> None:
    from gatekit_installer._init.recipes import RECIPES

    summaries = {name: recipe.summary for name, recipe in RECIPES.items()}
    if as_json:
        print_json(summaries)
    else:
        say("\n".join(f"{name:<22}{summary}" for name, summary in summaries.items()))


def _check_commands(
    _context: click.Context, _parameter: click.Parameter, checks: tuple[str, ...]
) -> tuple[str, ...]:
    from gatekit_installer._init.dialogue import valid_command

    return tuple(map(valid_command, checks))


def _report(draft: "Draft") -> None:
    from gatekit_installer._init.dialogue import describe
    from gatekit_installer._init.quoting import printable
    from gatekit_installer._init.recipes import RECIPES

    say(printable(f"{'Wrote' if draft.is_new else 'Added to'} {draft.policy}"), "green")
    for name in draft.recipes:
        is_reused = RECIPES[name].flag == "--check" and len(draft.checks) > len(draft.new_checks)
        found = f" ({', '.join(draft.checks)})" if is_reused else ""
        say(printable(f"  {name}: {RECIPES[name].summary}{found}"))
    if draft.new_checks:
        say("Checks")
    for check in draft.new_checks:
        say(f"  {describe(check)}")


def _trial_run(draft: "Draft", options: Options) -> None:
    """Run the new checks as `check` does, so that hooks can go by their passes."""
    from gatekit._facade.hook import unwind_on_signals
    from gatekit_installer._checks import run_checks
    from gatekit_installer._checks.finding import checks_here

    names = [check.name for check in draft.new_checks]
    checks, worktree = checks_here(names, current_folder(), [replace(options, policy=draft.policy)])
    unwind_on_signals()
    results = run_checks(checks, worktree, CheckPrinter())
    for name in dict.fromkeys(result.name for result in results if not result.passed):
        options.warn(
            f'check "{name}" fails now, so its gate would refuse the agent. '
            f"Fix it, then run: {options.command} check {name}{_policy_flag(options)}"
        )


def _offer_trials(
    draft: "Draft", past: "PastSessions", options: Options, ask: Callable[[str], bool] | None
) -> None:
    """Offer to run the new checks, and then to replay past sessions."""
    if ask and draft.new_checks and ask("Run these checks now, to see that they work here?"):
        _trial_run(draft, options)
    what = "what it would have done in your past sessions"
    if ask and past.oldest_first and ask(f"See {what}? That runs nothing."):
        show_replay(draft.policy, past, options)
    else:
        say(f"To see {what}: {options.command} replay{_policy_flag(options)}")


def _policy_flag(options: Options) -> str:
    return f" --policy {shlex.quote(str(options.policy))}" if options.policy else ""


@click.command(cls=CommandWithExamples)
@flags.with_options(
    click.argument("recipes", metavar="[RECIPE]...", nargs=-1, shell_complete=flags.completing(_recipes)),
    click.option("--list", "only_list", is_flag=True, help="Show the recipes."),
    click.option(
        "--check",
        "checks",
        multiple=True,
        metavar="COMMAND",
        callback=_check_commands,
        help="A shell line, in place of those it finds.",
    ),
    click.option("--guide", metavar="FILE", help="For read-first."),
    click.option(
        "--mcp", "mcp_tool", metavar="SERVER/TOOL", callback=flags.check_mcp_tool, help="For mcp-first."
    ),
    click.option(
        "--policy",
        type=click.Path(path_type=Path, dir_okay=False),
        metavar="FILE",
        help="Default: gatekit.toml.",
    ),
    click.option("--dry-run", is_flag=True, help="Print it, and write nothing."),
    click.option("--yes", "-y", "consent", is_flag=True, help="Take the checks it finds, and run none."),
    flags.quiet,
    flags.as_json,
)
def init(
    recipes: tuple[str, ...],
    only_list: bool,
    checks: tuple[str, ...],
    guide: str | None,
    mcp_tool: str | None,
    options: Options,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Write a policy that fits this repository, or add recipes to it."""
    from gatekit._facade.policy import nearest
    from gatekit_installer._discovery.past_sessions import PastSessions
    from gatekit_installer._init import dialogue, writer
    from gatekit_installer._init.recipes import RECIPES
    from gatekit_installer._system.git import committed_link_out

    if only_list:
        _list_recipes(as_json=as_json)
        return
    if unknown := [name for name in recipes if name not in RECIPES]:
        raise click.BadParameter(f'there is no recipe "{unknown[0]}". {nearest(unknown[0], RECIPES)}')
    file, root = writer.place(current_folder(), options.policy)
    ask = None if options.consent or options.quiet or as_json or dry_run else options.ask
    if link := committed_link_out(root, file):
        raise InstallError(f"{link} is a link that came with the repository, and leads out of it. Remove it")
    past = PastSessions(root)
    request = writer.InitRequest([*recipes], [*checks], guide, mcp_tool, past)
    draft = writer.draft(file, root, request, dialogue.review if ask else None)
    if draft.recipes and not dry_run:
        writer.save(draft)
    for warning in draft.warnings:
        options.warn(warning)
    if as_json:
        print_json(draft)
    elif dry_run:
        say(draft.text.removesuffix("\n"))
    elif draft.recipes and not options.quiet:
        _report(draft)
        _offer_trials(draft, past, options, ask)
        verb = "update" if (root / ".gatekit").exists() else "install"
        say(f"Next, read it and run: {options.command} {verb}{_policy_flag(options)}")
