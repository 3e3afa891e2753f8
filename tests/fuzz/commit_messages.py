"""Commit messages: cleaned as by `git stripspace`, and with the subject and trailer that git gives them."""

import functools
from pathlib import Path

from gatekit._text.commit_message import cleaned, subject_of, with_trailers
from tests.shell.test_git_options import Git

SEEDS = ["Fix it\n\nBecause. \n\n\n# note\n", "Two\nlines", "Fix\n\nAcked-by: A\n", "\n\n a\t\r\n"]
SEEDS += ["\x0b", "\u00a0fix: it"]
TOKENS = ["\n\n", "\n#", " \n", "\r\n", "\t", "\x0b", "\x0c", "Acked-by: ", "\n ", "\u00a0"]
git_in = functools.cache(Git)


def check(text):
    # Git takes a noncharacter for Latin-1, and converts it.
    if any(each == "\0" or ord(each) & 0xFFFE == 0xFFFE or "\ufdd0" <= each <= "\ufdef" for each in text):
        return
    git = git_in(Path.cwd())
    for options in (["--strip-comments"], []):
        ours = cleaned(text, strips_comments=bool(options))
        assert ours == git.output("stripspace", *options, stdin=text).removesuffix("\n"), options
    if not ours:
        return
    signed = with_trailers(ours, ["Acked-by=B"])
    assert [line for line in signed.split("\n") if line not in ("", "Acked-by: B")] == [
        line for line in ours.split("\n") if line not in ("", "Acked-by: B")
    ]
    assert "Acked-by: B" in signed.split("\n")
    assert with_trailers(signed, ["Acked-by: B"]) == signed
    commit = git.output("commit-tree", git.output("write-tree").strip(), stdin=ours).strip()
    assert subject_of(ours) == git.output("log", "--format=%s", commit).removesuffix("\n").strip(" \t\r")
