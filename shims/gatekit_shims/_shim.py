"""Renders the shim, the shell script that passes most calls without starting Python."""

import shlex

from gatekit._facade.events import PRE_TOOL, Codec, codec_for
from gatekit._facade.policy import (
    COPIERS,
    POWERSHELLS,
    REMOVE,
    Policy,
    Route,
    in_any_case,
    routed_kinds,
    shim_variables,
)
from gatekit._facade.store import Install, scope_flag
from gatekit_shims._dialect import Dialect
from gatekit_shims._entries import reply_without_gatekit
from gatekit_shims._guests import inherited_session, no_opinion, other_kinds
from gatekit_shims._input_keys import patch_keys, prose_keys
from gatekit_shims._template import fill, policy_in_project

_MISSING = (
    "gatekit cannot run here, so its gates cannot be checked. The user must run {command} uninstall{scope}, "
    "or install {package}, put it on the PATH and run: {command} install{scope}"
)


def render_shim(install: Install, policy: Policy, dialect: Dialect) -> str:
    codec, inside = codec_for(install.host), policy_in_project(install)
    # "other" goes last, since it takes every kind that has no route of its own.
    routes = sorted(policy["routes"].items(), key=lambda item: item[0].endswith(".other"))
    wordless = " | ".join(
        key for key, each in routes if not (each["blocks"] or each["notes"] or each["runs"] or each["names"])
    )
    has_names = any(route["names"] for _, route in routes)
    idle = dialect.idle_prompt and f"*{shlex.quote(dialect.idle_prompt)}) pass ;;"
    values = {
        "name": install.name,
        "host": install.host,
        "scope": install.scope,
        "command": install.command,
        "digest": policy["digest"],
        "on_error": policy["on_error"],
        "policy": f"$root/{shlex.quote(inside)}" if inside else shlex.quote(install.policy_file),
        "session": f"${{{dialect.session_variable}-}}" if dialect.session_variable else "''",
        "guests": inherited_session(dialect),
        "wordless": wordless and f"case $route in {wordless}) settled '' && current && pass ;; esac",
        "small_calls": " | ".join(f"*:{PRE_TOOL}.{kind}" for kind in dialect.small_kinds) or "''",
        "screen": _screen(policy),
        "prose": "|".join(prose_keys(codec)) or "''",
        "patches": "|".join(f"edit.{key}" for key in patch_keys(codec)) or "''",
        "paths": _path_filter(install) if has_names else "",
        "avoids_paths": "avoids_paths" if has_names else "false",
        "powershell": "${PSModulePath+:}" if dialect.uses_account_shell else "",  # pwsh sets it for all.
        "result_key": codec.result_key,
        "parent": codec.parent_key and f"  field {codec.parent_key} && session=$value",
        "kinds": _kinds(policy, codec, dialect),
        "no_opinion": no_opinion(codec),
        "other_kinds": other_kinds(policy, codec),
        "idle": idle and f'[ "$event" != prompt ] || peek || case $head in {idle} esac',
        "routed": routed_kinds(policy),
        "routes": "\n".join(_route_case(key, route) for key, route in routes),
        "replies": _replies_without_gatekit(install, policy, codec),
    }
    return fill("shim.sh", values)


def _replies_without_gatekit(install: Install, policy: Policy, codec: Codec) -> str:
    """Return the branches of a `case` on the event, which say how to install gatekit."""
    package = "gatekit-hooks from its repository" if install.command == "gatekit" else install.command
    message = _MISSING.format(package=package, command=install.command, scope=scope_flag(install.scope))
    events: dict[str, list[str]] = {}
    for event in dict.fromkeys(codec.events.values()):
        reply = reply_without_gatekit(codec, policy, codec.native_event(event), message)
        events.setdefault(reply, []).append(event)
    return "\n".join(
        f"    {' | '.join(each)}) reply={shlex.quote(reply)} ;;" for reply, each in events.items()
    )


def _kinds(policy: Policy, codec: Codec, dialect: Dialect) -> str:
    """Return shell code that finds a tool's kind. Empty if the host's matchers already do that."""
    if dialect.has_lookahead:
        return ""
    routed = {key.partition(".")[2] for key in policy["routes"]}
    names = {**codec.tools, "mcp": codec.mcp_hook_names()}
    cases = [f"      {' | '.join(names[kind])}) kind='{kind}' ;;" for kind in names if kind in routed]
    # `field` would take long over a key so near the end.
    lines = [
        """  case $kind$envelope in any*'"tool_name":'*)""",
        r"    value=${envelope##*\"tool_name\":} value=${value#*\"}",
        r"    case ${value%%\"*} in",
        *cases,
        "      *) kind=other ;;",
        "    esac",
        "  esac",
    ]
    return "\n".join(lines)


def _route_case(key: str, route: Route) -> str:
    values = {"route": key, **shim_variables(route)}
    assignments = " ".join(f"{name}='{value}'" for name, value in values.items() if value or name == "rules")
    return f"  {key.replace('.other', '.*')}) {assignments} ;;"


def _screen(policy: Policy) -> str:
    """Return shell code that passes a line with none of the filter's first words, even in its description."""
    route = policy["routes"].get(f"{PRE_TOOL}.shell")
    if not route or route["names"]:
        return ""
    firsts = {words[0] for words in (*route["blocks"], *route["notes"], *route["runs"])}
    needed = sorted(word for word in firsts if not any(other in word for other in firsts - {word}))
    tests = ["settled ' '"] * bool(route["rules"]) + [
        "peek",
        'unquote "$input" "$envelope"',
        "! ignores_case",
    ]
    lines = [
        "",
        "# Most shell calls leave here.",
        f'[ "$route" = {PRE_TOOL}.shell ] && {" && ".join(tests)} && case $plain in',
        f"  {'|'.join(f'*{word}*' for word in needed)}) ;;",
        "  *) current && pass ;;",
        "esac",
    ]
    return "\n".join(lines) if needed else ""


def _path_filter(install: Install) -> str:
    removers = {"rm", *(name.split()[-1] for name, kinds in COPIERS.items() if kinds == REMOVE)}
    copiers = {name for name, kinds in COPIERS.items() if kinds != REMOVE}
    values = {
        "opaque": _programs({*removers, *(name.partition("-")[0] for name in POWERSHELLS)}),
        "copiers": _programs(copiers),
        "start": "''" if install.scope == "user" else "$root",  # There the root is not the evaluator's.
    }
    return fill("paths.sh", values).partition("\n")[2].rstrip("\n")


def _programs(names: set[str]) -> str:
    """Return the patterns for a list of words that holds one of these programs, in any case."""
    return " | ".join(f"*[!A-Za-z0-9_]{in_any_case(name)}[!A-Za-z0-9_]*" for name in sorted(names))
