"""The `test` and `schema` commands."""

import json
import textwrap
from typing import TYPE_CHECKING

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._errors import InstallError
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

if TYPE_CHECKING:
    from gatekit_installer._simulate.scenarios import ScenarioResult


@click.command(cls=CommandWithExamples)
@flags.with_options(click.argument("words", metavar="[NAME]...", nargs=-1), *flags.WHERE, flags.as_json)
def test(words: tuple[str, ...], options: Options, as_json: bool) -> None:
    """Play the policy's [[test]] scenarios. It needs no host, and runs no command."""
    from gatekit._facade.policy import check_rules, compile_with_scenarios, project_root, read_source
    from gatekit_installer._model.target import ANY_HOST, policy_file_for
    from gatekit_installer._simulate.scenarios import run_scenario

    file = policy_file_for(current_folder(), options)
    source = read_source(str(file))
    policy, scenarios = compile_with_scenarios(source, str(file), ANY_HOST, options.command)
    check_rules(policy, source, str(file))
    if not (chosen := [each for each in scenarios if not words or any(word in each.name for word in words)]):
        which = "of that name" if scenarios else "yet"
        example = "gatekit init no-force-push --dry-run --policy example.toml"
        raise InstallError(f"{file} has no [[test]] {which}. For an example: {example}")
    outcomes = [run_scenario(scenario, policy, project_root(current_folder(), file)) for scenario in chosen]
    failures = [outcome for outcome in outcomes if not outcome.passed]
    if as_json:
        print_json(outcomes)
    else:
        for outcome in failures if options.quiet else outcomes:
            _print_outcome(outcome)
        if not options.quiet:
            say(f"{len(outcomes) - len(failures)} passed, {len(failures)} failed")
    tested = {gate for outcome in outcomes for gate in outcome.gates}
    for gate in () if words or failures else policy["gates"]:
        if not gate["built_in"] and gate["name"] not in tested:
            options.warn(f'no scenario shows gate "{gate["name"]}" objecting to anything')
    if failures:
        raise SystemExit(1)


def _print_outcome(outcome: "ScenarioResult") -> None:
    if outcome.passed:
        say(f"ok     {outcome.name}", "green")
    else:
        say(f"FAILED {outcome.name}", "red")
        say(textwrap.indent(outcome.failure, " " * 7))


@click.command(cls=CommandWithExamples)
def schema() -> None:
    """Print the policy's JSON Schema, for editors."""
    from gatekit._facade.policy import SCHEMA

    say(json.dumps(SCHEMA, indent=2))
