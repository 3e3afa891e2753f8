"""What a shut gate does: deny, ask or warn; `when`; `max_blocks`; stops."""

import json

import pytest

from tests.support.policies import REFER_BEFORE_STOP

ON_PUSH = '[gate.g]\nblock = { command = "git push" }\n'


def test_ask_denies_where_the_host_cannot_ask_safely(gated, host_name):
    reply = gated(ON_PUSH + 'action = "ask"').attempt("git push")
    assert reply.decision == ("ask" if host_name == "claude" else "deny")
    assert "approval" in reply.reason


def test_deny_beats_ask(gated):
    assert (
        gated(ON_PUSH + 'action = "ask"\n[gate.h]\nblock = { command = "git" }').attempt("git push").refused
    )


def test_warn_lets_the_call_run_and_tells_the_model_once(gated, sandbox):
    agent = gated(
        '[gate.g]\nblock = { tool = "edit" }\nuntil = { mcp = "a/b" }\naction = "warn"\nreason = "Careful."'
    )
    reply = agent.write("a.txt")
    assert not reply.decision
    assert reply.context.count("Careful.") == 1
    agent.mcp("a", "b")
    assert agent.write("a.txt").silent


def test_when_decides_in_the_commands_folder_and_only_for_a_refusal(gated, sandbox):
    agent = gated(ON_PUSH + "when = 'cat > ~/event.json; test -e marked'")
    sandbox.write("sub/marked", "")
    assert agent.attempt("echo git push").silent
    assert not (sandbox.home / "event.json").exists()
    assert agent.attempt("git push").silent
    assert agent.attempt("git push; git -C sub push").refused
    event = json.loads((sandbox.home / "event.json").read_text())
    assert (event["version"], event["event"], event["host"]) == (1, "pre-tool", agent.host)
    assert (event["session_id"], event["root"]) == (agent.session, str(sandbox.project))
    assert (event["tool"]["kind"], event["command"]) == ("shell", "git push; git -C sub push")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("when = 'echo oh no >&2; exit 3'", "exited with 3 (it said: oh no)"),
        ("when = 'no-such-program'", "exited with 127"),
        ("when = 'sleep 60'\ntimeout = 0.2", "did not end within 0.2 seconds"),
    ],
)
@pytest.mark.parametrize("host_name", ["claude"])
@pytest.mark.parametrize("on_error", ["deny", "allow"])
def test_any_other_end_of_when_follows_on_error(gated, keys, cause, on_error):
    reply = gated(f'on_error = "{on_error}"\n{ON_PUSH}{keys}').attempt("git push")
    assert reply.refused == (on_error == "deny")
    assert cause in reply.notice


def test_max_blocks_gives_way_for_the_rest_of_the_turn_and_logs_it(gated, sandbox):
    agent = gated(ON_PUSH + "max_blocks = 2")
    replies = [agent.attempt("git push") for _ in range(4)]
    assert [reply.refused for reply in replies] == [True, True, False, False]
    assert "gave way" in replies[2].notice
    log = [json.loads(line)["what"] for line in (sandbox.state / "log.jsonl").read_text().splitlines()]
    assert log == ["refused", "refused", "gave way", "gave way"]
    agent.prompt()
    assert agent.attempt("git push").refused


def test_a_stop_gate_holds_until_the_tool_returns_and_again_in_the_next_turn(gated):
    agent = gated(REFER_BEFORE_STOP)
    assert agent.wire_name("demo", "lookup") in agent.stop().reason
    agent.mcp("demo", "lookup")
    assert agent.stop().silent
    agent.prompt()
    assert agent.stop().refused


def test_a_stop_gate_gives_way_after_three_even_if_its_refusal_is_echoed_as_a_prompt(gated):
    agent = gated(REFER_BEFORE_STOP)
    for _ in range(3):
        reply = agent.stop()
        assert reply.refused
        agent.prompt(reply.reason)
    assert "gave way" in agent.stop().notice
    agent.prompt("A real prompt.")
    assert agent.stop().refused


@pytest.mark.parametrize(
    ("host_name", "capture"),
    [("claude", "UserPromptSubmit-task-notification"), ("codex", "UserPromptSubmit-subagent")],
)
def test_a_hosts_own_notice_is_not_a_prompt(gated, capture):
    agent = gated(REFER_BEFORE_STOP)
    agent.mcp("demo", "lookup")
    assert agent.fire(agent.payload(capture)).hooks_run == 1
    assert agent.stop().silent
