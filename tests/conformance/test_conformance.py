"""What one policy does in every host, judged by what the tools did or did not do.

Each test runs on payloads for all hosts, and in the real host where there is one to run. Where a host
cannot comply, the test asserts what it does instead, and that the install said so.
"""

import pytest

from gatekit_installer._hosts.drivers import DRIVERS
from tests.conformance.simulated import skills_folder
from tests.hosts.host import Host
from tests.hosts.steps import EndTurn, Mcp, Read, Shell, Subagent, Write
from tests.support.policies import CLASSIFY_FIRST, REFER_BEFORE_STOP, TESTS_BEFORE_COMMIT

CLASSIFY = Mcp("demo", "intent_classify")


@pytest.fixture
def install(sandbox, host):
    """As a user would: with verification, which runs the host and the server. Returns the warnings."""
    sandbox.python_project()
    return lambda policy: sandbox.install(policy, host.name, verify=True).stderr


def made(sandbox):
    return sorted(file.stem for file in sandbox.project.glob("*.made"))


def touch(name):
    return Shell(f"touch {name}.made")


def test_classify_first(sandbox, host, install):
    assert " " in str(sandbox.project)
    if host.name == "vscode":
        said = install(CLASSIFY_FIRST.replace('intent_classify" }', 'intent_classify", result = "OK" }'))
        assert "an MCP tool's own error counts as a success" in said
    else:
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
    )
    assert made(sandbox) == ["open"], first.output
    for refusal in (*first.results[:3], first.results[5]):
        assert host.wire_name("demo", "intent_classify") in refusal
    assert "lookup OK" in first.results[3]
    assert "gatekit" not in first.results[7]

    host.resume(touch("resumed"))
    host.compact()
    host.resume(touch("compacted"))
    fresh = host.play(touch("new-session"))
    assert made(sandbox) == ["compacted", "open", "resumed"]
    assert "classify-first" in fresh.results[0]


def test_a_subagent_shares_its_parents_gates(sandbox, host, install):
    said = install(CLASSIFY_FIRST.replace('{ tool = "*" }', '{ command = "touch" }'))
    host.play(Subagent(touch("shut")), CLASSIFY, Subagent(touch("opened-by-parent")))
    host.play(Subagent(CLASSIFY, touch("opened-by-itself")), touch("opened-by-subagent"))
    if host.name == "cursor":
        assert "a subagent starts with every gate shut" in said
        assert made(sandbox) == ["opened-by-itself"]
    else:
        assert made(sandbox) == ["opened-by-itself", "opened-by-parent", "opened-by-subagent"]


@pytest.mark.parametrize("has_own_file", [True, False])
@pytest.mark.stays_cold
def test_instructions_and_skills_reach_the_model_beside_the_users_own(sandbox, host, install, has_own_file):
    sandbox.write(
        "docs/ours.md", "OUR-START call {mcp:demo/lookup}.\n" + "Some more words.\n" * 400 + "OUR-END"
    )
    for folder, name in (("skills", "our-skill"), (skills_folder(host.name), "their-skill")):
        sandbox.write(f"{folder}/{name}/SKILL.md", f"---\nname: {name}\ndescription: A skill\n---\nText.\n")
    theirs = ["their-skill"]
    if has_own_file:
        own = {"gemini": "GEMINI.md", "kimi": ".kimi-code/AGENTS.md"}.get(host.name, "AGENTS.md")
        if host.name == "claude" and isinstance(host, Host) and host.is_older:
            own = "CLAUDE.md"  # It never reads AGENTS.md.
        sandbox.write(own, "THEIR-FILE\n")
        theirs.append("THEIR-FILE")
    install(f'instructions = "docs/ours.md"\nskills = ["skills/*"]\n{CLASSIFY_FIRST}')
    context = host.play().context
    name = "demo-lookup" if host.name == "vscode" else host.wire_name("demo", "lookup")  # Copilot's file.
    ours = [f"OUR-START call {name}.", "OUR-END", "our-skill", "classify-first"]
    assert [text for text in ours + theirs if text not in context] == []


def test_a_clean_uninstall(sandbox, host, install):
    sandbox.write("rules.md", "OUR-RULES")
    sandbox.write("gatekit.toml", policy := f'instructions = "rules.md"\n{CLASSIFY_FIRST}')
    sandbox.commit_all()
    install(policy)
    assert "classify-first" in host.play(touch("installed")).results[0]
    sandbox.gatekit("uninstall")
    assert sandbox.git("status", "--porcelain") == ""
    sandbox.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"  # The trust went too.
    assert "OUR-RULES" not in host.play(touch("uninstalled")).context
    assert made(sandbox) == ["uninstalled"]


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
        Read("src/app.py"),  # Qwen Code wants that before a `sed -i`.
        Shell("sed -i s/1/2/ src/app.py"),
        commit("edited"),
    )
    assert sandbox.git("log", "--format=%s").split() == ["green", "Save"], transcript.results
    assert "answer = 2" in sandbox.read("src/app.py")
    assert "run `pytest`" in transcript.results[0]
    # Kimi Code hears it with the next refusal.
    assert "hides its exit status" in transcript.results[4 if host.name == "kimi" else 3]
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
    said, most = install(REFER_BEFORE_STOP), 3
    if host.name == "kimi":
        assert "refused only once in a turn" in said
        most = 1
    # A tool call between stops resets the hosts' own loop guards.
    steps = [step for number in range(5) for step in (EndTurn(), touch(number))]
    assert len(host.play(*steps).followups) == most
    assert made(sandbox) == ["0", "1", "2"][:most]
    assert len(host.resume().followups) == most


def test_context_and_warnings_reach_the_model(sandbox, host, install):
    said = install("""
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
    if host.name in ("qwen", "kimi", "vscode"):
        assert "no session-end event" in said
        assert made(sandbox) == ["warned"]
    else:
        assert made(sandbox) == ["ended", "warned"]
    assert "BOOTSTRAPPED" in transcript.context
    if host.name == "cursor":
        assert "waits for a later hook" in said
    assert "PROMPTED" in (transcript.results[0] if host.name == "cursor" else transcript.context)
    if host.name == "kimi":
        assert "only with the next refusal" in said
    assert "MIND-THE-FILES" in transcript.results[1 if host.name == "kimi" else 0]
    assert "careful" in sandbox.read("gatekit.toml")
    assert ["REMINDED" in followup for followup in transcript.followups] == [True]


@pytest.mark.stays_cold
def test_a_host_that_was_never_run_is_labelled(host, install):
    is_labelled = f"not verified against the real {'editor' if host.name == 'vscode' else 'host'}" in install(
        CLASSIFY_FIRST
    )
    assert is_labelled == (host.name not in DRIVERS)
