"""A release installed the gates and ran sessions, and was then upgraded in place to this checkout.

`gatekit` is not on the PATH unless a test puts it there, so a hook's fallback cannot hide a broken shim.
"""

import json
import os
import shutil

import pytest

from tests.installer.machine import PERMIT
from tests.released import archive
from tests.released.story import INSTALLS, call_of, guests_hook
from tests.support.agent import ALL_HOSTS

NODE = shutil.which("node")
each_install = pytest.mark.parametrize(("host", "scope"), INSTALLS)
SHIM, SETTINGS, LOCAL_SETTINGS = (
    ".gatekit/gatekit/claude.sh",
    ".claude/settings.json",
    ".claude/settings.local.json",
)


@pytest.fixture(params=archive.RELEASES)
def thaw(request, sandbox):
    """Returns the sandbox with an archive's files, which are its `released`, and a snapshot from `before`."""

    def unpack(*name):
        archive.move_in(sandbox, archive.load(sandbox, request.param, "before"))
        sandbox.before = sandbox.snapshot()
        sandbox.released = archive.load(sandbox, request.param, "-".join(name))
        archive.put(sandbox, sandbox.released)
        return sandbox

    return unpack


def refuses(agent, command, gate):
    reply = agent.attempt(command)
    return reply.refused and f'gate "{gate}" refuses' in reply.reason


def hooks_of(box, host):
    agent = box.agent(host)
    files = [file for file in agent.config_files() if file.exists()]
    return sorted(repr((file, hook)) for file in files for hook in agent.hooks(file))


def assert_gates_hold(box, host):
    agent = box.agent(host)
    assert agent.attempt("ls").silent
    assert refuses(agent, "deploy", "lookup-first")
    agent.mcp("demo", "lookup")
    assert agent.attempt("deploy").silent


def assert_earnings_are_kept(box, host):
    agent = box.agent(host, session="earned")
    # Earned by an MCP call, earned under `watch`, lifted, and unchanged since the session's start.
    assert agent.attempt("deploy; git commit; publish; git push --force").silent
    assert refuses(agent, "serve", "check-migrations")  # It starts open, and was reset.


def assert_running_calls_are_settled(box, host):
    agent = box.agent(host, session="running")
    spoiled = agent.shell_ended(call_of(agent, "check"), 0)
    box.write("src/app.py", "answer = 2\n")
    agent.shell_ended(call_of(agent, "pytest"), 0)
    refusal = agent.attempt("serve")
    assert refusal.refused
    assert "reset while it ran" in spoiled.context + refusal.reason  # Some hosts hold it for a refusal.
    assert refuses(agent, "git commit", "tests-first")  # pytest earned for the files that it began on.
    box.write("src/app.py", "answer = 1\n")
    assert not agent.attempt("git commit").decision


def assert_updates(box, scope, *flags):
    [report] = box.json("update", "--scope", scope, *flags, *PERMIT)
    assert [step for step in report["plan"]["steps"] if step["problem"]] == []
    [status] = box.json("status")
    assert status["drift"] == status["stale"] == status["problems"] == []
    assert status["trusted"] is not False


@each_install
def test_the_released_hooks_gate_and_sessions_go_on(thaw, host, scope):
    box = thaw(host, scope)
    assert_gates_hold(box, host)
    assert_earnings_are_kept(box, host)
    assert_running_calls_are_settled(box, host)


@each_install
def test_a_broken_policy_falls_back_on_the_last_good_one(thaw, host, scope):
    box = thaw(host, scope)
    box.write(box.home / ".config/gatekit/gatekit.toml" if scope == "user" else "gatekit.toml", "[gate")
    assert refuses(box.agent(host), "deploy", "lookup-first")
    assert not box.agent(host, session="earned").attempt("deploy").decision


@each_install
def test_log_and_status_show_the_past_and_uninstall_gives_all_back(thaw, host, scope):
    box = thaw(host, scope)
    assert [(each["what"], each["gate"]) for each in box.json("log", "--session", "earned")] == [
        ("refused", "lookup-first"),
        ("earned", "lookup-first"),
        ("earned", "tests-first"),
        ("reset", "check-migrations"),
        ("lifted", "no-force-push"),
    ]
    [status] = box.json("status")
    assert (status["host"], status["scope"], status["revision"]) == (host, scope, 1)
    assert status["last_fired"]
    assert "install --trust" not in box.gatekit("status").stdout  # That would be refused.
    assert {each["session_id"]: each["gates"] for each in status["sessions"]}["earned"] == {
        "lookup-first": "open",
        "tests-first": "open",
        "check-migrations": "shut",
        "build-docs": "open",
        "no-force-push": "lifted",
    }
    box.gatekit("uninstall", "--scope", scope)
    assert box.snapshot() == box.before


