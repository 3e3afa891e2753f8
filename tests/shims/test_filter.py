"""Which calls the shim passes by their command, by a check's notes, and under an edited policy."""

import json
import os

import pytest

from gatekit import evaluate
from gatekit._codecs import codec_for
from tests.powershell.test_hooks import IN_BASH
from tests.shims.test_shim import HANDED_OVER, shell, spy_on_interpreter  # noqa: F401
from tests.support.agent import AGENTS, ALL_HOSTS, encode
from tests.support.policies import NO_FORCE_PUSH

CHECKED = '[check.tests]\nrun = "pytest -q"\n[gate.g]\nblock = { git = "commit" }\nchecks = ["tests"]\n'
NO_DEPLOY = NO_FORCE_PUSH + '[gate.no-deploy]\nblock = { command = "deploy" }\n'


@pytest.fixture
def on_shell(gated, sandbox, shell):  # noqa: F811
    def install(policy):
        agent = gated(policy)
        agent.shell_command = shell
        return agent

    return install


def is_passed(reply):
    return HANDED_OVER not in reply.notice


def save_policy(sandbox, text):
    """As if a while ago, since no shim trusts a policy that has only just been saved."""
    file = sandbox.write("gatekit.toml", text)
    os.utime(file, (file.stat().st_mtime - 60,) * 2)


@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_a_description_or_a_files_content_starts_no_python(gated, sandbox):
    agent = gated(NO_FORCE_PUSH)
    spy_on_interpreter(sandbox)
    call = agent.shell_call("git log")
    call["tool_input"]["description"] = 'See what to "push"'
    assert is_passed(agent.before(call))
    assert is_passed(agent.before(agent.write_call("notes.md", "Edit gatekit.toml: like so\n")))
    assert not is_passed(agent.before(agent.write_call("gatekit.toml", "")))


@pytest.mark.parametrize("host_name", ["claude"])
def test_nothing_in_the_input_can_hide_its_command(on_shell, sandbox):
    agent = on_shell(NO_FORCE_PUSH)
    spy_on_interpreter(sandbox)
    texts = ("\\", "\\\\", '"', '\\"', '","description":"', '":', '"},"tool_response":{"', "")
    others = [{"description": text} for text in texts] + [{'x"description': "description", "prose": 1}]
    others += [{"description": each} for each in (1, None, [], ["a"], {"description": "a"})]
    others += [{"tool_response": ""}, {"a": {}, "tool_response": {}}]
    for other in others:
        for arguments in (other | {"command": "git push -f"}, {"command": "git push -f"} | other):
            payload = agent.payload(agent.pre_capture, **agent.call("Bash", arguments))
            for data in (encode(payload), json.dumps(payload).encode() + b"\n"):
                assert not is_passed(agent.send("PreToolUse", "Bash", data)), data


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_result_ahead_of_the_command_hides_no_reset(gated):
    gate = (
        '[gate.g]\nblock = { command = "deploy" }\nuntil = { command = "plan" }\nreset = { command = "undo" }'
    )
    agent = gated(gate)
    agent.shell_ended(agent.shell_call("plan"), 0)
    assert agent.attempt("deploy").silent
    agent.shell_ended(agent.call("Bash", {"a": {}, "tool_response": "", "command": "undo"}), 0)
    assert agent.attempt("deploy").refused
    agent.shell_ended(agent.shell_call("plan"), 0)
    assert agent.attempt("deploy").silent
    agent.fire({"tool_response": {}} | agent.payload(agent.shell_captures[0], **agent.shell_call("undo")))
    assert agent.attempt("deploy").refused


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_payload_of_any_size_or_ending_reaches_the_evaluator_whole(on_shell, sandbox):
    agent = on_shell(NO_FORCE_PUSH)
    spy_on_interpreter(sandbox)
    for padding in ("", "é" * 10_000, "a" * 150_000):
        payload = agent.payload(agent.pre_capture, **agent.shell_call(f"git push -f #{padding}"))
        for data in (encode(payload), encode(payload) + b"\n", json.dumps(payload, indent=1).encode()):
            assert not is_passed(agent.send("PreToolUse", "Bash", data))
            assert (sandbox.home / "payload").read_bytes() == data


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_shell_call_or_a_read_starts_no_other_process(on_shell, sandbox):
    agent = on_shell(NO_FORCE_PUSH + '[gate.g]\nblock = { path = ".env" }')
    spy_on_interpreter(sandbox)
    sandbox.program("dd", "exit 1")
    assert agent.attempt("ls").silent
    assert agent.read("README.md").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_only_a_run_that_can_count_for_a_check_starts_python(on_shell, sandbox, monkeypatch):
    agent = on_shell(CHECKED)
    spy_on_interpreter(sandbox)
    idle = ("pytest", "pytest -q tests/a.py", "pytest -qq", "pytest -q | tail", "pytest -q 2>&1 | tail -5")
    counting = ("pytest -q", "cd . && pytest -q && true", "pytest -q 2>&1", "pytest -q || exit 1")
    counting += ("set -o pipefail; pytest -q | tail", "echo pytest -q a; pytest  -q", "pytest -q\nls")
    assert [line for line in idle + counting if is_passed(agent.attempt(line))] == [*idle]
    monkeypatch.setenv("HOME", str(sandbox.home))
    for line in (*idle, counting[0]):
        payload = agent.payload(agent.pre_capture, **agent.shell_call(line))
        evaluate(encode(payload), host="claude", cwd=sandbox.project)
        (state,) = sandbox.state.glob(f"sessions/*/*{agent.session}.json")
        assert bool(json.loads(state.read_bytes())["running"]) == (line not in idle), line


