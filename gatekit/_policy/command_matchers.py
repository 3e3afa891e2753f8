"""Reads a matcher's `command` and the keys that go with it, and the policy's `wrappers`."""

import re
from typing import TYPE_CHECKING

from gatekit._policy.globs import read_globs
from gatekit._policy.table import Table
from gatekit._shell import ScanError
from gatekit._shell.invocation import NEVER_WRAPPERS
from gatekit._shell.known.git import PR_COMMANDS
from gatekit._shell.pattern_text import parse_pattern, required_words, words_as_written
from gatekit._shell.programs import program_name

if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Matcher, Wrappers

KEYS = ("command", "without", "exact", "whole", "env", "cwd")
ENV_ENTRY = r"[A-Za-z_*][A-Za-z0-9_*]*="


def read_wrappers(top: Table, gates: "list[Gate]") -> "Wrappers":
    matchers = [matcher for gate in gates for matcher in gate["block"] + gate["reset"]]
    patterns = [pattern for matcher in matchers for pattern in matcher.get("command", ())]
    return {
        "own": [_read_wrapper(top, text) for text in top.strings("wrappers")],
        # A single word, or a program that is only a wildcard, would be found among any program's words.
        "sought": [each for each in patterns if len(each) > 1 and program_name(each[0]).strip("*?")],
    }


def _read_wrapper(top: Table, text: str) -> str:
    program, *subcommands = text.split() or [""]
    words = [program_name(program), *subcommands]
    if not all(re.fullmatch(r"\w[\w.:+-]*", word) for word in words):
        advice = 'expected a program and any subcommands, without options or globs, such as "devtool exec"'
        top.fail("wrappers", f'"{text}": {advice}', text)
    if words[0] in (*NEVER_WRAPPERS, *PR_COMMANDS):
        top.fail("wrappers", f'"{text}": gatekit reads {words[0]} itself, so it cannot be a wrapper', text)
    return " ".join(words)


def read_command(table: Table) -> "Matcher":
    if "command" not in table:
        for key in KEYS[1:]:
            if key in table:
                table.fail(key, 'goes only with "command"')
        return {}
    patterns = []
    for text in table.strings("command"):
        try:
            patterns.append(parse_pattern(text))
        except ScanError as error:
            table.fail("command", f'"{text}": {error}', text)
    matcher = command_matcher(patterns)
    if "without" in table:
        matcher["without"] = table.strings("without")
    if table.flag("exact", default=False):
        matcher["exact"] = True
    if table.flag("whole", default=False):
        matcher["whole"] = True
    if "env" in table:
        matcher["env"] = _read_env(table)
    if "cwd" in table:
        matcher["cwd"] = read_globs(table, "cwd")
    return matcher


def _read_env(table: Table) -> list[str]:
    for entry in (entries := table.strings("env")):
        if not re.match(ENV_ENTRY, entry):
            table.fail("env", f'expected NAME=VALUE, such as "HUSKY=0" or "SKIP=*", found "{entry}"', entry)
    return entries


def command_matcher(patterns: list[list[str]]) -> "Matcher":
    words = [required_words(pattern) for pattern in patterns]
    return {"command": patterns, "words": words} if all(words) else {"command": patterns}


def for_credit_key(matcher: "Matcher") -> "Matcher":
    """Return a matcher as credit is keyed by it, which must not change with what is known of programs."""
    keyed = matcher.copy()
    if "command" in keyed:
        keyed["words"] = [words_as_written(pattern) for pattern in keyed["command"]]
        if not all(keyed["words"]):
            del keyed["words"]
    return keyed
