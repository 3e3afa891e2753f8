"""Availability, the MCP handshake and the probe of the installed hook."""

import pytest

from tests.installer.machine import HOOK_FILES, PERMIT
from tests.mcp.http_server import HttpServer
from tests.support.agent import HOSTS
from tests.support.policies import CLASSIFY_FIRST, DEMO_SERVER, NO_FORCE_PUSH

INSTALL = ("install", "--yes", "--trust")


@pytest.fixture(autouse=True)
def _ready(sandbox):
    sandbox.fake_hosts()
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)


def test_a_good_install_passes_and_the_probe_leaves_no_session(sandbox):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    assert sandbox.gatekit(*INSTALL).stderr.count("Asking the MCP server") == 1
    reports = sandbox.json("verify")
    assert [each["backend"] for each in reports] == list(HOSTS)
    for report in reports:
        assert report["gate_hook_installed"] is report["mcp_healthy"] is True
        assert "demo/intent_classify" in report["observed_tool_names"]
    assert not (sandbox.state / "sessions").exists()


@pytest.mark.parametrize(
    ("script", "words"),
    [(None, "is not on the PATH"), ("echo 2.0.99", "older than 2.1.0"), ("exit 3", "does not run")],
)
def test_a_host_that_is_missing_old_or_broken_comes_with_its_install_hint(sandbox, script, words):
    (sandbox.bin / "claude").unlink()
    if script:
        sandbox.program("claude", script)
    said = sandbox.refuses(*INSTALL, "claude")
    assert words in said
    assert "npm install --global @anthropic-ai/claude-code" in said


def test_asking_for_the_version_leaves_no_config_behind(sandbox):
    sandbox.program("codex", 'mkdir -p "${CODEX_HOME-$HOME/.codex}/tmp"; echo 9.0.0')
    assert "ConsentRequired" in sandbox.refuses("install", "codex")


@pytest.mark.parametrize(
    ("gate", "words"),
    [
        (
            'block = { tool = "*" }\nuntil = { mcp = "demo/intent_clasify" }',
            'Did you mean "intent_classify"?',
        ),
        ('block = { tool = "*" }\nuntil = { mcp = "d*/none*" }', 'has no tool "none*"'),
        ('block = { mcp = "demo/delete" }', 'has no tool "delete"'),
    ],
)
def test_a_tool_that_the_server_lacks_fails_the_install(sandbox, gate, words):
    sandbox.write("gatekit.toml", f"{DEMO_SERVER}[gate.g]\n{gate}")
    assert words in sandbox.refuses(*INSTALL, "claude")


def test_a_server_is_tried_before_any_hook_waits_for_it(sandbox):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    sandbox.program("demo-mcp", 'echo "I see: $(ls -A)." >&2; exit 1')
    said = sandbox.refuses(*INSTALL, "claude")
    assert "VerificationFailed" in said
    assert "I see: gatekit.toml." in said
    sandbox.gatekit("install", "claude", *PERMIT)
    assert sandbox.json("verify", expect=1)[0]["mcp_healthy"] is False


@pytest.mark.parametrize("needs_login", [False, True])
def test_an_http_server_is_listed_and_one_that_needs_a_login_is_a_warning(sandbox, needs_login):
    server = HttpServer(lambda request: needs_login and request.reply(401), None)
    try:
        sandbox.write("gatekit.toml", f'[mcp.web]\nurl = "{server.origin}/mcp"')
        check = sandbox.json(*INSTALL, "claude")[0]["live_check"]
    finally:
        server.stop()
    expected = (None, [], 1) if needs_login else (True, ["web/lookup"], 0)
    assert (check["mcp_healthy"], check["observed_tool_names"], len(check["warnings"])) == expected


def test_a_server_that_the_policy_does_not_define_is_a_warning(sandbox):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST.removeprefix(DEMO_SERVER))
    assert "does not define" in sandbox.gatekit(*INSTALL, "claude").stderr


@pytest.mark.parametrize("verb", ["install", "update"])
def test_a_hook_that_does_not_run_rolls_back_every_host(sandbox, verb):
    if verb == "update":
        sandbox.install("version = 1", "claude", "codex")
        sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    manifests = sandbox.manifests()
    sandbox.program("bash", "echo no")
    said = sandbox.refuses(verb, "claude", "codex", "--yes", "--trust")
    assert "did not reach the evaluator. It said: no\nNothing was changed." in said
    assert sandbox.manifests() == manifests


@pytest.mark.parametrize("content", ['{"note": "x"}', "\ufeff{}"])
def test_a_hooks_file_that_codex_would_ignore_fails_or_warns(sandbox, content):
    sandbox.write(".codex/hooks.json", content)
    assert "Codex ignores all of" in sandbox.refuses(*INSTALL, "codex")
    assert "warning: codex: Codex ignores all of" in sandbox.gatekit("install", "codex", *PERMIT).stderr


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        (HOOK_FILES["codex"], "{}", "has none of gatekit's hooks"),
        (".gatekit/gatekit/codex.sh", "trap - EXIT; exit 0", "did not reach the evaluator"),
        ("../home/.codex/config.toml", "", "--trust"),
        (".codex/config.toml", "features.hooks = false", "features.hooks"),
        (
            "gatekit.toml",
            NO_FORCE_PUSH + '[gate.g]\nblock = { event = "stop" }\nuntil = { tool = "edit" }',
            "gatekit update",
        ),
    ],
)
def test_verify_finds_a_gate_that_has_come_open(sandbox, name, content, words):
    assert "nothing is installed" in sandbox.refuses("verify", "codex")
    sandbox.install(NO_FORCE_PUSH, "codex")
    sandbox.write(name, content)
    (report,) = sandbox.json("verify", expect=1)
    assert report["gate_hook_installed"] is False
    assert words in str(report["problems"])


def test_globs_that_match_nothing_and_what_codex_hides_are_named(sandbox):
    sandbox.fake_hosts()
    sandbox.python_project()
    sandbox.write(
        "gatekit.toml",
        """
        [gate.typo]
        block = [
          { command = "git commit", cwd = "src" }, { path = ["/etc/**", "/src/**", "//src/keys", "//etc/a"] }
        ]
        until_all = [{ command = "pytest", watch = "scr/**" }, { command = "ruff", watch = "//src/**" }]
    """,
    )
    warnings = sandbox.gatekit("install", "codex", "--yes", "--trust").stderr
    assert [
        each in warnings for each in ("matches no file yet (scr/**)", '"/etc/**" starts at', "workdir")
    ] == [True] * 3
    assert '"//src/keys" starts at the system' in warnings
    assert "src/**" not in warnings
    assert "//etc/a" not in warnings


def test_a_variable_that_codex_would_not_expand_is_named(sandbox):
    done = sandbox.install('[mcp.demo]\ncommand = "demo-mcp"\nargs = ["--key=${KEY}"]', "claude", "codex")
    assert [line.split(":")[1] for line in done.stderr.splitlines() if "plain text" in line] == [" codex"]


def test_a_state_folder_that_cannot_hold_sessions_fails(sandbox):
    sandbox.install(NO_FORCE_PUSH, "claude")
    (sandbox.state / "sessions").write_text("")
    assert "sessions cannot be saved" in sandbox.refuses("verify")
