"""One codec a host, imported only when that host calls."""

from gatekit._hosts.base import Codec as Codec

CODECS = {
    "claude": "gatekit._hosts.claude",
    "codex": "gatekit._hosts.codex",
    "gemini": "gatekit._hosts.gemini",
    "opencode": "gatekit._hosts.opencode",
    "qwen": "gatekit._hosts.qwen",
    "kimi": "gatekit._hosts.kimi",
    "copilot": "gatekit._hosts.copilot",
    "cursor": "gatekit._hosts.cursor",
    "devin": "gatekit._hosts.devin",
}
ALIASES = {"claude-code": "claude", "windsurf": "devin"}
PLUGIN_GROUP = "gatekit.codecs"


def codec_for(host: str) -> Codec:
    if host in CODECS:
        codec: Codec = __import__(CODECS[host], fromlist=["CODEC"]).CODEC
    else:
        from importlib.metadata import entry_points

        codec = entry_points(group=PLUGIN_GROUP)[host].load()
    return codec


def host_names() -> list[str]:
    from importlib.metadata import entry_points

    return [*CODECS, *sorted(entry_points(group=PLUGIN_GROUP).names - CODECS.keys())]
