"""The commands warm, demo, bench and completion."""

import contextlib
import os

import click

from gatekit_installer._cli import flags
from gatekit_installer._cli.help import CommandWithExamples
from gatekit_installer._cli.output import print_json
from gatekit_installer._options import Options
from gatekit_installer._system.folders import current_folder
from gatekit_installer._terminal import say

_SHELLS = ("bash", "zsh", "fish")


@click.command(cls=CommandWithExamples)
@click.argument("choice", metavar="on|off", type=click.Choice(["on", "off"]))
def warm(choice: str) -> None:
    """Keep an evaluator running between hooks, so that they answer sooner. Off by default.

    It changes no verdict. A hook starts it, and it exits after ten idle minutes.
    """
    from gatekit_installer._apply.warm import turn_off, turn_on

    if choice == "on":
        turn_on()
        say("The warm evaluator is on. The next hook that needs Python starts it.")
    else:
        turn_off()
        say("The warm evaluator is off.")


@click.command(cls=CommandWithExamples)
def demo() -> None:
    """Play a session through real hooks, in a scratch project. It needs no host or key."""
    from gatekit_installer._demo.demo import tour

    for text, colour in tour():
        say(text, colour)


@click.command(cls=CommandWithExamples)
@flags.with_options(
    flags.hosts,
    click.option(
        "--rounds", type=click.IntRange(1), default=30, metavar="N", help="Of each case. Default: 30."
    ),
    flags.policy,
    flags.quiet,
    flags.yes_to_run,
    flags.as_json,
)
def bench(names: list[str], rounds: int, options: Options, as_json: bool) -> None:
    """Time the policy's hooks on this machine.

    They are installed in an empty scratch project, so this leaves out the time that `watch` takes in yours.
    With no policy here, it times the demo's.
    """
    from gatekit._facade.policy import PolicyError, project_root
    from gatekit_installer._apply.consent import get_consent_to_run
    from gatekit_installer._demo.bench import measure
    from gatekit_installer._discovery.selection import installed_sites
    from gatekit_installer._hosts import host_named
    from gatekit_installer._model.target import load, policy_file_for
    from gatekit_installer._planning.commands import commands_of

    file = None
    with contextlib.suppress(PolicyError):
        file = policy_file_for(current_folder(), options)
    usual = load(file).policy["hosts"] if file else []
    if file and not usual:
        usual = [site.host.name for site in installed_sites([], current_folder(), options)]
    if file and (commands := commands_of(load(file).policy)):
        listed = ", ".join(f"`{command}`" for _, command in commands)
        get_consent_to_run("project", project_root(current_folder(), file), listed, options)
    hosts = map(host_named, dict.fromkeys(names or usual or ["claude"]))
    timings = [timing for host in hosts for timing in measure(host, file, rounds, options.progress)]
    if as_json:
        print_json(timings)
        return
    say(f"{'Host':<10}{'Call':<30}{'Hook':<12}{'ms':>7}{'x shell':>9}{'x Python':>10}", "cyan")
    for each in timings:
        figures = f"{each.milliseconds:7.2f}{each.times_shell:9.2f}{each.times_python:10.2f}"
        say(f"{each.host:<10}{each.case:<30}{each.result:<12}{figures if each.milliseconds else ''}".rstrip())
    options.progress(
        f"Medians of {rounds}, in turns with the host's shell and `python -I -S`, both running nothing."
    )


@click.command(cls=CommandWithExamples)
@click.argument("shell", required=False, type=click.Choice(_SHELLS))
@click.pass_context
def completion(context: click.Context, shell: str | None) -> None:
    """Print the script that completes commands in your shell."""
    from click.shell_completion import get_completion_class

    root = context.find_root()
    name, shell = str(root.info_name), shell or _users_shell()
    if not (completer := get_completion_class(shell)):
        raise click.UsageError(f"There is none for {shell or 'this shell'}. Name one: {name} completion bash")
    variable = f"_{name}_COMPLETE".replace("-", "_").replace(".", "_").upper()
    say(completer(root.command, {}, name, variable).source())


def _users_shell() -> str:
    import shellingham

    with contextlib.suppress(shellingham.ShellDetectionFailure):
        if (name := shellingham.detect_shell()[0]) in _SHELLS:
            return str(name)
    return os.path.basename(os.environ.get("SHELL", ""))
