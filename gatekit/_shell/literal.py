"""Works out the very text of a word, or of what `echo`, `printf` and `cat` print.

`streams` only estimates that, in order to find scripts. Here a text is either right or marked as inexact.
"""

from gatekit._shell.lexer import Budget, Lexer
from gatekit._shell.programs import program_name
from gatekit._shell.streams import source_of, standard_output_of
from gatekit._shell.tree import Node, Word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from gatekit._shell.tree import Source

_MASK = "$@"  # Stands for a substitution in `Word.code`.


class Text:
    def __init__(self, text: str, *, is_exact: bool = True) -> None:
        self.text = text
        self.is_exact = is_exact  # False if it holds expansions, which are left as they were written.


class Literals:
    """`read` returns a file's text, or None. So does each method, for a text that the line does not show."""

    def __init__(self, read: "Callable[[str], Text | None]") -> None:
        self._read = read

    def value_of(self, word: Word) -> Text:
        pieces = word.code.split(_MASK) if word.expansions else []
        if word.expansions and word.expansions == len(word.substitutions) == len(pieces) - 1:
            outputs = [self._output(body, None) if how == "$(" else None for how, body in word.substitutions]
            if joined := _joined(outputs):
                values = [each.text.rstrip("\n") for each in outputs if each] + [""]
                text = "".join(piece + value for piece, value in zip(pieces, values, strict=True))
                return Text(text, is_exact=joined.is_exact)
        return Text(word.text, is_exact=not word.expansions)

    def input_from(self, source: "Source | None") -> Text | None:
        if not source:
            return None
        operator, target, earlier = source
        if isinstance(target, Node):
            return self._output(target, earlier)
        if operator.startswith("<<"):
            return _joined([self.value_of(target), Text("\n" if operator == "<<<" else "")])
        return self.file(target, None) if operator == "<" else None

    def file(self, word: Word, source: "Source | None") -> Text | None:
        """Return the text of the file that a word names. `-` is the standard input."""
        if word.text in ("-", "/dev/stdin"):
            return self.input_from(source)
        if word.text.startswith("<(") and len(word.substitutions) == 1:
            return self._output(word.substitutions[0][1], None)
        return self._read(path) if (path := word.path()) else None

    def printed_by(self, words: list[Word], source: "Source | None") -> Text | None:
        name, arguments = program_name(words[0].text) if words else ":", words[1:]
        if name in (":", "true"):
            return Text("")
        if name == "tee" or (name == "cat" and not arguments):
            return self.input_from(source)
        if name == "cat":
            return _joined([self.file(word, source) for word in arguments])
        if name not in ("echo", "printf"):
            return None
        values = [*map(self.value_of, arguments)]
        text = (_echo if name == "echo" else _printf)([each.text for each in values])
        return None if text is None else Text(text, is_exact=all(each.is_exact for each in values))

    def _output(self, node: Node, inherited: "Source | None") -> Text | None:
        source = source_of(node, inherited)
        if standard_output_of(node, None, None):
            return None
        if node.kind == "simple":
            return self.printed_by(node.words, source) if node.words else self.input_from(source)
        if node.kind == "pipeline":
            for stage in node.parts:
                source = ("|", stage, source)
            return self.input_from(source)
        if node.kind in ("sequence", "subshell", "chain", "hidden") and "||" not in node.operators:
            return _joined([self._output(part, source) for part in node.parts])
        return None


def _joined(texts: list[Text | None]) -> Text | None:
    known = [each for each in texts if each]
    if len(known) < len(texts):
        return None
    return Text("".join(each.text for each in known), is_exact=all(each.is_exact for each in known))


def _echo(arguments: list[str]) -> str | None:
    """Do as bash's does. Other shells differ in backslashes without `-e`."""
    flags = ""
    while arguments and arguments[0][:1] == "-" and arguments[0][1:] and not arguments[0][1:].strip("neE"):
        flags += arguments.pop(0)
    text = " ".join(arguments)
    if flags.rfind("e") > flags.rfind("E"):
        if _is_cut_short(text):
            return None
        text = _echoed(text, kept="'\"?1234567")
    return text if "n" in flags else text + "\n"


def _printf(arguments: list[str]) -> str | None:
    """Return None for `-v`, or a conversion other than a plain %s, %b or %d."""
    if arguments and arguments[0].startswith("-v"):
        return None
    template, *values = arguments[arguments[:1] == ["--"] :] or [""]
    pieces, ahead = [], values[::-1]
    while True:
        left = len(ahead)
        for number, run in enumerate(template.split("%%")):
            first, *converted = run.split("%")
            pieces += ["%" if number else "", _unescaped(first)]
            for each in converted:
                if not each.startswith(("s", "b", "d")):
                    return None
                value = ahead.pop() if ahead else ""
                if (shown := _converted(each[0], value)) is None:
                    return None
                pieces += [shown, _unescaped(each[1:])]
        if len(ahead) in (0, left):  # The template is used again for as long as it takes values.
            return "".join(pieces)


def _converted(conversion: str, value: str) -> str | None:
    if conversion == "b":
        return None if _is_cut_short(value) else _echoed(value, kept="'\"?")
    if conversion == "s" or "$" in value or "`" in value:
        return value
    digits = value.removeprefix("-")
    is_plain = digits.isascii() and digits.isdigit() and digits[0] != "0"
    return value if is_plain else "0" if value in ("", "0") else None


def _is_cut_short(text: str) -> bool:
    return "\\c" in text.replace("\\\\", "")


def _echoed(text: str, kept: str) -> str:
    """Decode escapes as `echo -e` does: a number starts with 0, and the backslash stays before `kept`."""
    text = text.replace("\\\\", "\\x5c")
    for character in kept:
        text = text.replace("\\" + character, "\\x5c" + character)
    first, *numbered = text.split("\\0")
    octal = ("\\" + each if each[:1] and each[0] in "01234567" else "\\0" + each for each in numbered)
    return _unescaped("".join([first, *octal]))


def _unescaped(text: str) -> str:
    """Decode the escapes of printf's template, which are those of a `$'...'` word but for `\\c`."""
    if "\\" not in text:
        return text
    quoted = text.replace("\\\\", "\\x5c").replace("\\c", "\\x5cc")
    quoted = quoted.replace("\\'", "'").replace("'", "\\x27")
    return Lexer(f"$'{quoted} '", 0, Budget()).word().text[:-1]
