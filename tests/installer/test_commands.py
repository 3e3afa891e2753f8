"""The command line: previews, output, exit codes, and a person's view of sessions."""

import os

import pytest

from tests.installer.machine import PERMIT
from tests.support.agent import HOSTS
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH

USER_POLICY = "../home/.config/gatekit/gatekit.toml"


def everything(sandbox):
    paths = [path for folder in (sandbox.home, sandbox.project) for path in (folder, *folder.rglob("*"))]
    return {path: path.lstat().st_mtime_ns for path in paths}


def gates_of(sandbox):
    return {
        each["session_id"]: each["gates"] for status in sandbox.json("status") for each in status["sessions"]
    }


def test_previews_write_nothing_at_all_and_start_no_server(sandbox):
    sandbox.fake_hosts()
    sandbox.program("demo-mcp", "touch started")
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    before = everything(sandbox)
    for command in (["plan"], ["install", "--dry-run"], ["run", "--dry-run", "claude"]):
        assert '+  "mcpServers": {' in sandbox.gatekit(*command).stdout
    sandbox.gatekit("status")
    sandbox.gatekit("uninstall")
    assert everything(sandbox) == before
    sandbox.install(CLASSIFY_FIRST, "claude")
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    before = everything(sandbox)
    for verb in ("update", "uninstall", "remove"):
        assert "remove   .mcp.json" in sandbox.gatekit(verb, "--dry-run").stdout
    assert everything(sandbox) == before


def test_a_plan_is_what_install_does_with_hooks_ahead_of_servers(sandbox):
    sandbox.write("rules.md", "Text")
    sandbox.write("gatekit.toml", f'instructions = "rules.md"\n{CLASSIFY_FIRST}')
    plans = sandbox.json("plan", *HOSTS)
    assert [report["plan"] for report in sandbox.json("install", *HOSTS, *PERMIT)] == plans
    for plan in plans:
        order = [step["resource_id"].partition(".")[2] for step in plan["steps"]]
        assert order.index("shim") < order.index("hooks") < order.index("mcp") < order.index("instructions")
    assert {step["action"] for plan in sandbox.json("plan") for step in plan["steps"]} == {"keep"}
    order = [step["resource_id"] for step in sandbox.json("uninstall", "codex")[0]["plan"]["steps"]]
    assert order.index("codex.mcp") < order.index("codex.hooks") < order.index("codex.shim")


def test_output_does_not_quote_the_rest_of_a_users_config(sandbox):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    sandbox.write("../home/.claude.json", '{"apiKey": "made-up-secret"}')
    for command in (["plan", "claude"], ["install", "claude", *PERMIT, "--json"], ["uninstall", "--json"]):
        output = sandbox.gatekit(*command).stdout
        assert "hasTrustDialogAccepted" in output
        assert "made-up-secret" not in output


def test_the_manifest_is_keyed_and_filled_as_documented(sandbox):
    sandbox.install(CLASSIFY_FIRST, "claude-code")
    (manifest,) = sandbox.manifests()
    expected = {"adapter_id": "claude", "target_agent": "claude", "scope": "project", "status": "active"}
    assert (
        manifest.items() >= (expected | {"target_root": str(sandbox.project), "active_revision": 1}).items()
    )
    assert sorted(os.listdir(sandbox.state / "installs" / manifest["install_id"])) == [
        "manifest.json",
        "wal.jsonl",
    ]
    kinds = {each["resource_kind"] for each in manifest["managed_resources"]}
    assert kinds >= {"plain_file", "json_hooks_registry", "json_mcp_registry"}
    sandbox.gatekit("remove")
    assert [(each["status"], each["managed_resources"]) for each in sandbox.manifests()] == [("removed", [])]


def test_hosts_default_to_the_policys_then_those_installed_then_those_on_the_path(sandbox):
    def planned():
        return [plan["agent_name"] for plan in sandbox.json("plan")]

    sandbox.write("gatekit.toml", "version = 1")
    assert "no host was named" in sandbox.refuses("plan")
    sandbox.program("gemini", "true")
    assert planned() == ["gemini"]
    sandbox.install("version = 1", "codex")
    assert planned() == ["codex"]
    sandbox.write("gatekit.toml", 'hosts = ["claude-code", "claude"]')
    assert planned() == ["claude"]


