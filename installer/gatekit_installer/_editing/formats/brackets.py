"""Adds and removes entries between brackets: JSON's objects and arrays, and TOML's inline ones.

`remove_entry` takes away exactly the comma and whitespace that `add_entry` writes.
"""

import re
from dataclasses import dataclass

from gatekit_installer._editing.formats.protocol import KeyPath
from gatekit_installer._editing.formats.text import (
    SPACES,
    WHITESPACE,
    ends_line,
    find_comments,
    indent_at,
    newline_of,
    skip,
    skip_back,
    splice,
    starts_line,
)


@dataclass(frozen=True)
class BracketItem:
    """A member or an item, as positions in the text."""

    keys: KeyPath  # An index, a key, or the parts of a dotted key.
    start: int
    value_start: int
    end: int
    comma: int | None  # The one that follows it.


@dataclass(frozen=True)
class Brackets:
    opener: int
    closer: int
    entries: list[BracketItem]


def next_indent(text: str, brackets: Brackets, step: str) -> str | None:
    """The indentation for a new entry, or None if it belongs on the same line as the last."""
    entries = brackets.entries
    if entries and starts_line(text, entries[-1].start):
        return indent_at(text, entries[-1].start)
    tail = text[entries[-1].end if entries else brackets.opener : brackets.closer]
    if "\n" not in tail and "\r" not in tail:  # Either may end a comment.
        return None
    if entries and starts_line(text, entries[0].start):
        return indent_at(text, entries[0].start)
    return indent_at(text, brackets.opener) + step


def add_entry(text: str, brackets: Brackets, entry: str, *, indent: str | None, space: str) -> str:
    """Append an entry, on a new line if it has an indent. It goes after any comments, which do not move."""
    position = skip_back(text, brackets.closer, WHITESPACE)
    if indent is None:
        entry = _space_before_next(text, brackets, space) + entry
    else:
        entry = newline_of(text) + indent + entry
        if ends_line(text, position):
            position = skip(text, position, SPACES)

    if not brackets.entries:
        return splice(text, position, position, entry)
    last = brackets.entries[-1]
    if last.comma is not None:
        return splice(text, position, position, entry + ",")
    return splice(text, last.end, position, "," + text[last.end : position] + entry)


def remove_entry(text: str, brackets: Brackets, index: int, syntax: re.Pattern[str]) -> str:
    """Remove an entry with one comma and its own whitespace, leaving the comments around it."""
    entry = brackets.entries[index]
    previous = brackets.entries[index - 1] if index else None
    if entry.comma is not None:
        text = splice(text, entry.comma, entry.comma + 1)

    before, after = skip_back(text, entry.start, SPACES), skip(text, entry.end, SPACES)
    if starts_line(text, entry.start):
        line_end = before - (2 if text.endswith("\r\n", 0, before) else 1)
        comments = find_comments(text, previous.end if previous else brackets.opener, line_end, syntax)
        if ends_line(text, entry.end):
            text = splice(text, line_end, after)
        elif text[after] in "]}" and not _ends_in_line_comment(comments, line_end):
            text = splice(text, line_end, entry.end)
        else:
            text = splice(text, entry.start, after)
    elif index == 0 and len(brackets.entries) > 1:
        text = splice(text, entry.start, after)
    else:
        text = splice(text, before, entry.end)

    if entry.comma is None and previous and previous.comma is not None:
        text = splice(text, previous.comma, previous.comma + 1)
    return text


def _space_before_next(text: str, brackets: Brackets, usual: str) -> str:
    if len(brackets.entries) > 1:
        start = brackets.entries[-1].start
        return text[skip_back(text, start, SPACES) : start]
    if brackets.entries:
        return usual
    # Padding `{}` would make it indistinguishable from `{ }` when the entry is removed.
    return "" if brackets.closer == brackets.opener + 1 else " "


def _ends_in_line_comment(comments: list[re.Match[str]], line_end: int) -> bool:
    return any(comment.end() == line_end and not comment[0].startswith("/*") for comment in comments)
