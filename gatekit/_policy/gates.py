"""Reads a `[gate.NAME]` table."""

import hashlib
import json
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from gatekit._codecs import MAY_HIDE_FAILURES, Codec, codec_for
from gatekit._model.events import STOP
from gatekit._model.gates import has_event
from gatekit._model.git import COMMIT, PUSH
from gatekit._policy.command_matchers import command_matcher, for_credit_key
from gatekit._policy.details import backstops_for
from gatekit._policy.globs import read_globs
from gatekit._policy.matchers import read_matcher
from gatekit._policy.rules import read_rule
from gatekit._policy.source import nearest
from gatekit._policy.table import Table
from gatekit._policy.wording import describe

if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Matcher, Requirement

KEYS = (
    *("block", "except", "until", "until_all", "checks", "reset", "watch", "start"),
    *("expires", "uses", "when", "rule", "timeout", "action", "max_blocks", "reason"),
)
STARTS, ACTIONS = ("shut", "open", "clean"), ("deny", "ask", "warn")
USUAL_TIMEOUT, LONGEST_TIMEOUT = 10, 300


def read_gate(name: str, table: Table, codec: Codec, known_checks: Collection[str] = ()) -> "Gate":
    table.only(*KEYS)
    table.require("block", '{ command = "git commit" }')
    checks, block = _read_checks(table, known_checks), _read_matchers(table, "block")
    block += backstops_for(block)
    is_only_checks = checks and "until" not in table and "until_all" not in table
    gate: Gate = {
        "name": name,
        "block": [each for matcher in block for each in _with_git(matcher)] if checks else block,
        "spare": _read_matchers(table, "except"),
        "requirements": [] if is_only_checks else _read_requirements(name, table, codec),
        "checks": checks,
        "reset": _read_matchers(table, "reset"),
        "start": table.string("start", "shut", STARTS),
        "expires": table.duration("expires"),
        "uses": table.count("uses"),
        "when": table.string("when"),
        "rule": read_rule(table),
        "timeout": read_timeout(table),
        "action": table.string("action", "deny", ACTIONS),
        "max_blocks": table.count("max_blocks"),
        "reason": table.string("reason"),
        "built_in": False,
    }
    _check_sense(gate, table)
    return gate


def read_timeout(table: Table) -> float:
    return table.number("timeout", USUAL_TIMEOUT, most=LONGEST_TIMEOUT)


def needs_state_at_stop(gate: "Gate") -> bool:
    """Whether it holds a stop by what the session has changed."""
    has_changed = any("changed" in each for each in gate["block"] + gate["spare"])
    return has_event(gate["block"], STOP) and bool(gate["checks"] or has_changed)


def digest_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _read_matchers(table: Table, role: str) -> "list[Matcher]":
    return [read_matcher(item, role) for item in table.tables(role)]


def _read_checks(table: Table, known: Collection[str]) -> list[str]:
    for name in (names := table.strings("checks")):
        if name not in known:
            advice = nearest(name, known) if known else f'Add [check.{name}] with its "run".'
            table.fail("checks", f'there is no check "{name}". {advice}', name)
    return [*dict.fromkeys(names)]


def _with_git(matcher: "Matcher") -> "list[Matcher]":
    """Read `command = "git commit"` and `"git push"` as the `git` matcher, which is what checks go by."""
    if not matcher.keys() <= {"command", "words"}:
        return [matcher]
    plain = [["git", COMMIT], ["git", PUSH]]
    actions = [pattern[1] for pattern in matcher["command"] if pattern in plain]
    found: list[Matcher] = [{"git": actions}] if actions else []
    if rest := [pattern for pattern in matcher["command"] if pattern not in plain]:
        found.append(command_matcher(rest))
    return found


def _read_requirements(name: str, table: Table, codec: Codec) -> "list[Requirement]":
    """Read `until` or `until_all`. A gate that nothing opens gets one requirement that no call meets."""
    if "until" in table and "until_all" in table:
        table.fail(
            "until_all", 'a gate takes "until" (any one of them) or "until_all" (each of them), not both'
        )
    shared_watch = read_globs(table, "watch")
    is_reset_by_calls = any("event" not in each for each in table.tables("reset"))

    def requirement(choices: list[Table], watch: list[str], *extra_keys: str) -> "Requirement":
        until = [read_matcher(choice, "until", *extra_keys) for choice in choices]
        for choice in choices if not watch else ():
            if "writes" in choice:
                choice.fail("writes", 'needs "watch": the files that what it earns is tied to')
        hosts = [codec, *map(codec_for, codec.guests)]
        how, *others = (", or ".join(describe(choice, host) for choice in choices) for host in hosts)
        how_in = {guest: text for guest, text in zip(codec.guests, others, strict=True) if text != how}
        key = f"{name}:{digest_of([[*map(for_credit_key, until)], watch])}"
        # Between a call's start and its end, the files can change, or another call can reset the gate.
        can_be_overtaken = bool(watch) or is_reset_by_calls or not codec.awaits_post_hooks
        noted = [
            each
            for each in until
            if can_be_overtaken
            or each.keys() & {"cwd", "path"}
            or ("command" in each and codec.host in MAY_HIDE_FAILURES)
        ]
        watch = [re.sub(r"^(!?)/+", r"\1/", glob) for glob in watch]  # Here, `//` is the project's root too.
        return {"key": key, "until": until, "noted": noted, "watch": watch, "how": how, "how_in": how_in}

    if "until_all" not in table:
        return [requirement(table.tables("until"), shared_watch)]
    return [
        requirement([each], read_globs(each, "watch") or shared_watch, "watch")
        for each in table.tables("until_all")
    ]


def _check_sense(gate: "Gate", table: Table) -> None:
    """Refuse keys that would have no effect, since their author expects one."""
    for key in () if gate["requirements"] else ("watch", "start", "reset", "expires", "uses"):
        if key in table:
            advice = (
                "Put it in the check's own table" if key in ("watch", "expires") else "Checks do not need it"
            )
            table.fail(key, f'goes only with "until". {advice}')
    watches = any(requirement["watch"] for requirement in gate["requirements"])
    if gate["start"] == "clean" and not watches:
        table.fail("start", '"clean" needs "watch": the files that must equal HEAD')
    if gate["start"] == "open" and not (watches or gate["reset"] or gate["expires"] or gate["uses"]):
        table.fail("start", 'this gate would never shut. Add "watch", "reset", "expires" or "uses"')
    if gate["start"] == "shut" and not (gate["checks"] or gate["requirements"][0]["until"]):
        for key in ("watch", "reset", "expires", "uses"):
            if key in table:
                table.fail(key, 'has no effect, since nothing opens this gate. Add "until"')
    if "timeout" in table and not (gate["when"] or gate["rule"]):
        table.fail("timeout", 'goes only with "when" or "rule"')
