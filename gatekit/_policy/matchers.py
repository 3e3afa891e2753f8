"""Reads a matcher table."""

import re
from typing import TYPE_CHECKING

from gatekit._model.events import TOOL_KINDS
from gatekit._model.gates import reads_content
from gatekit._model.git import GIT_ACTIONS
from gatekit._policy import command_matchers, details
from gatekit._policy.globs import read_globs
from gatekit._policy.table import Table

if TYPE_CHECKING:
    from gatekit._model.policy import Matcher

KEYS = ("tool", "native", "mcp", "path", *command_matchers.KEYS, "git", "args", "event", *details.KEYS)
_FILE_KINDS = ("shell", "read", "edit", "search")
_EVENTS = {"block": "stop", "reset": "prompt"}


def read_matcher(table: Table, role: str, *extra_keys: str) -> "Matcher":
    table.only(*KEYS, *extra_keys)
    if "event" in table:
        return _read_event(table, role)
    matcher: Matcher = {}
    if "tool" in table:
        matcher["tool"] = table.strings("tool", ("*", *TOOL_KINDS))
    if "native" in table:
        matcher["native"] = _read_native(table)
    if "mcp" in table:
        matcher["mcp"] = [read_mcp(table, name) for name in table.strings("mcp")]
    if "path" in table:
        matcher["path"] = read_globs(table, "path")
    if "git" in table:
        matcher["git"] = table.strings("git", GIT_ACTIONS)
    if "args" in table:
        matcher["args"] = _read_args(table)
    matcher.update(command_matchers.read_command(table))
    matcher = details.with_details(table, role, matcher)
    if not matcher:
        table.fail(None, 'a matcher needs a key. To match every call, write { tool = "*" }')
    if kinds_of(matcher) == []:
        table.fail(
            None, "no call can match all of these keys at once. For either one, write a list of tables"
        )
    return matcher


def kinds_of(matcher: "Matcher") -> list[str] | None:
    """Return the kinds of tool whose calls can match, or None for any."""
    limits: list[set[str]] = []
    if "*" not in (tools := matcher.get("tool", ["*"])):
        tools = [*tools, "search"] if "read" in tools and "path" in matcher else tools
        limits.append({*tools, "shell"} if set(tools) & set(_FILE_KINDS) else set(tools))
    if "mcp" in matcher:
        limits.append({"mcp"})
    if "git" not in matcher and reads_content(matcher):
        limits.append({"shell", "edit"})
    elif "path" in matcher and not reads_content(matcher):  # With `adds`, it picks among a commit's files.
        limits.append(set(_FILE_KINDS))
    if "command" in matcher:
        limits.append({"shell"})
    if "git" in matcher:
        limits.append({"shell", "mcp"})
    return [kind for kind in TOOL_KINDS if all(kind in limit for limit in limits)] if limits else None


def _read_native(table: Table) -> list[str]:
    for name in (names := table.strings("native")):
        if re.fullmatch(r"[\w.()-]*[*|][\w.()*|-]*", name):  # A glob or a regex, which would match nothing.
            table.fail("native", f'"{name}" is not one exact name. Write a list, or mcp = "server/*"', name)
    return names


def _read_event(table: Table, role: str) -> "Matcher":
    if role not in _EVENTS:
        table.fail("event", 'an event goes in "block" (stop) or "reset" (prompt)')
    beside = ("changed", "branch") if role == "block" else ()
    if table.values.keys() - {"event", *beside}:
        table.fail("event", "an event stands alone. To match calls too, write a list of tables")
    return details.with_details(table, role, {"event": table.strings("event", [_EVENTS[role]])})


def read_mcp(table: Table, name: str) -> list[str]:
    server, _, tool = name.partition("/")
    if not server or not tool:
        table.fail("mcp", f'expected "server/tool" or "server/*", found "{name}"', name)
    return [server, tool]


def _read_args(table: Table) -> dict[str, list[str]]:
    arguments = table.table("args")
    if not arguments.values:
        table.fail("args", 'expected { key = "regex" }')
    return {key: details.read_regexes(arguments, key) for key in arguments.values}
