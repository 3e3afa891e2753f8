"""What the model is told about checks."""

from gatekit._model.checks import BROKEN, EXITED, KILLED, RUNNING, TIMED_OUT, UNSTABLE, CheckRun, CheckTarget
from gatekit._text.terminal import listed, quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._engine.environment import WorkFiles
    from gatekit._model.git import Tip
    from gatekit._shell import Command

_MOST_NAMED = 8
_NOT_FOUND = 127
_ALONE = " in a call of its own"
PUSH_SEPARATELY = (
    "What this line commits may differ from the files that the checks see. Commit first, and then push in a "
    "call of its own."
)


def for_person(advice: str) -> str:
    """Reword advice for a person at a terminal, who makes no calls."""
    return advice.replace(f",{_ALONE},", "").replace(_ALONE, "")


def split_line(earlier: "Command") -> str:
    shown = earlier.shown().partition("\n")[0][:60]
    return (
        f"An earlier command in this line (`{shown}`) changes what the checks have to pass on. "
        "Run it in a call of its own, and then try the rest again."
    )


def staged_differs(paths: list[str]) -> str:
    return (
        f"What is staged for {listed(paths, _MOST_NAMED)} is not what the work tree has, on which checks "
        "run. Stage the rest with `git add`, or git-ignore a file that is to stay untracked. To commit only "
        f"the staged part, first run `git stash --keep-index`{_ALONE}."
    )


def work_tree_differs(target: CheckTarget, files: "WorkFiles") -> str:
    def inside(paths: list[str]) -> list[str]:
        return [path for path in paths if path.startswith(f"{target.folder}/" if target.folder else "")]

    tracked, untracked = inside([*files.staged(), *files.unstaged()]), inside(files.untracked())
    nested = inside(files.changed_in_submodules())
    paths = sorted({*tracked, *untracked, *nested})
    sentences = [
        f"Check {target.label} has not passed on the commit to be pushed, and the work tree differs from it"
        f"{f' in {listed(paths, _MOST_NAMED)}' if paths else ''}.",
        f"Commit that or,{_ALONE}, set it aside with `git stash --include-untracked`.",
        untracked
        and "What a check writes, a clone or a scratch file belongs in `.git/info/exclude` instead.",
        nested and "A submodule's files have to be dealt with inside it.",
        files.moved_submodules() and "If a submodule is only out of date, run `git submodule update`.",
        "Then try again.",
    ]
    return " ".join(each for each in sentences if isinstance(each, str))


def not_checked_out(target: CheckTarget, tip: "Tip") -> str:
    return (
        f"Check {target.label} has not passed on {tip.name or tip.commit[:12]}, which is not checked out. If "
        f"you mean to publish it, switch to it{_ALONE}. If not, push only what you mean, by name."
    )


def name_the_branch(refspec: str) -> str:
    return f"It cannot be told what `{refspec[:60]}` will publish. Spell out the branch, or use HEAD."


def run_it_yourself(targets: list[CheckTarget], command: str) -> str:
    return f"First run {_check_command(targets, command)}. When that has succeeded, try again."


def about_run(target: CheckTarget, run: CheckRun, command: str, remaining: list[CheckTarget]) -> str:
    """Say why a run gave no pass. `remaining` are all the checks that still lack one."""
    check = f"Check {target.label} (`{target.check['run'].partition(chr(10))[0]}`)"
    if run.ending == RUNNING:
        waiting = _check_command(remaining, command)
        return f"{check} is still running. {waiting} will wait for it. Then try again."
    if run.ending not in (EXITED, TIMED_OUT, UNSTABLE, KILLED, BROKEN):
        return f"{check} passed, but the watched files have changed since. Try again."
    summary = f"{check} {ending_of(target, run)}."
    if run.status == _NOT_FOUND:
        by_hand = _check_command([target], command)
        summary += f" Hooks may have another PATH than your shell, in which {by_hand} runs it."
    if run.ending in (KILLED, BROKEN) or not run.output:
        return f"{summary} Try again{'' if run.ending == KILLED else ' when that is fixed'}."
    return f"{summary} Fix that, and try again. Its output is in {run.log}, and ends:\n{run.output}\n"


def ending_of(target: CheckTarget, run: CheckRun) -> str:
    """Say in a few words how a run that did not pass ended."""
    if run.ending == TIMED_OUT:
        return f"did not end within its timeout of {target.check['timeout']:g} seconds, and was stopped"
    if run.ending == UNSTABLE:
        return (
            f"exited with 0, but changed {listed(run.changed, _MOST_NAMED) or 'watched files'} in each of "
            "two runs. What it writes has to be git-ignored, or left out of its `watch`"
        )
    if run.ending != EXITED:
        return "was killed before it ended" if run.ending == KILLED else f"could not be run: {run.output}"
    if run.status < 0:
        return f"was ended by signal {-run.status}"
    return f"failed with exit status {run.status}" + (
        " (a program was not found)" * (run.status == _NOT_FOUND)
    )


def committed_unchecked(target: CheckTarget, command: str) -> str:
    return (
        f"gatekit: files changed while this line ran, so check {target.label} has not passed on that commit. "
        f"Run {_check_command([target], command)}, and fix what it finds."
    )


def _check_command(targets: list[CheckTarget], command: str) -> str:
    words = [command, "check", *dict.fromkeys(each.check["name"] for each in targets)]
    for folder in dict.fromkeys(each.folder for each in targets if each.folder):
        words += ["--in", quoted(folder)]
    return f"`{' '.join(words)}`"
