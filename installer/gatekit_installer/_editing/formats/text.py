"""Positions, lines and comments in a text."""

import re

SPACES = " \t"
WHITESPACE = " \t\r\n"
WORTH_FOLDING = 8_000  # The length from which a text is edited through an excerpt.


def splice(text: str, start: int, end: int, new: str = "") -> str:
    return text[:start] + new + text[end:]


def skip(text: str, position: int, characters: str) -> int:
    while position < len(text) and text[position] in characters:
        position += 1
    return position


def skip_back(text: str, position: int, characters: str) -> int:
    while position > 0 and text[position - 1] in characters:
        position -= 1
    return position


def newline_of(text: str) -> str:
    """The text's line ending, judged by its first line."""
    return "\r\n" if text.endswith("\r\n", 0, text.find("\n") + 1) else "\n"


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def line_start(text: str, position: int) -> int:
    return text.rfind("\n", 0, position) + 1


def indent_at(text: str, position: int) -> str:
    """The indentation of the line that holds the position."""
    start = line_start(text, position)
    return text[start : skip(text, start, SPACES)]


def starts_line(text: str, position: int) -> bool:
    """Whether only indentation lies between a line end and the position."""
    return text.endswith("\n", 0, skip_back(text, position, SPACES))


def ends_line(text: str, position: int) -> bool:
    """Whether only spaces lie between the position and a line end. A bare carriage return is one."""
    return text.startswith(("\n", "\r"), skip(text, position, SPACES))


def find_comments(text: str, start: int, end: int, syntax: re.Pattern[str]) -> list[re.Match[str]]:
    """The comments in a span. `syntax` has a `comment` group, and matches strings too so as to skip them."""
    return [match for match in syntax.finditer(text, start, end) if match["comment"]]
