"""Shell-style and gitignore-style globs, matched without `re` and without exponential backtracking."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._text.paths import Folding

# Each pair of characters is the first and the last of a range.
_NAMED_CLASSES = {
    "[:alnum:]": "09AZaz",
    "[:alpha:]": "AZaz",
    "[:blank:]": "\t\t  ",
    "[:cntrl:]": "\x00\x1f\x7f\x7f",
    "[:digit:]": "09",
    "[:graph:]": "!~",
    "[:lower:]": "az",
    "[:print:]": " ~",
    "[:punct:]": "!/:@[`{~",
    "[:space:]": "\t\r  ",
    "[:upper:]": "AZ",
    "[:xdigit:]": "09AFaf",
}


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern or "\\" in pattern


def word_matches(pattern: str, word: str) -> bool:
    """Match all of `word` against `*`, `?`, `[a-z]`, `[!a-z]`, `[[:digit:]]` and backslash escapes."""
    if not is_glob(pattern):
        return pattern == word
    if pattern[0] == "*" and not is_glob(pattern[1:]):  # The commonest by far, as in `*.py`.
        return word.endswith(pattern[1:])
    at = position = 0
    after_star = retry = -1
    while position < len(word):
        if pattern.startswith("*", at):
            at = after_star = at + 1
            retry = position
            if at == len(pattern):
                return True
        elif (following := _match_character(pattern, at, word[position])) is not None:
            at, position = following, position + 1
        elif after_star < 0:
            return False
        else:  # Only the latest star ever needs to take more.
            at = after_star
            position = retry = retry + 1
    return not pattern[at:].strip("*")


def name_matches(pattern: str, name: str, fold: "Folding | None") -> bool:
    """Match a file's name as it is, or as its disk folds it. `[[:upper:]]` can only match the first way."""
    return word_matches(pattern, name) or (fold is not None and word_matches(fold(pattern), fold(name)))


def escape(text: str) -> str:
    return "".join("\\" + character if character in "*?[\\!" else character for character in text)


def path_matches(patterns: list[str], path: str, fold: "Folding | None" = None) -> bool:
    """Match a relative path by gitignore's rules: the last pattern that matches decides, and `!` negates.

    A pattern that matches a folder matches all that is in it, and `src/**` also matches `src` itself.
    """
    parts = path.split("/") if path else []
    for pattern in reversed(patterns):
        if _parts_match(pattern_parts(pattern.removeprefix("!")), parts, fold):
            return not pattern.startswith("!")
    return False


def pattern_parts(pattern: str) -> list[str]:
    """Split a path pattern into one glob per level from the root. `**` stands for any number of levels."""
    anchored = pattern == "." or "/" in pattern.rstrip("/")
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    parts = ["**" if len(part) > 2 and not part.strip("*") else part for part in parts]
    return parts if anchored else ["**", *parts]


def _parts_match(pattern: list[str], parts: list[str], fold: "Folding | None") -> bool:
    """Whether `pattern` matches `parts` or a leading run of them."""
    at = position = 0
    after_stars = retry = -1
    while at < len(pattern):
        if pattern[at] == "**":
            at = after_stars = at + 1
            retry = position
        elif position < len(parts) and name_matches(pattern[at], parts[position], fold):
            at, position = at + 1, position + 1
        elif after_stars < 0 or retry >= len(parts):
            return False
        else:
            at = after_stars
            position = retry = retry + 1
    return True


def _match_character(pattern: str, at: int, character: str) -> int | None:
    """Match `character` against `pattern` at `at`. Return the next position, or None for no match."""
    if at == len(pattern):
        return None
    token = pattern[at]
    if token == "?":
        return at + 1
    if token == "\\" and at + 1 < len(pattern):
        return at + 2 if pattern[at + 1] == character else None
    if token == "[":
        negated = pattern.startswith(("!", "^"), at + 1)
        first = at + 1 + negated
        if parsed := _parse_class(pattern, first):
            ranges, end = parsed
            listed = any(ranges[low] <= character <= ranges[low + 1] for low in range(0, len(ranges), 2))
            return end if listed != negated else None
    return at + 1 if token == character else None


def _parse_class(pattern: str, first: int) -> tuple[str, int] | None:
    """Parse a `[...]` class. Return its ranges as character pairs and its end, or None if it is unclosed."""
    if pattern.find("]", first + 1) < 0:
        return None
    ranges = ""
    at = first
    while at < len(pattern):
        if pattern[at] == "]" and at > first:
            return ranges, at + 1
        if pattern[at] == "[" and (name := pattern[at : pattern.find("]", at) + 1]) in _NAMED_CLASSES:
            ranges += _NAMED_CLASSES[name]
            at += len(name)
            continue
        low, at = _class_member(pattern, at)
        high = low
        if pattern.startswith("-", at) and pattern[at + 1 : at + 2] not in ("", "]"):
            high, at = _class_member(pattern, at + 1)
        ranges += low + high
    return None


def _class_member(pattern: str, at: int) -> tuple[str, int]:
    if pattern[at] == "\\" and at + 1 < len(pattern):
        at += 1
    return pattern[at], at + 1
