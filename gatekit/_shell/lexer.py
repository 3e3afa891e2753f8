"""Reads bash's words: quoting, expansions and substitutions."""

from gatekit._shell.tree import Node, Word

MAX_DEPTH = 100
TOO_DEEP = f"nesting deeper than {MAX_DEPTH}"
_MAX_CODE = 128 * 1024  # As much as Linux lets a host pass to `bash -c`.
METACHARACTERS = " \t\n;&|()<>"

_NOT_PLAIN = frozenset(METACHARACTERS + "'\"\\$`[")
_NAME = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LETTER_ESCAPES = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))
_HEX_ESCAPE_WIDTHS = {"x": 2, "u": 4, "U": 8}


class ScanError(Exception):
    """The text is not shell that the scanner can read. The message names the cause."""


class Budget:
    """Limits the time and memory of one scan. Every loop that steps through the source spends from it.

    Plain text in quotes or a here-document is searched and not stepped through, so it is free.
    """

    def __init__(self) -> None:
        self.left = _MAX_CODE

    def spend(self, characters: int = 1) -> None:
        self.left -= characters
        if self.left < 0:
            raise ScanError(f"more than {_MAX_CODE // 1024} KB of shell code")


class SourceCursor:
    """A position in shell code, and how deeply it is nested."""

    def __init__(self, source: str, depth: int, budget: Budget) -> None:
        self.source = source
        self.budget = budget
        self.at = 0
        self.depth = depth
        self._found: dict[str, int] = {}

    def peek(self, length: int = 1) -> str:
        return self.source[self.at : self.at + length]

    def take(self, text: str) -> bool:
        found = self.source.startswith(text, self.at)
        if found:
            self.at += len(text)
        return found

    def find(self, text: str) -> int:
        """The position of the next `text`, or of the end. Cached, so that nothing is searched twice."""
        found = self._found.get(text, -1)
        if found < self.at:
            found = self.source.find(text, self.at)
            found = self._found[text] = found if found >= 0 else len(self.source)
        return found

    def descend(self) -> None:
        self.budget.spend()
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ScanError(TOO_DEEP)


