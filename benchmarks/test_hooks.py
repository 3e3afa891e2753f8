"""The cost of a hook, under classify-first, tests-before-commit and the default `protect`."""

import shutil
import sys
from pathlib import Path

import orjson
import pytest

from benchmarks.timing import Process, empty_python, empty_shell, hook_process
from benchmarks.traffic import COMMIT, before, rewinder
from tests.support.agent import AGENTS, HOSTS, encode
from tests.support.policies import CHECKS_BEFORE_COMMIT, CLASSIFY_FIRST, TESTS_BEFORE_COMMIT
from tests.support.suite import Suite

POLICY = CLASSIFY_FIRST + TESTS_BEFORE_COMMIT
MORE_GATES = "".join(
    f'[gate.g{n}]\nblock = {{ command = "deploy{n} --now" }}\nuntil = {{ command = "check{n}" }}\n'
    if n % 2
    else f'[gate.g{n}]\nblock = {{ mcp = "db{n}/drop" }}\nuntil = {{ mcp = "db{n}/backup" }}\n'
    for n in range(100)
)


def started(sandbox, host, policy=POLICY):
    sandbox.python_project()
    sandbox.install(policy, host)
    agent = AGENTS[host](sandbox)
    agent.start()
    return agent


def opened(sandbox, host):
    agent = started(sandbox, host)
    agent.mcp("demo", "intent_classify")
    return agent


def refusal(label, agent):
    return before(label, agent, agent.shell_call("ls"))


def opening(label, agent):
    call = agent.mcp_call("demo", "intent_classify", {})
    return hook_process(label, agent, agent.payload(agent.mcp_captures[0], **call))


def test_a_tool_that_no_gate_concerns(sandbox, rows):
    agent = started(sandbox, "claude", TESTS_BEFORE_COMMIT)
    rows.append(
        f"| A tool that no gate concerns | | | | {agent.read('README.md').hooks_run} processes | 0 | |"
    )


@pytest.mark.parametrize("host", ["claude", "gemini"])
def test_open_gate(compare, sandbox, host):
    agent = opened(sandbox, host)
    hook = before(f"Open gate, a read ({host})", agent, agent.read_call("README.md"))
    compare(hook, empty_shell(agent.shell_program, sandbox.env), 1.3)


@pytest.mark.parametrize("host", HOSTS)
def test_refusal(compare, sandbox, host):
    hook = refusal(f"Refusal by classify-first ({host})", started(sandbox, host))
    compare(hook, empty_python(sandbox.env), 1.5, says=b"classify-first", before_each=rewinder(sandbox))


def test_opening(compare, sandbox):
    agent = started(sandbox, "claude")
    compare(
        opening("Opening a gate (claude)", agent),
        empty_python(sandbox.env),
        before_each=rewinder(sandbox),
    )
    assert agent.read("README.md").silent


def test_refused_commit(compare, sandbox):
    agent = opened(sandbox, "claude")
    hook = before("Refused commit, before any test run", agent, agent.shell_call(COMMIT))
    compare(hook, empty_python(sandbox.env), says=b"tests-before-commit", before_each=rewinder(sandbox))


def test_refused_commit_after_an_edit(compare, sandbox):
    agent = opened(sandbox, "claude")
    agent.shell_ended(agent.shell_call("pytest"), 0)
    sandbox.write("src/edited.py", "")
    hook = before("Refused commit, after an edit", agent, agent.shell_call(COMMIT))
    compare(hook, empty_python(sandbox.env), 2, says=b"have changed", before_each=rewinder(sandbox))


def with_a_known_pass(sandbox):
    suite, agent = Suite(sandbox), started(sandbox, "claude", CLASSIFY_FIRST + CHECKS_BEFORE_COMMIT)
    agent.mcp("demo", "intent_classify")
    agent.shell("echo > src/edited.py")
    agent.shell("suite")
    return suite, before("Commit whose check has passed", agent, agent.shell_call(COMMIT))


def test_commit_with_a_known_pass(compare, sandbox, other_sandbox):
    suite, hook = with_a_known_pass(sandbox)
    other = opened(other_sandbox, "claude")
    other.shell("pytest")
    other.shell("echo > src/edited.py")
    refused = before("Refused commit, after an edit", other, other.shell_call(COMMIT))
    compare(hook, refused, 1.0, before_each=rewinder(sandbox, other_sandbox))
    assert suite.runs == 1


@pytest.mark.parametrize("path", ["README.md", "src/app.py"])
def test_edit_under_adds(compare, sandbox, path):
    agent = started(sandbox, "claude", '[gate.g]\nblock = { path = "src/**", adds = "TODO" }')
    label = f"Edit {'inside' if path.startswith('src') else 'outside'} the `path` of a gate with `adds`"
    compare(before(label, agent, agent.write_call(path, "answer = 2\n")), empty_python(sandbox.env))


@pytest.mark.parametrize(("case", "says"), [(refusal, b"classify-first"), (opening, b"")])
def test_a_hundred_more_gates(compare, sandbox, other_sandbox, case, says):
    few, many = started(other_sandbox, "claude"), started(sandbox, "claude", POLICY + MORE_GATES)
    hook = case(f"{case.__name__.title()} with 100 more gates", many)
    compare(hook, case("without them", few), 1.25, says=says, before_each=rewinder(sandbox, other_sandbox))


@pytest.mark.parametrize("megabytes", [1, 10])
def test_large_payload(compare, sandbox, megabytes):
    agent = started(sandbox, "claude")
    line = 'value = "some text, with \\"quotes\\" and é"\n'
    call = agent.write_call("src/data.py", line * (megabytes * 10**6 // len(encode(line))))
    hook = before(f"Refusal of a {megabytes} MB write", agent, call)
    parser = [sys.executable, "-I", "-S", "-c", "import json, sys; json.loads(sys.stdin.buffer.read())"]
    baseline = Process("Python that only parses it", parser, sandbox.env, hook.stdin)
    compare(hook, baseline, 1.5, says=b"classify-first", rounds=30)


def test_bash_with_jq(compare, sandbox):
    if not (jq := shutil.which("jq")):
        pytest.skip("jq is not installed")
    script = f'p=$(cat); s=$({jq} -r .session_id <<<"$p"); t=$({jq} -r .tool_name <<<"$p"); echo "$t"'
    payload = refusal("", started(sandbox, "claude")).stdin
    hook = Process(
        "For comparison: bash with two calls of jq",
        [shutil.which("bash"), "-c", script],
        sandbox.env,
        payload,
    )
    compare(hook, empty_shell("sh", sandbox.env), says=b"Bash", rounds=50)


def test_python_with_orjson(compare, sandbox):
    script = "import orjson, sys; print(orjson.loads(sys.stdin.buffer.read())['tool_name'])"
    folder = str(Path(orjson.__file__).parents[1])
    argv = [sys.executable, "-I", "-S", "-c", f"import sys; sys.path.append({folder!r}); {script}"]
    payload = refusal("", started(sandbox, "claude")).stdin
    hook = Process("For comparison: Python with a plain `import orjson`", argv, sandbox.env, payload)
    compare(hook, empty_shell("sh", sandbox.env), says=b"Bash", rounds=50)
