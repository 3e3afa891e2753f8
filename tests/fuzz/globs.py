"""Globs, against `fnmatch` and `git check-ignore`. tests/test_globs.py lists the deliberate departures."""

import fnmatch
import os
import re
import shutil
import subprocess
import zlib
from pathlib import Path

from gatekit._shell.pattern_text import literal_prefix
from gatekit._text.globs import escape, path_matches, word_matches

# A pattern, and then words, a line each.
SEEDS = [
    "a*b\nab\na/b",
    "[!a-c]?\nda\nab",
    "/a/**/[[:digit:]]\na/b/1\na/1",
    "\\*[]\\]a-]\n*]\n*-",
    "**/a\nb/a",
]
TOKENS = [
    "**",
    "/**/",
    "[!",
    "[^",
    "[a-z]",
    "[:alpha:]",
    "[:punct:]",
    "[:space:]",
    "[[:upper:]]",
    "\na",
    "\\",
]
GIT = shutil.which("git")
CLOSED_CLASS = re.compile(
    r"\\.|\[[!^]?+\]?+(?:\[:(?:alpha|digit|punct|space|upper):\]|\\[^/]|(?!\[:)[^]\\/])*+\]"
)


def check(text):
    pattern, *words = text.split("\n")
    for word in words:
        is_match = word_matches(pattern, word)
        assert not is_match or word.startswith(literal_prefix(pattern))
        assert word_matches(escape(pattern), word) == (pattern == word)
        # fnmatch drops a backward range, and then takes a following `!` for a negation.
        if not re.search(r"\\|\[\^|\[:|-.?!", pattern):
            assert is_match == fnmatch.fnmatchcase(word, pattern), word
    assert word_matches(escape(pattern), pattern)
    paths = [word for word in words if is_plain(word)]
    matched = {path for path in paths if path_matches([pattern], path)}
    # Starting git is slow, so it sees a share of the inputs.
    if paths and means_the_same_to_git(pattern) and zlib.crc32(text.encode()) % (4 if matched else 32) == 0:
        assert matched == ignored_by_git(pattern, paths)


def is_plain(path):
    return path.isascii() and path.isprintable() and not {"", ".", "..", ".git"} & {*path.split("/")}


def means_the_same_to_git(pattern):
    rest = CLOSED_CLASS.sub("x", pattern)
    return (
        is_plain(pattern.removeprefix("/"))
        and not re.search(r"^[#!]| $|/\*\*+$|\\/", pattern)
        and not re.search(r"[\[\\]", rest)
        # In a backward range git matches the first character, and fnmatch none.
        and all(low <= high for low, high in re.findall(r"(?=(.)-\\?(.))", pattern))
        and all(low <= "\\" for low in re.findall(r"(?=(.)-\\)", pattern))
    )


def ignored_by_git(pattern, paths):
    env = {"HOME": os.getcwd(), "GIT_CONFIG_NOSYSTEM": "1"}
    if not Path(".git").exists():
        subprocess.run([GIT, "init", "--quiet"], env=env, check=True, capture_output=True)
    Path(".git/info/exclude").write_text(pattern + "\n")
    stdin = "".join(f"./{path}\0" for path in paths)
    command = [GIT, "check-ignore", "--no-index", "-z", "--stdin"]
    done = subprocess.run(command, input=stdin, env=env, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return {path.removeprefix("./") for path in done.stdout.split("\0")[:-1]}
