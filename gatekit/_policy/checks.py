"""Reads a `[check.NAME]` table."""

from gatekit import _shell
from gatekit._model.checks import BY_AGENT, BY_GATEKIT
from gatekit._model.policy import Check, Gate
from gatekit._policy.gates import digest_of, needs_state_at_stop
from gatekit._policy.globs import read_repository_globs
from gatekit._policy.source import policy_folder
from gatekit._policy.table import Table
from gatekit._shell.pattern_text import words_as_written
from gatekit._text.globs import escape, pattern_parts

KEYS = ("run", "watch", "each", "timeout", "expires", "run_by")
RUNNERS = (BY_GATEKIT, BY_AGENT)
USUAL_TIMEOUT, LONGEST_TIMEOUT = 1800, 86400


def read_check(name: str, table: Table) -> Check:
    table.only(*KEYS)
    table.require("run", '"pytest -q"')
    run, each = table.string("run").strip(), _read_each(table)
    watch = read_repository_globs(table, "watch") or ["**"]
    if each:
        watch = [_inside(folder, glob) for folder in each if not folder.startswith("!") for glob in watch]
        watch += [f"!/{folder[1:]}" for folder in each if folder.startswith("!")]
    return {
        "name": name,
        "key": digest_of([run, each, watch]),
        "run": run,
        "words": _words_of(run),
        "each": each,
        "watch": watch,
        "timeout": table.number("timeout", USUAL_TIMEOUT, most=LONGEST_TIMEOUT),
        "expires": table.duration("expires"),
        "run_by": table.string("run_by", BY_GATEKIT, RUNNERS),
        "policy_folder": policy_folder(table.file),
    }


def watched_at_stop(gates: list[Gate], checks: dict[str, Check]) -> list[Check]:
    """Return the checks that hold a stop, and for each `changed` that does, one that only watches."""
    found = []
    for gate in filter(needs_state_at_stop, gates):
        found += [checks[name] for name in gate["checks"]]
        found += [_watching(each["changed"]) for each in gate["block"] + gate["spare"] if "changed" in each]
    return found


def _watching(globs: list[str]) -> Check:
    check = read_check("", Table({"run": ":"}, (), "", ""))
    check.update({"key": digest_of(globs), "watch": globs})
    return check


def _read_each(table: Table) -> list[str]:
    """Read globs of folders, each from the root whether or not it has a slash."""
    found = []
    for glob in read_repository_globs(table, "each"):
        parts = pattern_parts("/" + glob.removeprefix("!"))
        if not parts or "**" in parts:
            table.fail("each", f'"{glob}" must name folders level by level, such as "packages/*"', glob)
        found.append("!" * glob.startswith("!") + "/".join(parts))
    return found


def _inside(folder: str, glob: str) -> str:
    return "!" * glob.startswith("!") + "/".join(["", folder, *pattern_parts(glob.removeprefix("!"))])


def _words_of(run: str) -> list[str]:
    """Pick words by which a shim can spot a line that holds `run`."""
    try:
        commands = [each for each in _shell.scan(run) if each.forms and not each.incidental]
    except _shell.ScanError:
        return []  # /bin/sh will say what is wrong with it.
    return words_as_written([*map(escape, commands[0].forms[0])]) if commands else []