class Lexer(SourceCursor):
    def commands_until(self, closer: str) -> Node:
        """Parse a substitution's commands and step over its closer. The parser provides this."""
        raise NotImplementedError

    def skip_blanks(self) -> None:
        """Step over spaces, line continuations and a comment, but no newline."""
        while self.take(" ") or self.take("\t") or self.take("\\\n"):
            self.budget.spend()
        if self.peek() == "#":
            self.at = self.find("\n")

    def at_word(self) -> bool:
        return self.peek() not in METACHARACTERS or self.peek(2) in ("<(", ">(")

    def word(self, may_assign: bool = False) -> Word:
        source, word = self.source, Word()
        while True:
            at, end = self.at, min(len(source), self.at + self.budget.left + 1)
            while at < end and source[at] not in _NOT_PLAIN:
                at += 1
            plain = source[self.at : at]
            self.budget.spend(len(plain) or 1)
            word.pieces.append(plain)
            self.at = at
            character = source[at : at + 1]
            if character == "(" and plain.endswith(("=", "?", "*", "+", "@", "!")):
                read = self._array if plain.endswith("=") else self.bracketed
                read(word)
                word.add_expansion(source[at : self.at], bool(word.substitutions))
            elif character == "[" and may_assign and len(word.pieces) == 1 and plain.isidentifier():
                self.bracketed(word)
                word.add_expansion(source[at : self.at], bool(word.substitutions))
            elif character == "[":
                word.pieces.append("[")
                self.at += 1
            elif not self.at_word():
                return word.finish()
            elif character in "$`<>" and self.peek(2) not in ("$'", '$"'):
                self._expansion(word, in_quotes=False)
            else:
                self._quotation(word)

    def expand_all(self, word: Word) -> None:
        """Read the whole source into `word`, as the body of an unquoted here-document."""
        self._interpolated(word, closer="")

    def bracketed(self, word: Word, in_quotes: bool = False) -> None:
        """Step over balanced brackets of any kind, noting the substitutions inside."""
        self.descend()
        opener, inner, unclosed, in_apostrophes = self.peek(), Word(), 1, False
        self.at += 1
        while unclosed:
            self.budget.spend()
            character = self.peek()
            if not character:
                raise ScanError(f"unclosed `{opener}`")
            if character == "'" and in_quotes:  # Here apostrophes hide brackets, but not substitutions.
                in_apostrophes = not in_apostrophes
                self.at += 1
            elif in_apostrophes and character not in "$`":
                self.at += 2 if self.peek(2) in ("\\$", "\\`") else 1
            elif character in "'\"\\" or (self.peek(2) == "$'" and not in_quotes):
                self._quotation(inner)
            elif character in "$`" or (self.peek(2) in ("<(", ">(") and not in_quotes):
                self._expansion(inner, in_quotes)
            else:
                unclosed += (character == opener != "{") - (character == _CLOSERS[opener])
                self.at += 1
        word.substitutions += [("<(" if kind == "<(" else "${", body) for kind, body in inner.substitutions]
        self.depth -= 1

    def at_arithmetic(self) -> bool:
        """Whether a `((` here is closed by `))`. Otherwise it opens two subshells."""
        if self.peek(2) != "((":
            return False
        source, at, unclosed, quote = self.source, self.at + 2, 1, ""
        while at < len(source) and 0 < unclosed <= MAX_DEPTH:
            self.budget.spend()
            character = source[at]
            if quote:
                quote = "" if character == quote else quote
            elif character in "'\"":
                quote = character
            else:
                unclosed += (character == "(") - (character == ")")
            at += 2 if character == "\\" and quote != "'" else 1
        if unclosed:
            raise ScanError(TOO_DEEP if unclosed > MAX_DEPTH else "unclosed `((`")
        return source.startswith(")", at)

    def _array(self, word: Word) -> None:
        self.descend()
        self.at += 1
        while not self.take(")"):
            self.budget.spend()
            if self.at_word() and self.peek() != "#" and self.peek(2) != "\\\n":
                word.substitutions += self.word().substitutions
            elif self.peek() in (" ", "\t", "#", "\\"):
                self.skip_blanks()
            elif not self.take("\n"):
                raise ScanError("unclosed array")
        self.depth -= 1

    def _quotation(self, word: Word) -> None:
        if self.take("\\\n"):
            return
        word.quoted = True
        if self.take("\\"):
            word.pieces.append(self.peek() or "\\")
            self.at += len(self.peek())
        elif self.take("$'"):
            word.pieces.append(self._ansi_quoted())
        elif self.take('"') or self.take('$"'):
            self._interpolated(word, closer='"')
        else:
            word.pieces.append(self._single_quoted())

    def _single_quoted(self) -> str:
        start, end = self.at + 1, self.source.find("'", self.at + 1)
        if end < 0:
            raise ScanError("unclosed single quote")
        self.at = end + 1
        return self.source[start:end]

    def _interpolated(self, word: Word, closer: str) -> None:
        while True:
            end = self.find(closer) if closer else len(self.source)
            stop = min(end, self.find("\\"), self.find("$"), self.find("`"))
            word.pieces.append(self.source[self.at : stop])
            self.at = stop
            if stop == end:
                break
            self.budget.spend()
            if self.take("\\"):
                word.pieces.append(self._escaped("$`\\" + closer))
            else:
                self._expansion(word, in_quotes=True)
        if not self.take(closer):
            raise ScanError("unclosed double quote")

    def _escaped(self, escapable: str) -> str:
        """Decode the escape after a backslash. Before a character not in `escapable`, the backslash stays."""
        character = self.peek()
        if character not in escapable + "\n":
            return "\\"
        self.at += len(character)
        return character.strip("\n")

    def _ansi_quoted(self) -> str:
        pieces = []
        while True:
            stop = min(self.find("'"), self.find("\\"))
            pieces.append(self.source[self.at : stop])
            self.at = stop
            if self.take("'"):
                return "".join(pieces).partition("\0")[0]
            if not self.take("\\"):
                raise ScanError("unclosed `$'` quote")
            self.budget.spend()
            pieces.append(self._ansi_escape())

    def _ansi_escape(self) -> str:
        letter = self.peek()
        if letter in _LETTER_ESCAPES:
            self.at += 1
            return _LETTER_ESCAPES[letter]
        is_hex = letter in _HEX_ESCAPE_WIDTHS
        window = self.peek(1 + _HEX_ESCAPE_WIDTHS[letter])[1:] if is_hex else self.peek(3)
        length = len(window) - len(window.lstrip("0123456789abcdefABCDEF" if is_hex else "01234567"))
        if not length:
            return "\\"
        self.at += is_hex + length
        return chr(min(int(window[:length], 16), 0x10FFFF) if is_hex else int(window[:length], 8) % 256)

    def _expansion(self, word: Word, in_quotes: bool) -> None:
        """Read what starts with `$`, a backtick, `<(` or `>(`."""
        start, known = self.at, len(word.substitutions)
        opener = self.peek()
        self.at += 1
        if opener == "`":
            word.substitutions.append(("$(", self._backticks(in_quotes)))
        elif opener == "$" and (self.peek() == "[" or self.at_arithmetic()):
            self.bracketed(word, in_quotes=True)
        elif self.take("("):
            word.substitutions.append(("$(" if opener == "$" else "<(", self.commands_until(")")))
        elif self.take("{ ") or self.take("{\n") or self.take("{|"):
            word.substitutions.append(("${", self.commands_until("}")))
        elif self.peek() == "{":
            self.bracketed(word, in_quotes)
        elif self.peek() and self.peek() in "@*#?-$!":
            self.at += 1
        elif self.peek() not in _NAME:
            word.pieces.append("$")
            return
        word.add_expansion(self.source[start : self.at], len(word.substitutions) > known)

    def _backticks(self, in_quotes: bool) -> Node:
        pieces = []
        while True:
            stop = min(self.find("`"), self.find("\\"))
            pieces.append(self.source[self.at : stop])
            self.at = stop
            if self.take("`"):
                return type(self)("".join(pieces), self.depth, self.budget).commands_until("")
            if not self.take("\\"):
                raise ScanError("unclosed backtick")
            self.budget.spend()
            pieces.append(self._escaped('$`\\"' if in_quotes else "$`\\"))
