"""Today's hooks against those of an earlier commit, each installed by its own `gatekit`."""

import os
from pathlib import Path

import pytest

from benchmarks.test_hooks import opened, opening, refusal, started, with_a_known_pass
from benchmarks.traffic import COMMIT, before, rewinder

EARLIER = os.environ.get("GATEKIT_EARLIER", "")
PATH_GATE = '[gate.g]\nblock = {{ tool = "edit", path = "web/**/*.ts"{} }}\n'

pytestmark = pytest.mark.skipif(not EARLIER, reason="`make bench-earlier` runs these")


@pytest.fixture
def earlier(other_sandbox):
    other_sandbox.command = Path(EARLIER)
    return other_sandbox


def refused_call(box):
    return refusal("Refusal", started(box, "claude"))


def opening_call(box):
    return opening("Opening a gate", started(box, "claude"))


def commit_before_any_test(box):
    agent = opened(box, "claude")
    return before("Refused commit, before any test run", agent, agent.shell_call(COMMIT))


def commit_after_an_edit(box):
    agent = opened(box, "claude")
    agent.shell("pytest")
    agent.shell("echo > src/edited.py")
    return before("Refused commit, after an edit", agent, agent.shell_call(COMMIT))


def edit_outside_a_path(box, more_keys=""):
    agent = started(box, "claude", PATH_GATE.format(more_keys))
    label = "Edit outside a gate's `path`" + (", which has `adds` too" if more_keys else "")
    return before(label, agent, agent.write_call("src/app.py", "answer: any = 2\n"))


@pytest.mark.parametrize(
    ("case", "says"),
    [
        (refused_call, b"classify-first"),
        (opening_call, b""),
        (commit_before_any_test, b"tests-before-commit"),
        (commit_after_an_edit, b"have changed"),
    ],
)
def test_the_same_policy(compare, sandbox, earlier, case, says):
    compare(case(sandbox), case(earlier), says=says, before_each=rewinder(sandbox, earlier))


def test_an_edit_outside_a_path(compare, sandbox, earlier):
    compare(edit_outside_a_path(sandbox, ", adds = ': any'"), edit_outside_a_path(earlier))


def test_a_commit_with_a_known_pass(compare, sandbox, earlier):
    suite, hook = with_a_known_pass(sandbox)
    compare(hook, commit_after_an_edit(earlier), 1.0, before_each=rewinder(sandbox, earlier))
    assert suite.runs == 1
