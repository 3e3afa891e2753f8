"""Typed access to a policy's tables, with errors that point at the line."""

import re
from collections.abc import Collection
from typing import Any, NoReturn

from gatekit._policy.source import PolicyError, TablePath, line_of, nearest

DURATION_PART = r"(\d{1,9}(?:\.\d+)?) ?([smhd]) ?"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_TYPE_NAMES = {str: "a string", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    def __init__(self, values: dict[str, Any], path: TablePath, source: str, file: str) -> None:
        self.values, self.path, self.source, self.file = values, path, source, file

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def fail(self, key: str | None, problem: str, word: str = "") -> NoReturn:
        path = self.path if key is None else (*self.path, key)
        where = ".".join(part for part in path if isinstance(part, str))
        line = line_of(self.source, path, word or key or "")
        raise PolicyError(self.file, line, f"{where}: {problem}" if where else problem)

    def only(self, *keys: str) -> None:
        for key in self.values:
            if key not in keys:
                self.fail(key, f'unknown key "{key}". {nearest(key, keys)}')

    def require(self, key: str, example: str) -> None:
        if key not in self:
            self.fail(None, f'"{key}" is missing. For example: {key} = {example}')

    def string(self, key: str, default: str = "", among: Collection[str] | None = None) -> str:
        if key not in self:
            return default
        value: str = self._checked(key, self.values[key], str)
        if not value.strip():
            self.fail(key, "must not be empty")
        if among is not None and value not in among:
            self.fail(key, f'unknown value "{value}". {nearest(value, among)}')
        return value

    def strings(self, key: str, among: Collection[str] | None = None, *, blank: bool = False) -> list[str]:
        """Read a list of strings, where one string stands for a list of it."""
        items: list[str] = [self._checked(key, item, str) for item in self._listed(key, blank)]
        for item in items:
            if not blank and not item.strip():
                self.fail(key, "must not hold an empty string")
            if among is not None and item not in among:
                self.fail(key, f'unknown value "{item}". {nearest(item, among)}', item)
        return items

    def flag(self, key: str, *, default: bool) -> bool:
        value: bool = self._checked(key, self.values.get(key, default), bool)
        return value

    def number(self, key: str, default: float, *, most: float) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not 0 < value <= most:
            self.fail(key, f"expected a number above 0 and at most {most:g}, found {value!r}")
        return float(value)

    def count(self, key: str) -> int | None:
        value = self.values.get(key)
        if value is not None and (type(value) is not int or not 0 < value < 2**31):
            self.fail(key, f"expected a whole number above 0, found {value!r}")
        return value

    def duration(self, key: str) -> float | None:
        """Read a text such as "1h30m" as seconds."""
        if key not in self:
            return None
        text = str(self.values[key])
        parts = re.findall(DURATION_PART, text) if re.fullmatch(f"(?:{DURATION_PART})+", text) else []
        if not (seconds := sum(float(amount) * _SECONDS[unit] for amount, unit in parts)):
            self.fail(key, f'expected a duration such as "90s", "30m" or "1h30m", found {self.values[key]!r}')
        return seconds

    def table(self, key: str) -> "Table":
        return self._child(self._checked(key, self.values.get(key, {}), dict), key)

    def tables(self, key: str) -> "list[Table]":
        """Read a list of tables, where one table stands for a list of it."""
        items = [self._checked(key, item, dict) for item in self._listed(key, blank=False)]
        if isinstance(self.values.get(key), dict):
            return [self._child(items[0], key)]
        return [self._child(item, key, index) for index, item in enumerate(items)]

    def text_table(self, key: str) -> dict[str, str]:
        table = self.table(key)
        return {name: table._checked(name, value, str) for name, value in table.values.items()}

    def _listed(self, key: str, blank: bool) -> list[Any]:
        value = self.values.get(key, [])
        if key in self and value == [] and not blank:
            self.fail(key, "must not be an empty list")
        return value if isinstance(value, list) else [value]

    def _checked(self, key: str, value: Any, expected: type) -> Any:
        if not isinstance(value, expected):
            found = _TYPE_NAMES[type(value)] if isinstance(value, list | dict) else repr(value)
            self.fail(key, f"expected {_TYPE_NAMES[expected]}, found {found}")
        if isinstance(value, str) and "\0" in value:
            self.fail(key, "must not hold a NUL character")
        return value

    def _child(self, values: dict[str, Any], *keys: str | int) -> "Table":
        return Table(values, (*self.path, *keys), self.source, self.file)