@pytest.mark.parametrize("host_name", ["claude", "codex"])
def test_the_hook_after_a_call_starts_python_only_if_a_note_awaits_it(gated, sandbox):
    sandbox.python_project()
    agent = gated(CHECKED)
    waiting = AGENTS[agent.host](sandbox)
    assert agent.shell("pytest -q").silent
    assert waiting.before(call := waiting.shell_call("pytest -q")).silent
    spy_on_interpreter(sandbox)
    assert is_passed(agent.shell_ended(agent.shell_call("pytest -q | tail"), 0))
    assert is_passed(agent.shell_ended(agent.shell_call("git commit"), 0))
    assert is_passed(waiting.shell_ended(waiting.shell_call("ls"), 0))
    assert not is_passed(waiting.shell_ended(call, 0))


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_path_gate_that_is_open_for_good_starts_no_python(gated, sandbox):
    agent = gated('[gate.g]\nblock = { tool = "edit", path = "lib" }\nuntil = { mcp = "demo/*" }')
    assert agent.write("lib/a.py").refused
    agent.mcp("demo", "intent_classify")
    spy_on_interpreter(sandbox)
    assert agent.write("lib/a.py").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_an_edited_policy_is_filtered_by_its_own_words(on_shell, sandbox):
    agent = on_shell(NO_FORCE_PUSH)
    save_policy(sandbox, NO_DEPLOY)
    assert agent.attempt("deploy").refused
    spy_on_interpreter(sandbox)
    assert agent.attempt("ls").silent
    assert not is_passed(agent.attempt("deploy"))
    sandbox.write("gatekit.toml", NO_DEPLOY.replace('"deploy"', '"ls"'))
    assert not is_passed(agent.attempt("ls"))


@pytest.mark.parametrize("host_name", ["claude", "gemini"])
def test_an_edited_policy_passes_other_tools_unless_one_has_gained_a_route(gated, sandbox):
    first = '[gate.first]\nblock = { tool = "*" }\nuntil = { mcp = "demo/*" }\n'
    agent = gated(first)
    agent.mcp("demo", "intent_classify")
    save_policy(sandbox, first + '[gate.g]\nblock = { tool = "web" }')
    agent.attempt("ls")
    web = agent.call(codec_for(agent.host).tools["web"][0], {})
    assert agent.before(web).refused
    save_policy(sandbox, first + 'reason = "Classify first."')
    agent.attempt("ls")
    spy_on_interpreter(sandbox)
    assert agent.before(web).silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_powershell_in_a_bash_line_is_handed_over(on_shell):
    agent = on_shell('protect = false\n[gate.g]\nblock = { command = "rm" }')
    assert [line for line in IN_BASH if not agent.attempt(line).refused] == []


@pytest.mark.parametrize("host_name", ["claude"])
def test_each_session_is_told_of_hooks_that_an_edited_policy_lacks(gated, sandbox):
    agent = gated(NO_FORCE_PUSH)
    save_policy(sandbox, NO_FORCE_PUSH + '[gate.g]\nblock = { path = ".env" }')
    for session in (agent, AGENTS["claude"](sandbox)):
        assert "gatekit update" in session.attempt("ls").notice
        assert session.attempt("cat .env").refused


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_kept_filter_that_is_damaged_runs_nothing_and_opens_nothing(on_shell, sandbox):
    agent = on_shell(NO_FORCE_PUSH)
    save_policy(sandbox, NO_DEPLOY)
    assert agent.attempt("ls").silent
    (file,) = sandbox.state.rglob("claude.filter-1")
    whole = file.read_text()
    for text in (whole.replace("*deploy*", "$(touch${IFS}ran)"), whole[: whole.index("*deploy*")], ""):
        file.write_text(text)
        assert agent.attempt("deploy").refused
    assert not (sandbox.project / "ran").exists()
