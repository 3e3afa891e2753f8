"""Gates in the real hosts, judged by what their tools did or did not do."""

import pytest

from tests.hosts.drivers import EndTurn, Mcp, Read, Shell, Subagent, Write
from tests.support.policies import CLASSIFY_FIRST, REFER_BEFORE_STOP, TESTS_BEFORE_COMMIT

CLASSIFY = Mcp("demo", "intent_classify")


@pytest.fixture
def install(sandbox, host):
    """As a user would: with verification, which runs the host and the server."""
    sandbox.python_project()

    def run(policy):
        sandbox.write("gatekit.toml", policy)
        sandbox.gatekit("install", host.name, "--yes", "--trust")

    return run


def made(sandbox):
    return sorted(file.stem for file in sandbox.project.glob("*.made"))


def touch(name):
    return Shell(f"touch {name}.made")


def test_classify_first(sandbox, host, install):
    assert " " in str(sandbox.project)
    install(CLASSIFY_FIRST)
    first = host.play(
        touch("shut"),
        Write("written.made", "x"),
        Read("README.md"),
        Mcp("demo", "lookup"),
        Mcp("demo", "intent_classify", {"fail": True}),
        touch("after-failure"),
        CLASSIFY,
        touch("open"),
        Subagent(touch("subagent")),
    )
    assert made(sandbox) == ["open", "subagent"], first.output
    for refusal in (*first.results[:3], first.results[5]):
        assert host.wire_name("demo", "intent_classify") in refusal
    assert "lookup OK" in first.results[3]
    assert "gatekit" not in first.results[7]

    host.resume(touch("resumed"))
    host.compact()
    host.resume(touch("compacted"))
    fresh = host.play(touch("new-session"))
    assert made(sandbox) == ["compacted", "open", "resumed", "subagent"]
    assert "classify-first" in fresh.results[0]

    sandbox.gatekit("uninstall")
    sandbox.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"  # The trust went too.
    host.play(touch("uninstalled"))
    assert "uninstalled" in made(sandbox)


def test_tests_before_commit(sandbox, host, install):
    install(TESTS_BEFORE_COMMIT)

    def commit(message):
        return Shell(f"git commit --allow-empty -am {message}")

    transcript = host.play(
        commit("untested"),
        Shell("touch red; pytest"),
        commit("red"),
        Shell("pytest | tail"),
        commit("piped"),
        Shell("pytest && git diff"),
        commit("reinterpreted"),
        Shell("rm red"),
        Shell("pytest"),
        commit("green"),
        Shell("sed -i s/1/2/ src/app.py"),
        commit("edited"),
    )
    assert sandbox.git("log", "--format=%s").split() == ["green", "Save"], transcript.results
    assert "answer = 2" in sandbox.read("src/app.py")
    assert "run `pytest`" in transcript.results[0]
    assert "hides its exit status" in transcript.results[3]
    assert "changed since" in transcript.results[-1]


def test_a_long_output_does_not_hide_the_exit_status(sandbox, host, install):
    install(TESTS_BEFORE_COMMIT)
    sandbox.program(
        "pytest", 'awk \'BEGIN { for (n = 0; n < 60000; n++) print "line of output", n }\'; exit "$1"'
    )
    host.play(
        Shell("pytest 1"),
        Shell("git commit --allow-empty -m red"),
        Shell("pytest 0"),
        Shell("git commit --allow-empty -m green"),
    )
    assert sandbox.git("log", "--format=%s").split() == ["green", "Save"]


def test_a_stop_gate_makes_the_model_go_on(sandbox, host, install):
    install(REFER_BEFORE_STOP)
    transcript = host.play(EndTurn(), Mcp("demo", "lookup"), touch("continued"))
    assert made(sandbox) == ["continued"]
    (followup,) = transcript.followups
    assert host.wire_name("demo", "lookup") in followup


def test_a_stop_gate_gives_way_after_three_refusals_in_each_turn(sandbox, host, install):
    install(REFER_BEFORE_STOP)
    # A tool call between stops resets the hosts' own loop guards.
    steps = [step for number in range(5) for step in (EndTurn(), touch(number))]
    assert len(host.play(*steps).followups) == 3
    assert made(sandbox) == ["0", "1", "2"]
    assert len(host.resume().followups) == 3


def test_context_and_warnings_reach_the_model(sandbox, host, install):
    install("""
        [gate.careful]
        block = { command = "touch" }
        action = "warn"
        reason = "MIND-THE-FILES"
        [[on]]
        event = "session-start"
        run = "echo BOOTSTRAPPED"
        [[on]]
        event = "prompt"
        run = "echo PROMPTED"
        [[on]]
        event = "stop"
        run = "echo REMINDED"
        [[on]]
        event = "session-end"
        run = "touch ended.made"
    """)
    transcript = host.play(touch("warned"), Write("gatekit.toml", "protect = false"))
    assert made(sandbox) == ["ended", "warned"]
    assert "BOOTSTRAPPED" in transcript.context
    assert "PROMPTED" in transcript.context
    assert "MIND-THE-FILES" in transcript.results[0]
    assert "careful" in sandbox.read("gatekit.toml")
    assert ["REMINDED" in followup for followup in transcript.followups] == [True]