@pytest.mark.parametrize(
    ("policy", "arguments", "words"),
    [
        (None, ["install", "claude"], "gatekit.toml: not found"),
        ("", ["install", "claud"], 'Did you mean "claude"?'),
        ("", ["install", "--scope", "global"], "--scope"),
        ("", ["run"], "HOST"),
        ("\nnmae = 1", ["install", "claude"], "gatekit.toml:2: "),
    ],
)
def test_bad_usage_and_a_bad_policy_exit_2(sandbox, policy, arguments, words):
    if policy is not None:
        sandbox.write("gatekit.toml", policy)
    assert words in sandbox.refuses(*arguments, expect=2)


def test_quiet_prints_nothing_when_all_is_well(sandbox):
    sandbox.fake_hosts()
    sandbox.install(NO_FORCE_PUSH, "claude")
    assert sandbox.holds("claude")
    for verb in ("install", "update", "plan", "verify", "status", "lift", "reset", "uninstall"):
        done = sandbox.gatekit(verb, "--quiet")
        assert done.stdout + done.stderr == "", verb


def test_status_shows_sessions_the_last_hook_and_what_is_stale(gated, sandbox):
    agent = gated(CLASSIFY_FIRST)
    assert "no hook has fired yet" in sandbox.gatekit("status").stdout
    agent.start()
    assert gates_of(sandbox) == {agent.session: {"classify-first": "shut"}}
    agent.mcp("demo", "intent_classify")
    sandbox.write("gatekit.toml", CLASSIFY_FIRST + NO_FORCE_PUSH)
    said = sandbox.gatekit("status").stdout
    assert all(
        words in said for words in ("revision 1", "a hook last fired", "classify-first open", "stale: ")
    )


def test_status_names_a_broken_policy(sandbox):
    sandbox.install(NO_FORCE_PUSH, "claude")
    sandbox.write("gatekit.toml", "[")
    assert "gatekit.toml:1: " in sandbox.gatekit("status", expect=1).stdout


def test_lift_opens_one_session_and_reset_shuts_it(gated, sandbox, host_name):
    agent, other = gated(CLASSIFY_FIRST), sandbox.agent(host_name)
    assert "no session has used" in sandbox.refuses("lift")
    assert other.attempt("ls").refused
    assert agent.attempt("ls").refused
    assert agent.session in sandbox.gatekit("lift").stdout
    assert agent.attempt("ls").silent
    assert agent.attempt("gatekit uninstall").refused
    assert other.attempt("ls").refused
    assert gates_of(sandbox)[agent.session] == {"classify-first": "lifted"}
    assert sandbox.json("reset", "--session", agent.session[:8])[0]["session_id"] == agent.session
    assert agent.attempt("ls").refused


def test_reset_forgets_what_was_earned_for_the_gates_named(sandbox):
    sandbox.install(CLASSIFY_FIRST + NO_FORCE_PUSH, "claude")
    agent = sandbox.agent("claude")
    agent.mcp("demo", "intent_classify")
    assert 'Did you mean "classify-first"?' in sandbox.refuses("reset", "classify", expect=2)
    sandbox.gatekit("reset", "no-force-push")
    assert agent.attempt("ls").silent
    sandbox.gatekit("reset", "classify-first")
    assert agent.attempt("ls").refused


def test_under_user_scope_lift_means_this_projects_session(sandbox):
    sandbox.write(USER_POLICY, NO_FORCE_PUSH)
    sandbox.gatekit("install", "claude", "--scope", "user", *PERMIT)
    here, elsewhere = sandbox.agent("claude"), sandbox.agent("claude", launch=sandbox.root / "tmp")
    here.start()
    elsewhere.start()
    assert [each["session_id"] for each in sandbox.json("lift")] == [here.session]
