"""The keys of a file or shell tool's input that a filter need not search in full."""

from gatekit._facade.events import CODECS, Codec, codec_for

# A key that is missing here only costs time.
_PROSE = (
    *("description", "explanation", "goal", "instruction", "pattern", "content", "file_text", "new_source"),
    *("old_string", "new_string", "oldString", "newString", "old_str", "new_str"),
)


def prose_keys(codec: Codec) -> tuple[str, ...]:
    """Return the keys whose text is neither a command nor a path. A plugged-in codec might read any."""
    return (*_PROSE, codec.call_key) if codec.host in CODECS else ()


def patch_keys(codec: Codec) -> list[str]:
    """Return the keys that hold a patch. Copilot CLI sends one as the whole input."""
    readers = [codec, *map(codec_for, codec.guests)] if codec.host in CODECS else []
    keys = {each.patch_key for each in readers if each.patch_key}
    return sorted(keys | {"tool_input" for each in readers if each.host == "copilot"})
