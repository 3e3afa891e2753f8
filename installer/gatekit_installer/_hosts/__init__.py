"""One declaration a host. A package adds its own through the `gatekit.hosts` entry point."""

from functools import cache
from typing import TYPE_CHECKING

from gatekit._hosts import ALIASES
from gatekit._policy import nearest
from gatekit_installer._errors import BackendNotFound
from gatekit_installer._hosts.base import Host
from gatekit_installer._hosts.claude import Claude
from gatekit_installer._hosts.codex import Codex
from gatekit_installer._hosts.config_file import ConfigFile
from gatekit_installer._hosts.copilot import Copilot
from gatekit_installer._hosts.cursor import Cursor
from gatekit_installer._hosts.devin import Devin
from gatekit_installer._hosts.gemini import Gemini
from gatekit_installer._hosts.kimi import Kimi
from gatekit_installer._hosts.opencode import Opencode
from gatekit_installer._hosts.qwen import Qwen

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

__all__ = ["ConfigFile", "Host", "all_hosts", "host_named"]

BUILT_IN: dict[str, type[Host]] = {
    host.name: host for host in (Claude, Codex, Gemini, Opencode, Qwen, Kimi, Copilot, Cursor, Devin)
}
_PLUGIN_GROUP = "gatekit.hosts"


def host_named(name: str) -> Host:
    name = ALIASES.get(name, name)
    if name in BUILT_IN:
        return BUILT_IN[name]()
    plugins = _plugins()
    if name not in plugins.names:
        raise BackendNotFound(f'unknown host "{name}". {nearest(name, [*BUILT_IN, *plugins.names])}')
    host: Host = plugins[name].load()()
    return host


def all_hosts() -> list[Host]:
    return [host_named(name) for name in dict.fromkeys([*BUILT_IN, *sorted(_plugins().names)])]


@cache
def _plugins() -> "EntryPoints":
    from importlib.metadata import entry_points  # Slow, and most commands name a built-in host.

    return entry_points(group=_PLUGIN_GROUP)
