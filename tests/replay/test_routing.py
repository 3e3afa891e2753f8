"""`replay` passes over the calls that a shim would pass, and that changes no verdict."""

import random

import pytest

from gatekit_installer._replay import player
from tests.replay.test_against_hooks import FILES, LINES, POLICY
from tests.support.policies import CHECKS_BEFORE_COMMIT, CLASSIFY_FIRST, NO_FORCE_PUSH, TESTS_BEFORE_COMMIT

SECRETS = '[gate.secrets]\nblock = { path = [".env", "src/data.txt"] }'
MORE_LINES = (
    "ls",
    "pytest",
    "git push -f",
    "cat .env",
    "cd src && cat data.txt",
    "rm -r src",
    "g'it' push -f",
)
POLICIES = {
    "details": POLICY,
    "checks": CHECKS_BEFORE_COMMIT,
    "every tool": CLASSIFY_FIRST,
    "words": NO_FORCE_PUSH,
    "an opener": TESTS_BEFORE_COMMIT,
    "paths": SECRETS,
}


@pytest.mark.parametrize("policy", POLICIES)
def test_judging_every_call_gives_the_same_verdicts(past, verdicts, monkeypatch, policy):
    chance = random.Random(0)
    for number, line in enumerate(chance.sample((*LINES, *MORE_LINES) * 2, 60)):
        file = chance.choice(FILES)
        chance.choice([past.read, past.replace, past.write])(file)
        past.shell(line.format(file=file, message="Stuff", number=number))
    routed = verdicts(POLICIES[policy])
    assert any(routed)
    for shortcut in ("has_hook", "is_judged"):
        monkeypatch.setattr(player, shortcut, lambda *_: True)
    assert verdicts(POLICIES[policy]) == routed
