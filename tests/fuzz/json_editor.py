"""The JSON editor in each dialect: it reads as `json` does, and its edits can be taken back."""

import json
import random
import re

from gatekit_installer._editing.formats import FORMATS, FormatError
from tests.formats.documents import random_document
from tests.formats.editing import lookup, take_back

DIALECTS = ("json", "jsonc", "jsonc+commas")
SEEDS = [random_document(random.Random(seed), name) for seed in range(40) for name in DIALECTS[:2]]
SEEDS += ['{ //c\n\t"a": 1 \r}\r\n']
SEEDS += ['{"a":[1,],}', '{\n  "a": [\n    1, // b\n  ],\n}\n', "// a", '{"a":1\n,"b":{}}']
TOKENS = ["//c\n", "/*c*/", "\r\n", "\n  ", '"a":', '"b":1,', "[]", "{}", "null", "NaN", "1e999", "\\ud800"]
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/|[^ \t\r\n"/,:\[\]{}]+|[^ \t\r\n]', re.DOTALL)
VALUE = {"new": ["é", {}]}


def is_comment(token):
    return token.startswith(("//", "/*"))


def comments(text):
    return sorted(filter(is_comment, TOKEN.findall(text.removeprefix("\ufeff"))))


def reference(text, dialect):
    """The data, by dropping tokens where the editor blanks text. None if there is none."""
    tokens = TOKEN.findall(text.removeprefix("\ufeff"))
    if dialect != "json":
        tokens = [token for token in tokens if not is_comment(token)]
    if dialect == "jsonc+commas":
        around = zip(["[", *tokens], tokens, [*tokens[1:], ""], strict=False)
        tokens = [b for a, b, c in around if not (b == "," and c in ("]", "}") and a not in ("[", "{"))]
    try:
        data = json.loads(" ".join(tokens) or "{}", parse_constant=int)
    except ValueError:
        return None
    return data if isinstance(data, dict) else None


def paths_in(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key, child in data.items() if isinstance(data, dict) else enumerate(data):
            yield from paths_in(child, (*path, key))


def check(text):
    for dialect in DIALECTS:
        try:
            data = FORMATS[dialect].parse(text)
        except FormatError:
            data = None
        assert data == reference(text, dialect), dialect
        if data is not None:
            try:
                check_edits(FORMATS[dialect], text, data, random.Random(text).choice([*paths_in(data)]))
            except FormatError as error:
                if not str(error).startswith("duplicate key"):
                    raise


def check_edits(fmt, text, data, path):
    """`Checked` confirms what each result means. What is left to check is that none fails, and the bytes."""
    if path:
        assert comments(fmt.remove(text, path)) == comments(text), path
        assert comments(fmt.set(text, path, VALUE)) == comments(text), path
    if path and isinstance(path[-1], str):
        assert comments(fmt.rename(text, path, "a new name")) == comments(text), path
    parent = lookup(data, path)
    if isinstance(parent, dict | list) and "{" in TOKEN.findall(text):
        added = (*path, "a new key", "inner") if isinstance(parent, dict) else (*path, len(parent))
        edited = fmt.set(text, added, VALUE) if isinstance(parent, dict) else fmt.append(text, path, VALUE)
        restored = take_back(fmt, edited, added, data)
        # `[]` is opened up for an entry, so one that was open already cannot be told from it, and is closed.
        assert restored == text or (not parent and closed_up(restored) == closed_up(text)), path


def closed_up(text):
    return re.sub(r"([\[{])\r?\n[ \t]*([\]}])", r"\1\2", text)
