"""Set-ups in which the files would look right while the gate stays open, or can never be opened."""

import json
import shutil

import pytest

from tests.installer.machine import HOOK_FILES, PERMIT
from tests.support.agent import HOSTS
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH


@pytest.fixture(autouse=True)
def _project(sandbox):
    sandbox.fake_hosts()
    sandbox.python_project()
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)


@pytest.mark.parametrize(
    ("host", "group"),
    [
        ("claude", {"matcher": "Bash", "command": "x"}),
        ("claude", {"hooks": [{"type": "command"}]}),
        ("codex", {"hooks": [{"type": "shell", "command": "x"}]}),
    ],
)
def test_someone_elses_malformed_hook_would_void_the_file(sandbox, host, group):
    sandbox.write(HOOK_FILES[host], json.dumps({"hooks": {"PreToolUse": [group]}}))
    assert "number 1 under PreToolUse" in sandbox.refuses("install", host, "--yes", "--trust")


@pytest.mark.parametrize(
    ("host", "file", "content"),
    [
        ("claude", ".claude.json", '{"projects": {"ROOT": {"disabledMcpServers": ["demo"]}}}'),
        ("codex", ".codex/config.toml", '[mcp_servers.demo]\ncommand = "other"\nenabled = false\n'),
        ("gemini", ".gemini/settings.json", '{"mcp": {"allowed": ["github"]}}'),
        ("gemini", ".gemini/settings.json", '{"mcp": {"excluded": ["demo"]}}'),
    ],
)
def test_the_gates_server_is_switched_off(sandbox, host, file, content):
    path = sandbox.write(sandbox.home / file, content.replace("ROOT", str(sandbox.project)))
    said = sandbox.refuses("install", host, *PERMIT)
    assert all(word in said for word in ("GateHookUnsupported", str(path), "demo"))


@pytest.mark.parametrize(
    ("host", "file"),
    [
        ("claude", "../home/.claude/settings.json"),
        ("codex", ".codex/config.toml"),
        ("gemini", "../home/.gemini/settings.json"),
    ],
)
def test_a_file_that_is_only_consulted_is_not_read_as_empty(sandbox, host, file):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    path = sandbox.write(file, "\n\n{,}").resolve()
    assert f"{path}:3" in sandbox.refuses("install", host, *PERMIT)


def test_a_second_policy_of_the_same_name_does_not_replace_the_first(sandbox):
    sandbox.install(NO_FORCE_PUSH, "claude")
    other = sandbox.write("b/gatekit.toml", '[gate.g]\nblock = { command = "deploy" }')
    for command in (("install",), ("update",), ("run",)):
        assert "`name` of its own" in sandbox.refuses(*command, *PERMIT, "claude", cwd=other.parent)
    assert sandbox.holds("claude")
    sandbox.gatekit("update", "--policy", other, *PERMIT)
    assert sandbox.agent("claude").attempt("deploy").refused


def test_run_asks_before_it_starts_a_host_without_gates(sandbox):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    for name in HOSTS:
        sandbox.program(name, '[ "$1" = --version ] && echo 9.0.0 || touch ~/started')
    assert "was not started" in sandbox.gatekit("run", "--yes", "codex", answers="nn", expect=1).stderr
    flagged = sandbox.gatekit("run", "--yes", "--trust", "claude", "--bare", answers="n", expect=1)
    assert "with --bare" in flagged.stderr
    sandbox.gatekit("run", "--yes", "--trust", "gemini", answers="n", expect=1, cwd=sandbox.project / "src")
    assert not (sandbox.home / "started").exists()
    sandbox.gatekit("run", "claude", "--bare", answers="y")
    assert (sandbox.home / "started").exists()


def test_a_server_with_a_relative_path_is_tried_where_the_host_would_start_it(sandbox):
    sandbox.write("serve.sh", "#!/bin/sh\nexec demo-mcp\n").chmod(0o755)
    sandbox.write("gatekit.toml", CLASSIFY_FIRST.replace('"demo-mcp"', '"./serve.sh"'))
    assert "relative path" in sandbox.gatekit("install", "codex", "--yes", "--trust").stderr
    sandbox.gatekit("verify")
    assert "serve.sh" in sandbox.refuses("verify", cwd=sandbox.project / "src")
    assert "serve.sh" in sandbox.refuses("run", "codex", cwd=sandbox.project / "src")


@pytest.mark.parametrize("scope", ["project", "user"])
def test_hooks_can_be_removed_after_every_record_is_lost(sandbox, scope):
    policy = sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    sandbox.gatekit("install", "gemini", "--scope", scope, "--policy", policy, *PERMIT)
    shutil.rmtree(sandbox.state)
    shutil.rmtree(sandbox.project / ".gatekit", ignore_errors=True)
    hint = sandbox.agent("gemini").attempt("ls").reason
    assert hint.endswith("gatekit install" + " --scope user" * (scope == "user"))
    sandbox.gatekit("uninstall", "--scope", scope)
    assert sandbox.agent("gemini").attempt("ls").hooks_run == 0


def test_the_hints_lead_out_of_a_new_host_and_a_new_gate_at_once(sandbox):
    sandbox.install(f'hosts = ["claude"]\n{NO_FORCE_PUSH}')
    sandbox.write("gatekit.toml", f'hosts = ["claude", "codex"]\n{NO_FORCE_PUSH}{CLASSIFY_FIRST}')
    sandbox.gatekit(*sandbox.refuses("install", *PERMIT).split("`")[1].split()[1:], *PERMIT)
    sandbox.gatekit("install", *PERMIT)
    assert sandbox.holds("codex")


def test_a_colleague_need_not_have_every_host(sandbox):
    sandbox.install(f'hosts = ["claude", "codex"]\n{NO_FORCE_PUSH}')
    (sandbox.bin / "codex").unlink()
    assert "Skipping Codex" in sandbox.gatekit("install", "--yes", "--trust").stderr
    assert "not on the PATH" in sandbox.refuses("install", "codex", "--yes", "--trust")


def test_two_hosts_cannot_share_a_skill_that_names_tools(sandbox):
    sandbox.write("gatekit.toml", f'skills = "skills/*"\n{CLASSIFY_FIRST}')
    sandbox.write("skills/a/SKILL.md", "Call {mcp:demo/lookup}.")
    (sandbox.project / ".agents/skills").mkdir(parents=True)
    for host in ("claude", "gemini"):
        (sandbox.project / f".{host}").mkdir()
        (sandbox.project / f".{host}/skills").symlink_to("../.agents/skills")
    assert "SKILL.md" in sandbox.refuses("install", "claude", "gemini", *PERMIT)


def test_a_projects_config_that_links_to_the_users_is_refused(sandbox):
    users = sandbox.write(sandbox.home / ".claude/settings.json", "{}")
    (sandbox.project / ".claude").symlink_to(users.parent)
    assert "every project" in sandbox.refuses("install", "claude", *PERMIT)


def test_files_that_git_would_keep_from_the_team_are_named(sandbox):
    assert "git ignores" not in sandbox.gatekit("install", "claude", *PERMIT).stderr
    sandbox.write(".gitignore", "*.sh\n")
    assert "git ignores .gatekit/gatekit/claude.sh," in sandbox.gatekit("install", *PERMIT).stderr


def test_uninstall_names_the_scope_that_has_the_install(sandbox):
    sandbox.gatekit("install", "claude", "--scope=local", *PERMIT)
    assert "--scope local" in sandbox.gatekit("uninstall").stderr
