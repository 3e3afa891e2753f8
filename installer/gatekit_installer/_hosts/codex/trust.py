"""Codex's trust records: a hash of each hook, stored under the hook's position in its file."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from gatekit_installer._editing.formats import KeyPath
from gatekit_installer._editing.merge import lookup
from gatekit_installer._editing.parsed import table

_HASHED_IF_SET = ("statusMessage", "onFailure", "additionalContextLimit")


def hooks_in(data: dict[str, Any], file: Path) -> list[tuple[KeyPath, dict[str, Any]]]:
    """List each handler in a hooks.json as (the key of its trust record, the data that is hashed)."""
    found: list[tuple[KeyPath, dict[str, Any]]] = []
    for event, groups in table(data, "hooks").items():
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
        for g, group in enumerate(groups if isinstance(groups, list) else ()):
            matcher, handlers = lookup(group, ("matcher",), None), lookup(group, ("hooks",))
            for h, handler in enumerate(handlers if isinstance(handlers, list) else ()):
                identity = {"event_name": name, "hooks": [handler]} | (
                    {} if matcher is None else {"matcher": matcher}
                )
                found.append((("hooks", "state", f"{file}:{name}:{g}:{h}"), identity))
    return found


def hash_of(identity: dict[str, Any]) -> str:
    """Hash a hook as Codex does. Only right for a command hook with an explicit timeout, like ours."""
    handler = identity["hooks"][0]
    kept = {key: handler[key] for key in ("type", "command", "timeout", *_HASHED_IF_SET) if key in handler}
    normal = identity | {"hooks": [kept | {"async": handler.get("async", False)}]}
    text = json.dumps(normal, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def moves(before: dict[str, Any], after: dict[str, Any], file: Path) -> dict[KeyPath, KeyPath]:
    """Map the old trust key of each hook that changed position to its new one.

    Hooks only move up, when one of ours is removed, so renaming in this order overwrites no record in use.
    """
    remaining, found = hooks_in(before, file), {}
    for new, identity in hooks_in(after, file):
        if match := next((each for each in remaining if each[1] == identity), None):
            remaining.remove(match)
            if match[0] != new:
                found[match[0]] = new
    return found
