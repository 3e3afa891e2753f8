"""Finds the checks that the agent's own line runs: by their very command, or through `gatekit check`."""

from gatekit._engine.check_status import folders_of
from gatekit._engine.context import Context
from gatekit._engine.matching import Operation, ParsedCall
from gatekit._engine.same_line import changes_content
from gatekit._model.checks import CheckTarget
from gatekit._shell import Command, scan
from gatekit._shell.git import git_command
from gatekit._shell.programs import program_name
from gatekit._text.paths import absolute, relative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Check

_HARMLESS = (
    "echo",
    "printf",
    "pwd",
    "sleep",
    "date",
    "test",
    "[",
    "[[",
    "which",
    "type",
    "false",
    "exit",
    "git",
)


class OwnRun:
    """The commands of a line that, together, run one check."""

    def __init__(
        self, check: "Check", worktree: str, folders: list[str] | None, commands: list[Command]
    ) -> None:
        self.check, self.worktree, self.commands = check, worktree, commands
        self.folders = folders  # None for all of them.
        self.is_whole_line = False
        self.records_itself = False  # As `gatekit check` does.

    def can_prove_pass(self) -> bool:
        """Whether the line's success would show that the check has passed. A piped run's would not."""
        return self.is_whole_line or not any(each.doubt for each in self.commands)

    def can_prove_failure(self) -> bool:
        return self.is_whole_line or any(each.decisive for each in self.commands)

    def covers(self, target: CheckTarget) -> bool:
        is_same = (self.check["key"], self.worktree) == (target.check["key"], target.worktree)
        return is_same and (self.folders is None or target.folder in self.folders)


def runs_in_line(context: Context, call: ParsedCall) -> list[OwnRun]:
    through_gatekit = [run for each in call.commands() for run in _through_gatekit(context, each)]
    return through_gatekit + spelled_out_runs(context, call)


def spelled_out_runs(context: Context, call: ParsedCall) -> list[OwnRun]:
    """Return the runs of a check's very command, with nothing before it that could change what it does."""
    found: list[OwnRun] = []
    line = call.tool.command
    checks = [each for each in context.policy["checks"].values() if each["words"] and each["run"] in line]
    for check in sorted(checks, key=lambda each: line.find(each["run"])):
        ahead = line[: line.find(check["run"])]
        for run in found:
            ahead = ahead.replace(run.check["run"], "")
        if "=" not in ahead and (own := _spelled_out(context, call, check)):  # A variable can select tests.
            allowed = [command for run in (*found, own) for command in run.commands]
            others = [each for each in call.operations() if each.command and each.command not in allowed]
            if all(
                _is_inert(each)
                for each in others
                if each.command and own.commands[-1].may_follow(each.command)
            ):
                found.append(own)
    return found


def is_known(command: Command) -> bool:
    """Whether gatekit can see every file that this command writes."""
    if command.incidental or not command.forms:
        return True
    name = program_name(command.forms[-1][0])
    if git := git_command(command):
        return git.program == "git" or git.operands[:1] != ["checkout"]
    if name in ("source", "."):
        return command.forms[-1][-1].endswith("/activate")
    return name in _HARMLESS or (bool(command.kinds) and name != "touch")


def _is_inert(operation: Operation) -> bool:
    return operation.command is not None and is_known(operation.command) and not changes_content(operation)


def _spelled_out(context: Context, call: ParsedCall, check: "Check") -> OwnRun | None:
    steps, operations, paths = scan(check["run"], call.wrappers), call.commands(), context.env.paths
    is_whole_line = call.tool.command.strip() == check["run"]
    if not is_whole_line and any(step.doubt for step in steps):
        return None  # Its status is not that of its commands, so only the very same line says as much.
    for first in range(len(operations) - len(steps) + 1):
        found = operations[first : first + len(steps)]
        commands = [each.command for each in found if each.command]
        if [each.forms for each in commands] != [step.forms for step in steps] or not found[0].folder:
            continue
        worktree = context.worktree_of(found[0].folder)
        inner = relative(paths.resolve(found[0].folder), worktree)
        for folder in folders_of(check, worktree, context.env, [] if inner is None else [f"{inner}/"]):
            start = f"{worktree}/{folder}"
            wanted = [None if step.cwd is None else absolute(step.cwd, start, paths.home) for step in steps]
            actual = [each.folder for each in found]
            if all(
                a and b and paths.resolve(a) == paths.resolve(b) for a, b in zip(wanted, actual, strict=True)
            ):
                run = OwnRun(check, worktree, [folder], commands)
                run.is_whole_line = is_whole_line
                return run
    return None


def _through_gatekit(context: Context, operation: Operation) -> list[OwnRun]:
    command = operation.command
    if not (command and command.forms) or context.is_elsewhere(operation.folder):
        return []
    program, *words = command.forms[-1]
    if program_name(program) != context.policy["command"] or words[:1] != ["check"]:
        return []
    names, folders, ahead = [], [], words[:0:-1]
    while ahead:
        if (word := ahead.pop()) == "--in" and ahead:
            folders.append(ahead.pop())
        elif word not in ("--force", "--quiet", "-q", "--json"):
            names.append(word)
    checks, worktree = context.policy["checks"], context.worktree_of(operation.folder)
    if not checks.keys() >= {*names}:  # Another option, such as --policy or --help.
        return []
    runs = [OwnRun(checks[name], worktree, None, [command]) for name in names or checks]
    for run in runs:
        run.folders, run.records_itself = folders if folders and run.check["each"] else None, True
    return runs
