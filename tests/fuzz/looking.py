"""Replay's shortcut for lines that only look, against the shell scanner."""

from gatekit_installer._replay.looking import only_looks
from tests.replay.test_looking import STARTS, WORDS, assert_changes_nothing

SEEDS = ["cat a | head -5", "cd a && git diff HEAD 2>&1", "sed -n '1,9p' a; ls", 'rg -n "a b" || echo no']
TOKENS = [*STARTS, *(f" {word}" for word in WORDS), " && ", "|", "; ", " --output=a", " --pre ", "'w a'"]


def check(line):
    if only_looks(line):
        assert_changes_nothing(line)
