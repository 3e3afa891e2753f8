"""Says in words how to satisfy a matcher, for a refusal that asks the model to."""

from gatekit._codecs import Codec
from gatekit._model.git import GIT_COMMANDS
from gatekit._policy.table import Table
from gatekit._text.globs import is_glob


def describe(table: Table, codec: Codec) -> str:
    """Say how to match `table`, as an instruction in the host's own tool names."""
    kinds = table.strings("tool")
    files = _either([f"`{glob}`" for glob in table.strings("path") if not glob.startswith("!")])
    if "command" in table:
        text = "run " + _command(table)
    elif "git" in table:
        text = "run " + _either([f"`{GIT_COMMANDS[action]}`" for action in table.strings("git")])
    elif "mcp" in table:
        text = "call the tool " + _either([_mcp_name(name, codec) for name in table.strings("mcp")])
    elif "native" in table:
        text = "call the tool " + _either(table.strings("native"))
    elif files and not {"*", "shell"} & set(kinds):
        text, files = f"{_either(kinds or ['read'])} {files}", ""
    else:
        names = [name for kind in kinds for name in codec.tools.get(kind, ())]
        text = (
            "call the tool " + _either(names)
            if names
            else f"call any {_either(kinds)} tool".replace("* ", "")
        )
    if files:
        text += f" on {files}"
    arguments = table.table("args")
    for key in arguments.values:
        text += f" with `{key}` matching {_regexes(arguments, key)}"
    if "branch" in table:
        text += " on the branch " + _either([f"`{glob}`" for glob in table.strings("branch")])
    if "same" in table:
        text += " with the same " + " and ".join(f"`{name}`" for name in table.strings("same"))
    for key in ("message", "body", "result"):
        if key in table:
            text += f", with a {key} that matches {_regexes(table, key)}"
    return text


def _regexes(table: Table, key: str) -> str:
    return _either([f"/{regex}/" for regex in table.strings(key, blank=True)])


def _mcp_name(name: str, codec: Codec) -> str:
    server, _, tool = name.partition("/")
    return codec.wire_name(server, tool) + (" (any that matches)" if is_glob(name) else "")


def _either(choices: list[str]) -> str:
    return " or ".join(choices)


def _command(table: Table) -> str:
    text = " or ".join([f"`{command}`" for command in table.strings("command")])
    if table.flag("exact", default=False):
        text += " with no further arguments"
    if table.flag("whole", default=False):
        text += " in full (no paths, filters or dry run)"
    if "without" in table:
        text += " without " + " or ".join(table.strings("without"))
    if "env" in table:
        text += " with the variable " + " or ".join(table.strings("env"))
    if "cwd" in table:
        text += " in the folder " + " or ".join(table.strings("cwd"))
    return text
