"""Globs against `fnmatch` and `git check-ignore`, on generated cases.

The deliberate departures from `fnmatch`: a backslash escapes, `[^a]` negates, and `[[:digit:]]` is a class.

Those from git, each pinned below:
- The last matching pattern decides, even inside a folder that an earlier one matched, and a negated folder
  takes back all that is in it.
- A path is only text, so `build/` and `build/**` also match `build` itself, which may be a file.
- `?` and `[...]` stand for a character, not a byte, and a `[` that is never closed is itself.
- `#` and trailing spaces mean themselves, `./a` is `/a`, and `.` is the root.
"""

import fnmatch
import os
import random

import pytest

from gatekit._shell.pattern_text import literal_prefix
from gatekit._text.globs import escape, path_matches, word_matches

ROUNDS = int(os.environ.get("GATEKIT_TEST_ROUNDS", "1"))
NAMES = ["a", "b", "ab", "a.b", ".a", "1", "]", "-", "*", "a b", "A"]
GLOBS = ["*", "**", "***", "?", "a*", "*b", "*.b", "[ab]", "[!a]", "[^a]", "[a-b]*", "[]a]", "[a-]", "\\*"]
GLOBS += ["[\\]]", "[a\\-z]", "[[:digit:]]", "[![:alpha:]]", "[[:upper:][:punct:]]", "a**b"]


def text(chance, alphabet, longest):
    return "".join(chance.choices(alphabet, k=chance.randint(0, longest)))


def test_words_match_as_in_fnmatch():
    chance = random.Random(0)
    for _ in range(3000 * ROUNDS):
        pattern = text(chance, [*"ab*?[]!-é", "[ab]", "[!a]", "[a-c]"], 5)
        if "-!" in pattern:  # fnmatch drops a backward range, and then takes a following `!` for a negation.
            continue
        for word in (text(chance, "aabb[]!-é\n", 4) for _ in range(10)):
            matches = word_matches(pattern, word)
            assert matches == fnmatch.fnmatchcase(word, pattern), (pattern, word)
            assert not matches or word.startswith(literal_prefix(pattern))


def test_an_escaped_word_matches_only_itself():
    chance = random.Random(0)
    for _ in range(3000 * ROUNDS):
        word, other = text(chance, "a*?[]!\\", 4), text(chance, "a*?[]!\\", 4)
        assert word_matches(escape(word), word)
        assert word_matches(escape(word), other) == (word == other)


def ignored_by_git(sandbox, patterns, paths):
    sandbox.write(".gitignore", "\n".join(patterns) + "\n")
    stdin = "".join(f"./{path}\0" for path in paths).encode()
    done = sandbox.run("git", "check-ignore", "--no-index", "-z", "--stdin", stdin=stdin)
    assert done.returncode in (0, 1), done.stderr
    return {path.removeprefix("./") for path in done.stdout.split("\0")[:-1]}


def test_paths_match_as_in_git(sandbox):
    sandbox.init_git()
    chance = random.Random(0)
    for _ in range(200 * ROUNDS):
        parts = chance.choices(NAMES[:3] * 3 + GLOBS, k=chance.randint(1, 3))
        if parts[-1] in ("**", "***"):
            parts.append("*")
        pattern = chance.choice(["", "/"]) + "/".join(parts)
        paths = {"/".join(chance.choices(NAMES[:2] * 3 + NAMES, k=chance.randint(1, 4))) for _ in range(60)}
        matched = {path for path in paths if path_matches([pattern], path)}
        assert matched == ignored_by_git(sandbox, [pattern], paths), pattern


def test_negation_of_files_works_as_in_git(sandbox):
    sandbox.init_git()
    chance = random.Random(0)
    paths = [f"{folder}{name}.x" for folder in ("", "a/", "a/b/") for name in NAMES]
    for _ in range(50 * ROUNDS):
        patterns = [
            chance.choice(["", "!"]) + chance.choice(["", "/", "a/", "a/**/"]) + glob + ".x"
            for glob in chance.choices(["*", "?", "a*", "[ab]", "b"], k=4)
        ]
        matched = {path for path in paths if path_matches(patterns, path)}
        assert matched == ignored_by_git(sandbox, patterns, paths), patterns


@pytest.mark.parametrize(
    ("patterns", "path", "matches"),
    [
        (["src", "!src/a"], "src/a", False),
        (["*.py", "!vendor"], "vendor/a.py", False),
        (["build/"], "build", True),
        (["build/**"], "build", True),
        (["?"], "é", True),
        (["[a"], "[a", True),
        (["#a"], "#a", True),
        (["a "], "a", False),
        (["./a"], "a", True),
        (["."], "a", True),
    ],
)
def test_departures_from_git(sandbox, patterns, path, matches):
    sandbox.init_git()
    assert path_matches(patterns, path) == matches
    assert (path in ignored_by_git(sandbox, patterns, [path])) != matches


def test_many_stars_do_not_backtrack_exponentially():
    assert not word_matches("*a" * 50 + "b", "a" * 200)
    assert not path_matches(["**/a/" * 50 + "b"], "/".join("a" * 200))
