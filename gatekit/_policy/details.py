"""Reads the matcher keys that look into a call: at its branch, message, change, added lines and result."""

import re
from typing import TYPE_CHECKING, Final

from gatekit._model.gates import reads_edits
from gatekit._model.git import COMMIT, PR, PUSH
from gatekit._policy.globs import read_globs, read_repository_globs
from gatekit._policy.table import Table

if TYPE_CHECKING:
    from gatekit._model.policy import Matcher

KEYS = ("branch", "message", "body", "changed", "adds", "lacks", "result", "same", "writes")
_ROLES = {
    **dict.fromkeys(("changed", "adds", "lacks"), ("block", "except")),
    **dict.fromkeys(("result", "same", "writes"), ("until",)),
}
_REGEX_KEYS: Final = ("message", "body", "adds", "lacks", "result")
_WITH_A_MESSAGE = ("commit", "merge", "cherry-pick", "revert", "rebase", "am", "pr", "mr")


def read_regexes(table: Table, key: str) -> list[str]:
    for regex in (regexes := table.strings(key, blank=bool(table.values[key]))):
        try:
            re.compile(regex)
        except (re.error, OverflowError, RecursionError) as error:
            table.fail(key, f"invalid regular expression: {error}", regex)
        if "\b" in regex:
            table.fail(key, "in double quotes, \\b is a backspace. Put the regex in single quotes")
    return regexes


def with_details(table: Table, role: str, plain: "Matcher") -> "Matcher":
    """Return the `plain` matcher with the keys of this module added."""
    for key, roles in _ROLES.items():
        if key in table and role not in roles:
            table.fail(key, "goes only in " + " or ".join(f'"{each}"' for each in roles))
    matcher = plain.copy()
    for regex_key in _REGEX_KEYS:
        if regex_key in table:
            matcher[regex_key] = read_regexes(table, regex_key)
    if "branch" in table:
        matcher["branch"] = read_globs(table, "branch")
    if "changed" in table:
        matcher["changed"] = read_repository_globs(table, "changed")
    if "same" in table:
        matcher["same"] = sorted({*table.strings("same")})
    if table.flag("writes", default=False):
        matcher["writes"] = True
    _check_sense(table, role, plain, matcher)
    if matcher.keys() & {"message", "body"} and "git" not in matcher:
        matcher["git"] = [PR] if "body" in matcher else [COMMIT, PR]
    return matcher


def backstops_for(block: "list[Matcher]") -> "list[Matcher]":
    """Repeat each `adds` and `lacks` for commits, which catches lines that `sed` or a script wrote."""
    found = [matcher.copy() for matcher in block if reads_edits(matcher)]
    for backstop in found:
        backstop.pop("tool", None)
        backstop.pop("native", None)
        backstop.pop("args", None)
        backstop.update({"git": [COMMIT], "is_backstop": True})
    return found


def _check_sense(table: Table, role: str, plain: "Matcher", matcher: "Matcher") -> None:
    """Refuse keys that could never match together, since such a gate would be silently open."""
    for key in ("changed", "result", "same"):
        if key in matcher and role != "except" and not (plain or matcher.keys() & {"message", "body"}):
            example = 'git = "commit"' if key == "changed" else 'mcp = "server/tool"'
            table.fail(key, f"needs a call to go with, such as {example}")
    if "writes" in table and "command" not in matcher:
        table.fail("writes", 'goes only with "command"')
    if "body" in matcher and PR not in matcher.get("git", [PR]):
        table.fail("body", 'is a pull request\'s, so it goes with git = "pr"')
    for key in matcher.keys() & {"message", "body"}:
        may_have_one = all({*pattern} & {*_WITH_A_MESSAGE} for pattern in matcher.get("command", ()))
        if not may_have_one or matcher.get("git") == [PUSH]:
            table.fail(key, 'is a commit\'s or a pull request\'s. Write git = "commit" or git = "pr"')
    for key in matcher.keys() & {"adds", "lacks"}:
        if matcher.get("git", [COMMIT]) != [COMMIT]:
            table.fail(key, 'is held at edits and commits. Write git = "commit", or no "git"')
        if not {"*", "edit", "shell"} & {*matcher.get("tool", "*")}:
            table.fail(key, 'is held at edits and commits. Write tool = "edit", or no "tool"')
