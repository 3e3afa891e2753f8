"""Turns a PowerShell command into a simple command: finds what its name means, and binds its parameters."""

from gatekit._shell.known.cmdlets import (
    ALIASES,
    CMDLETS,
    COMMON,
    FILE_METHODS,
    FILTERS,
    SYNONYMS,
    UNREAD,
    VERBS,
    Cmdlet,
)
from gatekit._shell.powershell import status
from gatekit._shell.powershell.equivalents import program, translate
from gatekit._shell.powershell.lexer import COMPUTED, computed_from, concatenated, unreadable
from gatekit._shell.tree import Node, Word

_NAMES = {name.lower(): name for name in (*CMDLETS, *FILTERS, *UNREAD)} | ALIASES
_NO_PROGRAMS = ("exit", "return", "throw", "break", "continue")  # Keywords, but not after `&&` or `||`.
_TAKING_FILES = ("Get-Content", "Clear-Content", "Remove-Item", "Copy-Item", "Move-Item", "Rename-Item")
_PATH_OPTIONS = ("-path", "-literalpath", "-childpath")
_UNQUOTED = str.maketrans("", "", "'\"$\\`")


class Argument:
    def __init__(self, values: list[Word], has_commas: bool, *, is_option: bool) -> None:
        self.values = values
        self.has_commas = has_commas
        self.is_option = is_option  # It starts with a dash that is not quoted.

    def words(self) -> list[Word]:
        """Return what a program is given."""
        return [concatenated(self.values, ",")] if self.has_commas else self.values


def equivalents_in(line: str) -> str:
    """Return the names by which the line's commands may be matched, for the filter of words."""
    # A quote or an escape may stand inside a name, or end one. So may an escaped line break.
    readings = [line, line.translate(_UNQUOTED), line.replace("\\n", " ").replace("`n", " ")]
    text = " ".join(dict.fromkeys(readings)).lower()
    words = "".join([each if each.isalnum() or each == "-" else " " for each in text]).split()
    names = {_NAMES[word] for word in words if word in _NAMES}
    names.update([name for method, name in FILE_METHODS.items() if method.rpartition(" ")[2] in words])
    programs = [each for name in names if name in CMDLETS for each in CMDLETS[name].programs]
    return " ".join([*words, *names, *programs, "echo" if ">" in line else ""])


def printing(values: list[Word]) -> Node:
    """Return the node for an expression that stands as a statement, and so prints its values."""
    node = Node("simple")
    if any(each.text == COMPUTED for each in values):
        node.assignments = [computed_from(values)]
    else:
        node.words = [Word("echo"), concatenated(values, "\n")]
    return node


def variables_set_by(arguments: list[Argument]) -> list[str]:
    """Return the names that follow `-OutVariable` and its like."""
    texts = [word.text for each in arguments for word in each.values[:1]]
    words = [part for text in texts for part in (text.split(":", 1) if text.startswith("-") else [text])]
    return [
        name.lstrip("+")
        for option, name in zip(words, words[1:], strict=False)  # noqa: RUF007  It would cost an import.
        if option.lower().startswith(("-outv", "-ov", "-var", "-errorv", "-ev", "-pipelinev", "-pv"))
    ]


def command_for(
    node: Node, arguments: list[Argument], functions: set[str], piped: list[Word] | None
) -> status.Stage:
    """Fill in `node`, which has only its redirections so far. `piped` is what the stage before gives it."""
    words = [word for each in arguments for word in each.words()]
    spelled = words[0].text.lower().rpartition("\\")[2]
    name = None if spelled in functions else _NAMES.get(spelled)
    if name in UNREAD:
        raise unreadable(name)
    if not name:
        node.words, node.is_program = [program(words[0]), *words[1:]], True
        is_other = spelled in functions or spelled in _NO_PROGRAMS or spelled.startswith(VERBS)
        return status.Stage(node, status.COMPOUND if is_other or words[0].expansions else status.PROGRAM)
    node.written = [name, *[each.text for each in words[1:]]]
    given = None if name in FILTERS else _bind(name, arguments[1:])
    if given is None or "whatif" in given:
        node.words = [Word(name)]
        node.words[0].substitutions = computed_from(words).substitutions
        return _filter_stage(node, name, arguments[1:])
    if piped and name in _TAKING_FILES:
        given.setdefault("path", [Word(each.text, each.expansions) for each in piped])
    translate(node, name, given, [words])
    if name == "Start-Process":
        return status.Stage(Node("background", node), status.COMPOUND)
    if name == "Invoke-Expression":
        return status.Stage(status.hidden(node, "Invoke-Expression hides its exit status"), status.COMPOUND)
    stage = status.Stage(node, status.HARMLESS if name.startswith("Write-") else status.CMDLET)
    if name in ("Get-Item", "Get-ChildItem") and given.keys() <= {"path", "force", "erroraction", "ea"}:
        stage.paths = node.words[1:]
    return stage


def _filter_stage(node: Node, name: str, arguments: list[Argument]) -> status.Stage:
    options = [each.values[0].text.lower() for each in arguments if each.is_option]
    parts = [each.values for each in arguments if not each.is_option]
    is_plain = all(len(each) == 1 for each in parts) and all(each in _PATH_OPTIONS for each in options)
    if name in ("Join-Path", "Resolve-Path") and parts and is_plain:
        node.values = [concatenated([each[0] for each in parts], "/")]
    stops_early = name == "Select-Object" and any(each.startswith(("-f", "-i")) for each in options)
    return status.Stage(node, status.CUTTING if stops_early else status.HARMLESS)  # -First, -Index


def _bind(name: str, arguments: list[Argument]) -> dict[str, list[Word]]:
    """Give each argument to its parameter, as PowerShell does. A switch that is on has no values."""
    cmdlet = CMDLETS[name]
    switches = cmdlet.switches + COMMON.switches
    given: dict[str, list[Word]] = {}
    ahead, unnamed = arguments[::-1], []
    while ahead:
        argument = ahead.pop()
        option, colon, _ = argument.values[0].text.partition(":") if argument.is_option else ("", "", "")
        if not option[1:2].isalpha():
            unnamed += [] if option == "--" else [argument.values]
            continue
        if not (parameter := _parameter(option[1:].lower(), cmdlet)):
            if name.startswith("Write-"):
                unnamed.append(argument.values)
                continue
            raise unreadable(f"`{name} {option[:40]}`")
        attached = argument.values[0].after(len(option) + 1)
        if colon and attached.text:
            values = [attached, *argument.values[1:]]
        else:
            values = ahead.pop().values if ahead and (colon or parameter not in switches) else []
        if parameter not in switches:
            given[SYNONYMS.get(parameter, parameter)] = values
        elif not values or values[0].text.lower() == "$true":
            given[parameter] = []
    free = [each for each in cmdlet.positional if each not in given]
    given |= dict(zip(free, unnamed, strict=False))
    if free:
        given |= {free[-1]: [word for each in unnamed[len(free) - 1 :] for word in each]}
    return {key: values for key, values in given.items() if values or key not in free}


def _parameter(start: str, cmdlet: Cmdlet) -> str:
    """Return the parameter that a name, or any start of it, stands for. A cmdlet's own come first."""
    names = [*cmdlet.positional, *cmdlet.valued, *cmdlet.switches, *COMMON.valued, *COMMON.switches]
    return start if start in names else next((each for each in names if each.startswith(start)), "")