@each_install
def test_update_keeps_the_sessions_and_leaves_nothing_over(thaw, host, scope):
    box = thaw(host, scope)
    assert_updates(box, scope)
    assert len(box.manifests()) == 1
    assert_gates_hold(box, host)
    assert_earnings_are_kept(box, host)
    assert_running_calls_are_settled(box, host)
    updated = hooks_of(box, host)
    box.gatekit("uninstall", "--scope", scope)
    assert box.snapshot() == box.before
    box.gatekit("install", host, "--scope", scope, "--allow-tracked", *PERMIT)
    assert updated == hooks_of(box, host)


@pytest.mark.parametrize("host", ALL_HOSTS)
def test_a_colleagues_clone_is_gated_and_can_uninstall_or_update(thaw, new_machine, host):
    author = thaw(host, "project")
    author.commit_all()

    def clone():
        colleague = new_machine()
        colleague.git("clone", "--quiet", author.project, ".")
        return colleague

    def assert_uninstalls(colleague):
        colleague.gatekit("uninstall")
        colleague.git("add", "--all", "--force")
        assert colleague.git("diff", "--cached", "HEAD~", "--", ":!docs") == ""

    colleague = clone()
    colleague.put_gatekit_on_path()
    if host != "kimi":  # Its hooks are in each person's own config.
        assert refuses(colleague.agent(host), "deploy", "lookup-first")
    assert_uninstalls(colleague)

    colleague = clone()
    assert_updates(colleague, "project", host, "--allow-tracked")
    assert_gates_hold(colleague, host)
    assert_uninstalls(colleague)


@pytest.mark.parametrize(
    "still_released",
    [
        pytest.param([SETTINGS, LOCAL_SETTINGS], id="released hooks, new shim"),
        pytest.param([SHIM], id="new hooks, released shim"),
        pytest.param([LOCAL_SETTINGS], id="a pulled update"),
        pytest.param([SETTINGS, SHIM], id="an older branch"),
    ],
)
def test_claude_code_is_gated_by_a_mix_of_released_and_new_files(thaw, still_released):
    box = thaw("claude", "project")
    assert_updates(box, "project")
    for name in still_released:
        box.write(name, box.released[f"{box.project.name}/{name}"][1])
    assert_gates_hold(box, "claude")
    assert_earnings_are_kept(box, "claude")


@pytest.mark.skipif(not (NODE or os.environ.get("CI")), reason="node is not installed")
def test_the_payloads_of_opencodes_released_plugin_are_understood(thaw):
    def step(when, tool, output):
        return f"tool.execute.{when}", {"tool": tool, "sessionID": "new", "callID": "1", "args": {}}, output

    box = thaw("opencode", "project")
    box.write("package.json", '{"type": "module"}')
    deploy = step("before", "bash", {"args": {"command": "deploy"}})
    steps = [deploy, step("after", "demo_lookup", {"content": []}), deploy]
    script = {
        "source": (box.project / ".opencode/plugins/gatekit.js").as_uri(),
        "parents": {},
        "steps": steps,
    }
    done = box.run(NODE, archive.HERE.parent / "shims/run_plugin.mjs", stdin=json.dumps(script).encode())
    shut, _, opened = json.loads(done.stdout)
    assert "lookup-first" in shut["error"]
    assert not opened["error"]


def test_held_context_is_still_delivered(thaw):
    agent = thaw("kimi", "project").agent("kimi", session="held")
    assert 'does not count for gate "tests-first"' in agent.prompt().context


def test_a_subagent_still_shares_its_parents_session(thaw):
    assert thaw("copilot", "project").agent("copilot", session="child").attempt("deploy").silent


def test_a_guest_gets_the_same_verdict_from_the_second_copy_of_a_hook(thaw):
    assert "lookup-first" in guests_hook(thaw("claude", "project"), copy=1)


def test_update_gives_devin_back_the_hooks_that_the_release_made_it_drop(thaw):
    box = thaw("claude", "project")
    devin, settings = box.agent("devin"), box.project / SETTINGS
    assert devin.hooks(settings) == []
    assert_updates(box, "project")
    assert ("PreToolUse", None, "true their-own") in devin.hooks(settings)


def test_an_install_that_crashed_is_rolled_back(thaw):
    box = thaw("crashed")
    assert box.snapshot() != box.before
    box.gatekit("status")
    assert box.snapshot() == box.before


def test_uninstall_says_to_restart_a_host_that_has_the_released_hooks(thaw):
    assert "Restart Codex if it is running" in thaw("codex", "project").gatekit("uninstall").stderr
