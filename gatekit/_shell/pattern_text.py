"""Parses a policy's command patterns, and picks the words by which a shim can rule them out."""

from gatekit._shell.arguments import Arguments
from gatekit._shell.known.commands import SHORT_FORMS
from gatekit._shell.lexer import TOO_DEEP, Budget, ScanError
from gatekit._shell.parser import parse
from gatekit._shell.programs import program_name
from gatekit._text.globs import word_matches

_SAFE_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/-"


def parse_pattern(text: str) -> list[str]:
    """Split a pattern into words. Raises ScanError unless it is one simple command."""
    try:
        commands = parse(text, Budget()).parts
    except RecursionError:
        raise ScanError(TOO_DEEP) from None
    if not commands:
        raise ScanError("the pattern is empty")
    node = commands[0]
    if len(commands) > 1 or node.kind != "simple":
        raise ScanError("a pattern is one simple command, with no `&&`, `|` or `;`: list each on its own")
    if node.assignments:
        raise ScanError("variable prefixes are matched with `env`: start with the program's name")
    if node.redirects:
        raise ScanError("a pattern cannot hold a redirection: match the file with `path`")
    if any(word.substitutions for word in node.words):
        raise ScanError("a pattern cannot hold a substitution: use `*` for any word")
    if not program_name(node.words[0].text) or node.words[0].text.startswith("-"):
        raise ScanError("a pattern starts with the program's name")
    return [word.text for word in node.words]


def required_words(pattern: list[str]) -> list[str]:
    """Pick up to two substrings that every matching line contains, for a quick test ahead of a scan.

    That holds once the line's `'`, `"`, `$` and `\\` are deleted, and only for lines without line
    continuations and numeric escapes.
    """
    wanted = Arguments(pattern)
    fragments = _fragments(wanted.name)
    for word in wanted.plain_words():
        others = _other_spellings(wanted.name, word)
        fragments += [each for each in _fragments(word) if all(each in other for other in others)]
    if not word_matches(wanted.name, "git"):  # Its options may be cut short, or given by their letters.
        fragments += [each for option in _long_options(wanted) for each in _fragments(option)]
    return _longest_two(fragments)


def words_as_written(pattern: list[str]) -> list[str]:
    """Like `required_words`, for lines that use no short form. Stored credit is keyed by these."""
    wanted = Arguments(pattern)
    words = (wanted.name, *wanted.plain_words(), *_long_options(wanted))
    return _longest_two([each for word in words for each in _fragments(word)])


def literal_prefix(pattern: str) -> str:
    """The text that every word matching `pattern` starts with."""
    for at, character in enumerate(pattern):
        if character in "*?[\\":
            return pattern[:at]
    return pattern


def _long_options(wanted: Arguments) -> list[str]:
    return [option for option in wanted.options if option.startswith("--")]


def _other_spellings(program: str, word: str) -> list[str]:
    """Return every spelling of each subcommand that this word of a pattern could be a part of."""
    tables = [forms for name, forms in SHORT_FORMS.items() if word_matches(program, name)]
    groups = [[full, *others.split(", ")] for forms in tables for full, others in forms.items()]
    touched = [group for group in groups if any(word_matches(word, each) for each in " ".join(group).split())]
    return [spelling for group in touched for spelling in group]


def _fragments(word: str) -> list[str]:
    # What follows a bracket or a backslash may not stand for itself.
    literal = "*".join([literal_prefix(run) for run in word.partition("[")[0].split("*")])
    return "".join([each if each in _SAFE_CHARACTERS else " " for each in literal]).split()


def _longest_two(fragments: list[str]) -> list[str]:
    useful = [fragment for fragment in dict.fromkeys(fragments) if fragment.strip("-")]
    return sorted(useful, key=len, reverse=True)[:2]
