"""The entries for a host's hook config: which tools start a process, and the command that it runs."""

import re
import shlex
from dataclasses import dataclass

from gatekit import _files
from gatekit._event import POST_TOOL, PRE_TOOL, Answer
from gatekit._globs import is_glob, literal_prefix
from gatekit._hosts import Codec, codec_for
from gatekit._install import Install
from gatekit._types import Policy
from gatekit_shims._dialect import Dialect

# Hosts shorten a long MCP name, but all of them keep this much of its start.
_KEPT_OF_NAME = 30
_MISSING = (
    "gatekit cannot run here, so its gates cannot be checked. "
    "The user must install {package}, put it on the PATH and run: {command} install"
)


@dataclass(frozen=True)
class HookEntry:
    event: str
    native_event: str
    matcher: str | None
    """A regular expression on the tool's name, or None for every call."""
    command: str


def hook_entries(install: Install, policy: Policy, dialect: Dialect) -> list[HookEntry]:
    codec, entries = codec_for(install.host), []
    for native_event, event in codec.events.items():
        if event in (PRE_TOOL, POST_TOOL):
            matchers = _matchers(policy, event, codec, dialect)
        else:
            matchers = {"none": None} if event in policy["events"] else {}
        for kind, matcher in matchers.items():
            command = _command(install, policy, native_event, kind, dialect)
            entries.append(HookEntry(event, native_event, matcher, command))
    return entries


def _matchers(policy: Policy, event: str, codec: Codec, dialect: Dialect) -> dict[str, str | None]:
    """By kind of tool. No tool matches two, so each call is judged once."""
    tools = {
        key.partition(".")[2]: route["tools"]
        for key, route in policy["routes"].items()
        if key.startswith(f"{event}.")
    }
    takes_the_rest = "*" in tools.get("other", ())
    names = {
        kind: [name for tool in each for name in _name_patterns(tool, codec)]
        for kind, each in tools.items()
        if not (kind == "other" and takes_the_rest)
    }
    every_name = [name for each in names.values() for name in each]
    if takes_the_rest and every_name and not dialect.has_lookahead:
        return {"any": None}
    matchers: dict[str, str | None] = {kind: f"^{_group(each)}$" for kind, each in names.items()}
    if takes_the_rest:
        matchers["other"] = f"^(?!{_group(every_name)}$).*" if every_name else None
    return matchers


def _name_patterns(tool: str, codec: Codec) -> list[str]:
    scheme, _, name = tool.partition(":")
    if scheme == "native":
        return [_literal(name)]
    if scheme != "mcp":
        return [_literal(native) for native in codec.tools[scheme]]
    if not name:
        return [f"{codec.mcp_prefix}.*"]
    server, _, own_name = name.partition("/")
    if not is_glob(name):
        return [_literal(codec.wire_name(server, own_name))]
    start = codec.wire_name(server[:_KEPT_OF_NAME], literal_prefix(own_name)[:_KEPT_OF_NAME] + "*")
    return [_literal(literal_prefix(start)[:_KEPT_OF_NAME]) + ".*"]


def _literal(name: str) -> str:
    """re.escape also escapes characters that not every host's regex engine lets one escape."""
    return re.sub(r"[.^$*+?()\[\]{}|\\]", r"\\\g<0>", name)


def _group(patterns: list[str]) -> str:
    return f"({'|'.join(dict.fromkeys(patterns))})"


def shim_reference(install: Install) -> str:
    """How an entry's command names the shim, which also marks the entry as this install's."""
    base, variable = (_files.home(), "${HOME-}") if install.scope == "user" else (install.root, "$gk_root")
    return f'"{variable}{install.file(".sh").removeprefix(base.rstrip("/"))}"'


def _command(install: Install, policy: Policy, native_event: str, kind: str, dialect: Dialect) -> str:
    """One brace group that finds the shim and sources it.

    `gk_lost` answers if the shim does not, also after a syntax error. It exits 0: any other status can
    loop a stop forever. Gemini CLI pastes in `$NAME` as it loads the command, but leaves `${NAME-}` alone.
    """
    event, shim = codec_for(install.host).events[native_event], shim_reference(install)
    slow_way = f"{install.command} hook --host {install.host} --name {install.name} --scope {install.scope}"
    slow_way += f" --event {event} --on-error {policy['on_error']}"
    last_resort = shlex.quote(_last_resort(install, policy, native_event))
    start = f'"${{{dialect.project_variable}-.}}"' if dialect.project_variable else "."
    walk_up = f'until [ -f {shim} ] || [ "$gk_root" = "${{gk_root%/*}}" ]; do gk_root=${{gk_root%/*}}; done'
    reply = f"gk_out=$({slow_way} 2>/dev/null) || gk_out={last_resort}"
    steps = [
        f'gk_lost() {{ {reply}; printf %s "$gk_out"; exit 0; }}',
        "trap gk_lost EXIT",
        f"cd -P {start}",
        "gk_root=${PWD-}",
        *([] if install.scope == "user" else [walk_up]),
        f'set -- "$gk_root" {event} {kind}',
        f"[ -f {shim} ] && . {shim}",
        "trap - EXIT",  # zsh can lose the trap on the way, so it serves for fatal errors only.
        "gk_lost",
    ]
    return f"{{ {'; '.join(steps)}; }}"


def _last_resort(install: Install, policy: Policy, native_event: str) -> str:
    codec, answer = codec_for(install.host), Answer()
    package = "gatekit-hooks from its repository" if install.command == "gatekit" else install.command
    message = _MISSING.format(package=package, command=install.command)
    message += "" if install.scope == "project" else f" --scope {install.scope}"
    if codec.events[native_event] == PRE_TOOL and policy["on_error"] == "deny":
        answer.refuse("deny", message)
    else:
        answer.notices.append(message)
    return codec.encode(native_event, answer).decode()
