"""What only one host does."""

import json
import threading

import pytest

from tests.support.agent import AGENTS, PAYLOADS
from tests.support.policies import CLASSIFY_FIRST, REFER_BEFORE_STOP, TESTS_BEFORE_COMMIT


def only_in(*names):
    return pytest.mark.parametrize("host_name", names)


def late(report):
    """Kimi Code starts the hook after a call, and goes on without it."""
    thread = threading.Timer(0.4, report)
    thread.start()
    return thread


@only_in("kimi")
def test_a_call_waits_for_the_report_that_opens_its_gate(gated):
    agent = gated(CLASSIFY_FIRST)
    agent.before(call := agent.mcp_call("demo", "intent_classify", {}))
    thread = late(lambda: agent.mcp_ended(call, succeeds=True))
    assert agent.attempt("ls").silent
    thread.join()


@only_in("kimi")
@pytest.mark.parametrize("block", ['{ command = "git commit" }', '{ tool = "edit" }', '{ event = "stop" }'])
def test_a_call_or_stop_waits_for_the_report_that_shuts_its_gate(gated, block):
    agent = gated(f'[gate.g]\nblock = {block}\nuntil = {{ command = "ls" }}')
    agent.shell("ls")
    agent.before(call := agent.shell_call("ls"))
    thread = late(lambda: agent.shell_ended(call, 1))
    uses = {
        "command": lambda: agent.attempt("git commit"),
        "tool": lambda: agent.write("a"),
        "event": agent.stop,
    }
    assert uses[block.split()[1]]().refused
    thread.join()


@only_in("kimi")
def test_a_report_that_never_comes_opens_nothing_and_is_forgotten(gated, sandbox):
    agent = gated(CLASSIFY_FIRST)
    agent.before(agent.mcp_call("demo", "intent_classify", {}))
    assert "classify-first" in agent.attempt("ls").reason
    agent.prompt()
    (file,) = sandbox.state.glob("sessions/*/*.json")
    assert json.loads(file.read_bytes())["running"] == {}


@only_in("kimi")
def test_subagents_stops_do_not_use_up_the_turns_one_refusal(gated):
    agent = gated(REFER_BEFORE_STOP)
    assert all(agent.stop().refused for _ in range(5))


@only_in("kimi")
def test_a_remark_that_waited_is_dropped_once_it_is_out_of_date(gated, sandbox):
    sandbox.python_project()
    agent = gated(TESTS_BEFORE_COMMIT)
    agent.shell("pytest | tail")
    agent.shell("pytest")
    assert agent.prompt().silent


@only_in("copilot")
def test_a_subagents_subagent_shares_the_gates_too(gated, sandbox):
    agent = gated(CLASSIFY_FIRST + '[gate.s]\nblock = { event = "stop" }')
    inner = agent.subagent().subagent()
    assert inner.shell("ls").refused
    inner.mcp("demo", "intent_classify")
    assert agent.shell("ls").silent
    assert inner.stop().silent
    sandbox.gatekit("uninstall")
    assert not (sandbox.state / "sessions").exists()


@only_in("copilot")
def test_a_patch_that_is_a_bare_string_names_its_files(gated):
    agent = gated('[gate.g]\nblock = { tool = "edit", path = "b.txt" }')
    assert agent.fire(agent.payload("PreToolUse-patch")).refused


@only_in("cursor")
def test_a_turn_that_the_person_cut_short_is_not_continued(gated):
    agent = gated(REFER_BEFORE_STOP)
    assert agent.fire(agent.payload("stop-aborted")).silent
    assert agent.stop().refused


@only_in("cursor", "devin")
def test_where_success_cannot_be_told_nothing_is_earned(gated, host_name):
    agent = gated('[gate.g]\nblock = { command = "deploy" }\nuntil = { command = "echo" }')
    capture = f"{'p' if host_name == 'cursor' else 'P'}ostToolUse-shell-no-code"
    assert "did not report its exit code" in agent.fire(agent.payload(capture)).context
    assert agent.attempt("deploy").refused


@only_in("cursor", "devin")
def test_servers_are_told_apart_though_the_tools_name_lacks_them(gated, host_name):
    agent = gated('[gate.g]\nblock = { mcp = "db/*" }')
    if host_name == "devin":
        agent.mcp_call = lambda server, tool, _: agent.call(
            "mcp_call_tool", {"server_name": server, "tool_name": tool}
        )
    assert agent.mcp("db", "lookup").refused
    assert agent.mcp("demo", "lookup").silent


@pytest.mark.parametrize(
    ("host", "names"),
    [
        ("copilot", ["preToolUse-shell-exit0", "postToolUse-mcp-ok", "preToolUse-in-subagent-shell-exit0"]),
        (
            "opencode",
            [
                "tool.execute.before-shell-exit0",
                "tool.execute.after-mcp-ok",
                "session.created-subagent",
                "tool.execute.before-shell-subagent",
            ],
        ),
    ],
)
def test_the_hook_command_takes_payloads_as_the_host_itself_writes_them(sandbox, host, names):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    first, *rest = (
        sandbox.gatekit("hook", "--host", host, stdin=(PAYLOADS / host / f"{name}.json").read_bytes()).stdout
        for name in names
    )
    assert AGENTS[host](sandbox).wire_name("demo", "intent_classify") in first
    assert not any(rest)


@only_in("qwen", "kimi", "copilot", "gemini")
def test_all_of_a_server_is_matched_though_the_host_shortens_its_name(gated):
    agent = gated(f'[gate.g]\nblock = {{ mcp = "{"s" * 64}/*" }}')
    assert agent.mcp("s" * 64, "lookup").refused
    assert agent.mcp("s" * 20, "lookup").silent


@only_in("kimi", "cursor", "devin", "copilot")
def test_where_no_notice_is_shown_the_model_is_told(gated, sandbox):
    agent = gated('[gate.g]\nblock = { command = "ls" }\nmax_blocks = 1' + TESTS_BEFORE_COMMIT)
    agent.shell("ls")
    replies = [agent.shell("ls"), agent.attempt("git commit")]
    assert "gave way" in "".join(reply.context + reply.reason for reply in replies)


@only_in("kimi", "cursor")
def test_the_report_of_a_refused_call_resets_nothing(gated, host_name):
    keys = 'until_all = [{ command = "ls" }, { command = "id" }]\nreset = { command = "deploy" }'
    agent = gated(f'[gate.g]\nblock = {{ command = "deploy" }}\n{keys}')
    agent.shell("ls")
    reason = agent.before(call := agent.shell_call("deploy")).reason
    if host_name == "kimi":
        agent.after(call, "PostToolUseFailure-shell-denied", error={"message": reason})
    else:
        agent.after(call, "postToolUseFailure-shell-error", failure_type="permission_denied")
    agent.shell("id")
    assert agent.attempt("deploy").silent
