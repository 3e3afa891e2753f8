"""Text for a terminal: safe to show, short enough to read, and safe to paste into a shell."""

_DIRECTION_MARKS = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_CONTROLS = (*range(9), *range(11, 32), *range(127, 160), *_DIRECTION_MARKS)
_PLAIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_./:@"


def printable(text: str) -> str:
    """Spell out each character that could steer a terminal, as JSON and TOML would. Lines and tabs stay."""
    if text.isprintable():
        return text
    return text.translate({code: f"\\u{code:04x}" for code in _CONTROLS})


def quoted(word: str) -> str:
    """Quote a word for a shell. `shlex` would import `re`."""
    return word if word and not word.strip(_PLAIN) else "'" + word.replace("'", "'\\''") + "'"


def excerpt(text: str, longest: int = 120) -> str:
    """Return the start of the first line in backticks, with "..." if there is more."""
    start = text.partition("\n")[0][:longest]
    return f"`{start}{'' if start == text else '...'}`"


def listed(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")
