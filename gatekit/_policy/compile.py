"""Reads the top level of a policy and puts the compiled whole together."""

import re
from typing import TYPE_CHECKING

from gatekit._codecs import ALIASES, codec_for, host_names
from gatekit._policy import protect
from gatekit._policy.checks import read_check, watched_at_stop
from gatekit._policy.command_matchers import read_wrappers
from gatekit._policy.gates import digest_of, read_gate
from gatekit._policy.handlers import read_handler
from gatekit._policy.routes import routes_for, session_events
from gatekit._policy.scenarios import Scenario, read_scenarios
from gatekit._policy.source import parse, policy_folder
from gatekit._policy.table import Table

if TYPE_CHECKING:
    from gatekit._model.policy import Gate, Policy, Server

VERSION = 1
KEYS = (
    *("version", "name", "hosts", "on_error", "protect", "wait", "wrappers"),
    *("instructions", "skills", "files", "mcp", "check", "gate", "on", "test"),
)
SERVER_KEYS = ("command", "args", "env", "url", "headers")
NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}"
USUAL_WAIT, LONGEST_WAIT = 120, 550
_OWN_TIME = 20  # Seconds that a hook may take besides the policy's commands.


def compile_policy(source: str, file: str, host: str, command: str = "gatekit") -> "Policy":
    """Check a policy's text, and compile it for one host. Raises PolicyError."""
    return compile_with_scenarios(source, file, host, command)[0]


def compile_with_scenarios(
    source: str, file: str, host: str, command: str
) -> "tuple[Policy, list[Scenario]]":
    top = Table(parse(source, file), (), source, file)
    policy = _compile(top, host, command)
    return policy, read_scenarios(top, [gate["name"] for gate in policy["gates"]], [*policy["checks"]])


def _compile(top: Table, host: str, command: str) -> "Policy":
    if (version := top.count("version")) not in (None, VERSION):
        top.fail("version", f"this gatekit reads version {VERSION}, not {version}. Upgrade gatekit")
    top.only(*KEYS)
    codec = codec_for(host)
    checks = {name: read_check(name, table) for name, table in _named(top.table("check"))}
    gates = [
        read_gate(name, table, codec, checks) for name, table in _named(top.table("gate"), protect.NAMES)
    ]
    if top.flag("protect", default=True):
        gates += protect.protecting_gates(top.file, gates, codec, command)
    servers = {name: _read_server(table) for name, table in _named(top.table("mcp"))}
    handlers = [read_handler(table) for table in top.tables("on")]
    events = session_events(gates, handlers, codec)
    on_error = top.string("on_error", "deny", ("deny", "allow"))
    routes = routes_for(gates, checks, handlers, codec)
    own_gates = [_for_digest(gate) for gate in gates if not gate["built_in"]]  # Those hold local paths.
    waits = [handler["timeout"] for handler in handlers]
    waits += [gate["timeout"] for gate in gates for code in (gate["when"], gate["rule"]) if code]
    if "wait" in top and not checks:
        top.fail("wait", "is how long a hook waits for a check, and there is no [check.NAME]")
    waits += [wait := top.number("wait", USUAL_WAIT, most=LONGEST_WAIT) if checks else 0]
    return {
        "name": _checked_name(top, "name", top.string("name", "gatekit")),
        "command": command,
        "folder": policy_folder(top.file),
        "hosts": [
            ALIASES.get(name, name)
            for name in top.strings("hosts", [*host_names(), *ALIASES] if "hosts" in top else [])
        ],
        "on_error": on_error,
        "wrappers": read_wrappers(top, gates),
        "instructions": top.string("instructions"),
        "skills": top.strings("skills", blank=True),
        "files": top.strings("files"),
        "servers": servers,
        "gates": gates,
        "checks": checks,
        "watched_at_stop": watched_at_stop(gates, checks),
        "wait": wait,
        "handlers": handlers,
        "events": events,
        "routes": routes,
        "deadline": min(_OWN_TIME + sum(waits), codec.longest_hook),
        "digest": digest_of([own_gates, routes, servers, events, on_error]),
    }


def _for_digest(gate: "Gate") -> dict[str, object]:
    """Leave out what a shim does not depend on, and what the routes say already."""
    requirements = [
        {key: value for key, value in each.items() if key != "noted"} for each in gate["requirements"]
    ]
    keys = {key: value for key, value in gate.items() if key not in ("checks", "uses", "rule")}
    keys |= {"uses": True} if gate["uses"] else {}
    return keys | {"reason": "", "requirements": requirements} | ({"checks": True} if gate["checks"] else {})


def _named(group: Table, reserved: tuple[str, ...] = ()) -> list[tuple[str, Table]]:
    for name in group.values:
        if name in reserved:
            group.fail(name, "this name belongs to a built-in gate")
        if not isinstance(group.values[name], dict):
            group.fail(name, f"expected a table with a name of its own, such as [{group.path[0]}.example]")
    return [(_checked_name(group, name, name), group.table(name)) for name in group.values]


def _checked_name(table: Table, key: str, name: str) -> str:
    if not re.fullmatch(NAME, name):
        rule = 'up to 64 letters, digits, ".", "_" and "-", starting with a letter or digit'
        table.fail(key, f'"{name}" is not a valid name. Use {rule}')
    return name


def _read_server(table: Table) -> "Server":
    table.only(*SERVER_KEYS)
    if ("command" in table) == ("url" in table):
        table.fail(None, 'a server takes either "command" or "url"')
    for key, owner in (("args", "command"), ("env", "command"), ("headers", "url")):
        if key in table and owner not in table:
            table.fail(key, f'goes only with "{owner}"')
    if "command" in table:
        arguments = table.strings("args", blank=True)
        return {"command": table.string("command"), "args": arguments, "env": table.text_table("env")}
    if not table.string("url").startswith(("http://", "https://")):
        table.fail("url", 'expected an address that starts with "https://" or "http://"')
    return {"url": table.string("url"), "headers": table.text_table("headers")}
