"""The entries for a host's hook config: which tools start a process, and the command that it runs."""

import shlex
from dataclasses import dataclass

from gatekit import _files
from gatekit._event import POST_TOOL, PRE_TOOL, Answer
from gatekit._hosts import codec_for
from gatekit._install import Install, scope_flag
from gatekit._types import Policy
from gatekit_shims._dialect import Dialect
from gatekit_shims._matchers import matchers_for

_MISSING = (
    "gatekit cannot run here, so its gates cannot be checked. The user must run {command} uninstall{scope}, "
    "or install {package}, put it on the PATH and run: {command} install{scope}"
)


@dataclass(frozen=True)
class HookEntry:
    event: str
    native_event: str
    kind: str
    matcher: str | None
    """A regular expression on the tool's name, or None for every call."""
    command: str


def hook_entries(install: Install, policy: Policy, dialect: Dialect) -> list[HookEntry]:
    codec, entries = codec_for(install.host), []
    for native_event, event in codec.events.items():
        if event in (PRE_TOOL, POST_TOOL):
            matchers = matchers_for(policy, native_event, codec, dialect)
        else:
            matchers = {"none": None} if event in policy["events"] else {}
        for kind, matcher in matchers.items():
            command = _command(install, policy, native_event, kind, dialect)
            entries.append(HookEntry(event, native_event, kind, matcher, command))
    return entries


def shim_reference(install: Install, dialect: Dialect) -> str:
    """How an entry's command names the shim, which also marks the entry as this install's."""
    if _is_bound(install, dialect):
        return "'" + install.file(".sh").replace("'", "'\\''") + "'"
    base, variable = (_files.home(), "${HOME-}") if install.scope == "user" else (install.root, "$gk_root")
    return f'"{variable}{install.file(".sh").removeprefix(base.rstrip("/"))}"'


def _is_bound(install: Install, dialect: Dialect) -> bool:
    return install.scope != "user" and not dialect.has_project_hooks


def _command(install: Install, policy: Policy, native_event: str, kind: str, dialect: Dialect) -> str:
    """One brace group that finds the shim and sources it.

    `gk_lost` answers if the shim does not, also after a syntax error. It exits 0: any other status can
    loop a stop forever. Gemini CLI pastes in `$NAME` as it loads the command, but leaves `${NAME-}` alone.
    """
    event, shim = codec_for(install.host).events[native_event], shim_reference(install, dialect)
    slow_way = f"{install.command} hook --host {install.host} --name {install.name} --scope {install.scope}"
    slow_way += f" --event {event} --on-error {policy['on_error']}"
    last_resort = shlex.quote(_last_resort(install, policy, native_event))
    reply = f"gk_out=$({slow_way} 2>/dev/null) || gk_out={last_resort}"
    steps = [
        f'gk_lost() {{ {reply}; printf %s "$gk_out"; exit 0; }}',
        *_find_root(install, dialect),
        "trap gk_lost EXIT",
        f'set -- "$gk_root" {event} {kind}',
        f"[ -f {shim} ] && . {shim}",
        "trap - EXIT",  # zsh can lose the trap on the way, so it serves for fatal errors only.
        "gk_lost",
    ]
    return f"{{ {'; '.join(steps)}; }}"


def _find_root(install: Install, dialect: Dialect) -> list[str]:
    enter = f'cd -P "${{{dialect.project_variable}-.}}"' if dialect.project_variable else "cd -P ."
    if _is_bound(install, dialect):
        root = shlex.quote(install.root)
        return [enter, f"gk_root={root}", 'case ${PWD-}/ in "${gk_root%/}"/*) ;; *) exit 0 ;; esac']
    shim, parent = shim_reference(install, dialect), "${gk_root%/?*}"  # Cursor may take /* for a comment.
    walk_up = f'until [ -f {shim} ] || [ "$gk_root" = "{parent}" ]; do gk_root={parent}; done'
    return [enter, "gk_root=${PWD-}", *([] if install.scope == "user" else [walk_up])]


def _last_resort(install: Install, policy: Policy, native_event: str) -> str:
    codec, answer = codec_for(install.host), Answer()
    package = "gatekit-hooks from its repository" if install.command == "gatekit" else install.command
    message = _MISSING.format(package=package, command=install.command, scope=scope_flag(install.scope))
    if codec.events[native_event] == PRE_TOOL and policy["on_error"] == "deny":
        answer.refuse("deny", message)
    else:
        answer.notices.append(message)
    return codec.encode(native_event, answer).decode()
