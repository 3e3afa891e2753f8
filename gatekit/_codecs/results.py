"""Finds the text in a tool's result, which hosts wrap in many ways."""

from gatekit._text import json

# Of each group, all keys count. The first group that a result has is its text.
_TEXT_KEYS = (
    ("llmContent",),
    ("text_result_for_llm",),
    ("stdout", "stderr"),
    ("content", "structuredContent"),
    ("output",),
    ("text",),
    ("file",),
)


def text_in(result: object) -> str:
    if isinstance(result, str) or result is None:
        return result or ""
    if isinstance(result, list):
        return "\n".join(filter(None, map(text_in, result)))
    for keys in _TEXT_KEYS:
        if isinstance(result, dict) and not result.keys().isdisjoint(keys):
            return text_in([result.get(key) for key in keys])
    return json.dumps(result).decode()
