"""Reads parsed data that someone else wrote, and that may have any shape."""

from typing import Any


def table(value: object, *keys: str | int) -> dict[str, Any]:
    """Return the table under `keys` in parsed data, or an empty one if something else is there."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    """Return a list as it is, and anything else as a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def strings(value: object) -> tuple[str, ...]:
    return tuple(item for item in items(value) if isinstance(item, str))
