"""The cost of a hook, under classify-first, tests-before-commit and the default `protect`."""

import pytest

from benchmarks.timing import empty_python, empty_shell
from tests.support.agent import AGENTS, HOSTS
from tests.support.policies import CLASSIFY_FIRST, TESTS_BEFORE_COMMIT


@pytest.fixture
def agent(sandbox, host):
    sandbox.python_project()
    sandbox.install(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT, host)
    agent = AGENTS[host](sandbox)
    agent.start()
    return agent


def rewinder(sandbox):
    """Puts the session back as it is now, so that every run has the same state to change."""
    (file,) = sandbox.state.glob("sessions/*/*.json")
    content = file.read_bytes()
    return lambda: file.write_bytes(content)


def before(agent, call):
    return agent.payload(agent.pre_capture, **call)


@pytest.mark.parametrize(("host", "target"), [("claude", 1.4), ("gemini", None)])
def test_open_gate(compare, sandbox, agent, host, target):
    agent.mcp("demo", "intent_classify")
    payload = before(agent, agent.read_call("README.md"))
    compare(
        f"Open gate, a read ({host})", agent, payload, empty_shell(agent.shell_program, sandbox.env), target
    )


@pytest.mark.parametrize("host", HOSTS)
def test_unrelated_command(compare, sandbox, agent, host):
    agent.mcp("demo", "intent_classify")
    payload = before(agent, agent.shell_call("grep -rn \"def answer\" src | sed 's/ *$//' 2>&1"))
    compare(
        f"Unrelated shell command ({host})", agent, payload, empty_shell(agent.shell_program, sandbox.env)
    )


@pytest.mark.parametrize(("host", "target"), [("claude", 1.5), ("codex", None), ("gemini", None)])
def test_refusal(compare, sandbox, agent, host, target):
    payload, python = before(agent, agent.shell_call("ls")), empty_python(sandbox.env)
    compare(
        f"Refusal ({host})",
        agent,
        payload,
        python,
        target,
        says=b"classify-first",
        before_each=rewinder(sandbox),
    )


@pytest.mark.parametrize("host", ["claude"])
def test_opening(compare, sandbox, agent):
    payload = agent.payload("PostToolUse-mcp-ok")
    compare(
        "Opening a gate (claude)", agent, payload, empty_python(sandbox.env), before_each=rewinder(sandbox)
    )
    assert agent.read("README.md").silent


@pytest.mark.parametrize("host", ["claude"])
def test_refused_commit(compare, sandbox, agent):
    agent.mcp("demo", "intent_classify")
    payload, python = (
        before(agent, agent.shell_call("git add -A && git commit -m 'Fix'")),
        empty_python(sandbox.env),
    )
    compare(
        "Refused commit (claude)",
        agent,
        payload,
        python,
        says=b"tests-before-commit",
        before_each=rewinder(sandbox),
    )
