"""Reads PowerShell's words: quoting, here-strings and variables."""

from gatekit._shell.lexer import Budget, ScanError, SourceCursor
from gatekit._shell.tree import Node, Word

# PowerShell takes typographic quotes for plain ones.
SINGLE_QUOTES, DOUBLE_QUOTES = "'\u2018\u2019\u201a\u201b", '"\u201c\u201d\u201e'
QUOTES = SINGLE_QUOTES + DOUBLE_QUOTES
BLANKS = " \t\f\v\xa0"
WORD_ENDS = BLANKS + "\n;,|&(){}"
UNKNOWN = Word("$_", expansions=1)  # Any value at all.
COMPUTED = "$(...)"  # The text of a word that some code gives. That code would pass for what is written.
# As a substitution's opener: its output is the word, or its commands only run on the way to the word.
OUTPUT, ON_THE_WAY = "$(", "${"
_ESCAPES = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_FOLDERS = {"home": "$HOME", "env:home": "$HOME", "pwd": "$PWD"}  # As `Word.path` knows them.


def unreadable(what: str) -> ScanError:
    return ScanError(f"gatekit does not read PowerShell's {what}")


def literal(text: str) -> Word:
    word = Word(text)
    word.quoted = True
    return word


def concatenated(words: list[Word], separator: str) -> Word:
    whole = Word(separator.join([each.text for each in words]), sum([each.expansions for each in words]))
    whole.code, whole.quoted = separator.join([each.code for each in words]), True
    whole.substitutions = [substitution for each in words for substitution in each.substitutions]
    return whole


def result_of(opener: str, *bodies: Node) -> Word:
    word = Word(COMPUTED, expansions=1)
    word.code, word.substitutions = "$@", [(opener, body) for body in bodies]
    return word


def computed_from(parts: list[Word]) -> Word:
    """Return a word for a value that is worked out from these, with the commands that they hold."""
    return result_of(ON_THE_WAY, *[body for each in parts for _, body in each.substitutions])


class WordReader(SourceCursor):
    def __init__(self, source: str, depth: int, budget: Budget) -> None:
        super().__init__(source.replace("\r\n", "\n").replace("\r", "\n"), depth, budget)

    def group(self) -> list[Word]:
        """Read `(...)`, from its opening bracket, and return its values. A subclass provides this."""
        raise NotImplementedError

    def value_of(self, name: str) -> list[Word] | None:
        """Return what a variable surely holds. A subclass provides this."""
        raise NotImplementedError

    def is_at(self, characters: str, ahead: int = 0) -> bool:
        character = self.source[self.at + ahead : self.at + ahead + 1]
        return bool(character) and character in characters

    def expect(self, text: str) -> None:
        if not self.take(text):
            raise self.unexpected() if self.peek() else ScanError(f"a missing `{text}`")

    def unexpected(self) -> ScanError:
        return ScanError(f"unexpected `{self.peek()}` in PowerShell" if self.peek() else "it ends too soon")

    def skip_blanks(self, also: str = "") -> None:
        """Step over spaces, continuations, comments and the characters in `also`."""
        while True:
            if self.is_at(BLANKS + also):
                self.at += 1
            elif self.take("<#"):
                self.at = self.find("#>")
                self.expect("#>")
            elif self.peek() == "#":
                self.at = self.find("\n")
            elif not self.take("`\n"):
                return
            self.budget.spend()

    def name(self, punctuation: str = "_") -> str:
        start = self.at
        while self.peek().isalnum() or self.is_at(punctuation):
            self.budget.spend()
            self.at += 1
        return self.source[start : self.at]

    def at_string(self) -> bool:
        return self.is_at(QUOTES) or (self.peek() == "@" and self.is_at(QUOTES, 1))

    def string(self) -> Word:
        if self.take("@"):
            return self._here_string()
        quotes = SINGLE_QUOTES if self.is_at(SINGLE_QUOTES) else DOUBLE_QUOTES
        self.at += 1
        parts: list[Word] = []
        while True:
            self.budget.spend()
            end = min(map(self.find, quotes))
            if end == len(self.source):
                raise ScanError("an unclosed quote")
            if not self._text_up_to(end, parts, expands=quotes == DOUBLE_QUOTES):
                continue
            self.at += 1
            if not self.is_at(quotes):
                return concatenated(parts, "")
            parts.append(Word(self.peek()))  # A doubled quote stands for itself.
            self.at += 1

    def bare_word(self) -> Word:
        """Read a word that starts with no quote, such as `commit`, `--message="a b"` or `$HOME/a`."""
        parts = []
        while self.peek() and not self.is_at(WORD_ENDS) and self.peek(2) != "`\n":
            start = self.at
            while self.peek() and not self.is_at(WORD_ENDS + QUOTES + "`$"):
                self.budget.spend()
                self.at += 1
            if self.at > start:
                parts.append(Word(self.source[start : self.at]))
            else:
                parts.append(self.string() if self.is_at(QUOTES) else self._escape_or_expansion())
        return concatenated(parts, "")

    def variable_name(self) -> str:
        """Read what follows a `$`. Return "" if that is no name."""
        if self.take("{"):
            start, self.at = self.at, self.find("}")
            self.expect("}")
            return self.source[start : self.at - 1]
        if self.is_at("?$^@"):  # `$@` is what an outer shell's substitution is masked as.
            self.at += 1
            return self.source[self.at - 1]
        name = self.name("_?")
        if name and self.peek() == ":" and self.peek(2)[1:].replace("_", "a").isalnum():
            self.at += 1
            name += ":" + self.name("_?")
        return name

    def variable(self, name: str) -> list[Word]:
        if name.lower() == "null":
            return []
        known = self.value_of(name)
        return [Word(_FOLDERS.get(name.lower(), f"${name}"), expansions=1)] if known is None else known

    def _text_up_to(self, end: int, parts: list[Word], *, expands: bool) -> bool:
        """Read plain text, and then any escape or expansion that comes before `end`. Return if none did."""
        stop = min(end, self.find("`"), self.find("$")) if expands else end
        parts.append(Word(self.source[self.at : stop]))
        self.at = stop
        if stop < end:
            parts.append(self._escape_or_expansion())
        return stop == end

    def _here_string(self) -> Word:
        quotes = SINGLE_QUOTES if self.is_at(SINGLE_QUOTES) else DOUBLE_QUOTES
        self.at += 1
        line_end = self.find("\n")
        if self.source[self.at : line_end].strip():
            raise ScanError("text on the first line of a here-string")
        self.at = line_end
        parts: list[Word] = []
        while True:
            self.budget.spend()
            end = min(self.find(f"\n{quote}@") for quote in quotes)
            if end == len(self.source):
                raise ScanError("an unclosed here-string")
            if self._text_up_to(end, parts, expands=quotes == DOUBLE_QUOTES):
                self.at += 3
                return concatenated([Word(parts[0].text[1:]), *parts[1:]], "")

    def _escape_or_expansion(self) -> Word:
        self.budget.spend()
        if self.take("`u{"):
            digits = self.name()
            if not 0 < len(digits) < 6 or digits.strip("0123456789abcdefABCDEF"):
                raise self.unexpected()
            self.expect("}")
            return Word(chr(int(digits, 16)))
        if self.take("`"):
            character = self.peek()
            self.at += len(character)
            return Word(_ESCAPES.get(character, character))
        self.at += 1
        if self.peek() == "(":
            return concatenated(self.group(), " ")
        name = self.variable_name()
        return concatenated(self.variable(name), " ") if name else Word("$")
