"""Reads a program's name, options and operands from its words."""

from gatekit._shell.known.options import GLOBAL_OPTIONS
from gatekit._shell.tree import Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    Options = list[tuple[str, Word | None]]

_SHELL_FLAG_NAMES = {"e": "errexit", "n": "noexec", "t": "onecmd", "D": "noexec"}


def program_name(word: str) -> str:
    """A program's base name, without `.exe`, or a version as in `python3.12` or `ruff@latest`."""
    name = word.rpartition("/")[2].removesuffix(".exe")
    if name.startswith("python") and not name[len("python") :].strip("0123456789."):
        return "python"
    return name.partition("@")[0] or name


def read_option(words: list[Word], at: int, valued: list[str], options: "Options") -> int:
    """Add the option or cluster at `at` to `options`, and return where the next argument is."""
    word = words[at]
    following = words[at + 1] if at + 1 < len(words) else None
    name, equals, _ = word.text.partition("=")
    if name.startswith("--") or (name in valued and len(name) > 2):
        takes_next = name in valued and not equals
        options.append((name, word.after(len(name) + 1) if equals else following if takes_next else None))
        return at + 1 + takes_next
    for length, letter in enumerate(word.text[1:], 2):
        if "-" + letter in valued:
            is_last = length == len(word.text)
            options.append(("-" + letter, following if is_last else word.after(length)))
            return at + 1 + is_last
        options.append(("-" + letter, None))
    return at + 1


def read_arguments(words: list[Word], valued: str, anywhere: bool) -> "tuple[Options, list[Word]]":
    """Split `words[1:]` into options and operands. Unless `anywhere`, the first operand ends the options."""
    options: Options = []
    operands: list[Word] = []
    names, at = valued.split(), 1
    while at < len(words):
        text = words[at].text
        if text == "--":
            return [*options, ("--", None)], operands + words[at + 1 :]
        if text.startswith("-"):
            at = read_option(words, at, names, options)
        elif anywhere:
            operands.append(words[at])
            at += 1
        else:
            break
    return options, operands + words[at:]


def from_subcommand(name: str, words: list[Word]) -> list[Word]:
    """Drop a program that is in GLOBAL_OPTIONS, and its own options: `git -C a add b` gives `add b`."""
    return read_arguments(words, GLOBAL_OPTIONS[name][0], anywhere=False)[1]


def read_shell_flags(words: list[Word]) -> tuple[dict[str, bool], list[Word]]:
    """Split the arguments of a shell or of `set` into flags and operands. `-e` etc. get their long names."""
    flags, at = {}, 1
    while at < len(words) and (text := words[at].text).startswith(("-", "+")):
        at += 1
        if text in ("-", "--"):
            break
        if text.startswith("--"):
            flags[text] = True
            at += text in ("--rcfile", "--init-file")
            continue
        for letter in text[1:]:
            name = _SHELL_FLAG_NAMES.get(letter, letter)
            if letter in "oO" and at < len(words):
                name, at = words[at].text, at + 1
            flags[name] = text[0] == "-"
    return flags, words[at:]


def joined(words: list[Word], separator: str = " ") -> Word:
    if len(words) == 1:
        return words[0]
    return Word(separator.join([word.code for word in words]), sum([word.expansions for word in words]))
