"""Judging in process."""

import json
import os
from unittest import mock

import pytest

import gatekit
from tests.support.agent import AGENTS, captured
from tests.support.policies import CLASSIFY_FIRST


@pytest.fixture(autouse=True)
def _environment(sandbox):
    with mock.patch.dict(os.environ, sandbox.env, clear=True):
        yield


def test_evaluate_shares_its_state_with_the_installed_hooks(sandbox):
    sandbox.install(CLASSIFY_FIRST, "claude")
    payload = captured("claude", "PreToolUse-read")
    for form in (payload, json.dumps(payload), json.dumps(payload).encode()):
        verdict = gatekit.evaluate(form, host="claude-code", cwd=sandbox.project)
        assert verdict.decision == "deny"
        assert json.loads(verdict.reply)["hookSpecificOutput"]["permissionDecisionReason"] == verdict.reason
    AGENTS["claude"](sandbox, payload["session_id"]).mcp("demo", "intent_classify")
    assert gatekit.evaluate(payload, host="claude", cwd=sandbox.project) == gatekit.Verdict(
        None, "", "", "", b""
    )


def test_a_bad_policy_or_host_raises(sandbox):
    policy = sandbox.write("other.toml", "\nnme = 1")
    with pytest.raises(gatekit.PolicyError) as raised:
        gatekit.evaluate(b"", host="codex", policy=policy, cwd=sandbox.project)
    assert (raised.value.file, raised.value.line) == (str(policy), 2)
    with pytest.raises(ValueError, match='Did you mean "codex"'):
        gatekit.evaluate(b"", host="codx", policy=policy)
