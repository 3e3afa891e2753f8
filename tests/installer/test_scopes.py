"""Project, local and user scope, and the variables that move a host's config."""

import os
import shutil

import pytest

from tests.installer.codex import trust_by_command
from tests.installer.machine import PERMIT
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH

USER = ("--scope", "user")
USER_POLICY = "../home/.config/gatekit/gatekit.toml"
WITH_GUIDANCE = f'instructions = "rules.md"\nskills = ["skills/*"]\n{CLASSIFY_FIRST}'


def test_user_scope_gates_every_project_and_writes_in_none(sandbox, host_name):
    sandbox.write(USER_POLICY, CLASSIFY_FIRST)
    before = sandbox.snapshot()
    sandbox.gatekit("install", host_name, *USER, *PERMIT)
    assert os.listdir(sandbox.project) == []
    assert sandbox.holds(host_name)
    sandbox.gatekit("uninstall", *USER, cwd=sandbox.root)
    assert sandbox.snapshot() == before
    assert os.listdir(sandbox.state) == ["installs"]


def test_user_scope_never_takes_a_projects_policy(sandbox):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    said = sandbox.refuses("install", "claude", *USER, *PERMIT, env={"XDG_CONFIG_HOME": "/nowhere"}, expect=2)
    assert "/nowhere/gatekit/gatekit.toml" in said


@pytest.mark.parametrize("scope", ["project", "user"])
def test_a_policy_from_elsewhere_need_not_be_named_again(sandbox, scope):
    policy = sandbox.write("../elsewhere/rules.toml", CLASSIFY_FIRST)
    before = sandbox.snapshot()
    sandbox.gatekit("install", "claude", "--scope", scope, "--policy", policy, *PERMIT)
    policy.write_text(NO_FORCE_PUSH)
    assert sandbox.json("status")[0]["stale"]
    sandbox.gatekit("update", "--scope", scope, *PERMIT)
    assert sandbox.agent("claude").attempt("ls").silent
    assert sandbox.holds("claude")
    sandbox.gatekit("uninstall", "--scope", scope)
    assert sandbox.snapshot() == before


@pytest.mark.parametrize("scope", ["project", "user"])
@pytest.mark.parametrize(
    ("host", "variable", "files"),
    [
        (
            "claude",
            "CLAUDE_CONFIG_DIR",
            {"project": {".claude.json"}, "user": {".claude.json", "settings.json"}},
        ),
        ("codex", "CODEX_HOME", {"project": {"config.toml"}, "user": {"config.toml", "hooks.json"}}),
        ("gemini", "GEMINI_CLI_HOME", {"project": {"trustedFolders.json"}, "user": {"settings.json"}}),
    ],
)
def test_a_hosts_variable_moves_its_config(sandbox, host, variable, files, scope):
    moved, flags = sandbox.root / "moved", ("--scope", scope, "--policy", "gatekit.toml")
    sandbox.env |= {variable: str(moved), "XDG_STATE_HOME": str(sandbox.root / "state")}
    sandbox.install(CLASSIFY_FIRST, host, *flags)
    assert {file.name for file in moved.rglob("*") if file.is_file()} == files[scope]
    assert os.listdir(sandbox.home) == [".local"]
    assert len(list(sandbox.root.glob("state/gatekit/installs/*/manifest.json"))) == 1
    sandbox.gatekit("uninstall", *flags)
    assert not moved.exists()


def test_geminis_trust_store_has_a_variable_of_its_own(sandbox):
    sandbox.env["GEMINI_CLI_TRUSTED_FOLDERS_PATH"] = str(sandbox.root / "trust.json")
    sandbox.install(NO_FORCE_PUSH, "gemini")
    assert sandbox.data("../trust.json") == {str(sandbox.project): "TRUST_FOLDER"}


def test_two_config_folders_of_one_host_are_two_installs(sandbox):
    sandbox.write(USER_POLICY, NO_FORCE_PUSH)
    work = {"CODEX_HOME": str(sandbox.home / "work")}
    sandbox.gatekit("install", "codex", *USER, *PERMIT)
    assert sandbox.json("status", env=work) == []
    sandbox.gatekit("install", "codex", *USER, *PERMIT, env=work)
    sandbox.gatekit("uninstall", *USER, env=work)
    assert sandbox.json("status")[0]["stale"] == []
    assert sandbox.holds("codex")
    assert set(trust_by_command(sandbox, sandbox.home / ".codex/hooks.json").values()) == {True}


@pytest.mark.parametrize("layout", ["repository", "separate git folder"])
def test_local_scope_shows_nothing_in_git_status(sandbox, layout):
    if layout != "repository":  # As a submodule has.
        sandbox.git("init", "--quiet", "--separate-git-dir", sandbox.root / "modules")
    sandbox.init_git()
    for name in ("rules.md", "skills/one/SKILL.md", "skills/one/[odd]\n name "):
        sandbox.write(name, "Text")
    sandbox.write("gatekit.toml", WITH_GUIDANCE)
    sandbox.commit_all()
    before = sandbox.snapshot()
    sandbox.gatekit("install", "claude", "--scope", "local", *PERMIT)
    assert sandbox.git("status", "--porcelain") == ""
    assert "demo" in sandbox.data("../home/.claude.json")["projects"][str(sandbox.project)]["mcpServers"]
    assert sandbox.holds("claude")
    sandbox.gatekit("uninstall", "--scope", "local")
    assert sandbox.snapshot() == before


@pytest.mark.parametrize("host", ["codex", "gemini"])
def test_local_scope_is_refused_where_the_host_has_none(sandbox, host):
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    assert "has no local scope" in sandbox.refuses("install", host, "--scope", "local", *PERMIT)


def test_the_home_folder_is_no_project(sandbox):
    sandbox.write("../home/gatekit.toml", NO_FORCE_PUSH)
    assert "--scope user" in sandbox.refuses("install", "claude", *PERMIT, cwd=sandbox.home)


def test_scopes_add_up_and_go_one_by_one(sandbox):
    sandbox.write(USER_POLICY, NO_FORCE_PUSH)
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    before = sandbox.snapshot()
    for scope in ("workspace", "local", "user"):
        sandbox.gatekit("install", "claude", "--scope", scope, *PERMIT)
    assert [status["scope"] for status in sandbox.json("status")] == ["project", "local", "user"]
    for left, scope in ((3, "project"), (2, "user"), (1, "local")):
        assert sandbox.agent("claude").attempt("git push -f").reason.count("Use --force-with-lease") == left
        sandbox.gatekit("uninstall", "--scope", scope)
    assert sandbox.snapshot() == before


def test_geminis_user_hooks_need_a_trusted_folder_and_install_says_so(sandbox):
    sandbox.write(USER_POLICY, NO_FORCE_PUSH)
    assert "NOT gated" in sandbox.gatekit("install", "gemini", *USER, *PERMIT).stderr


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_without_its_manifest_uninstall_still_leaves_no_hook(sandbox, scope):
    flags = ("claude", "--scope", scope, "--policy", "gatekit.toml")
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    before = sandbox.snapshot()
    sandbox.gatekit("install", *flags, "--yes", "--no-verify")
    shutil.rmtree(sandbox.state / "installs")
    sandbox.gatekit("uninstall", *flags)
    assert sandbox.snapshot() == before


@pytest.mark.parametrize("policy", ['name = "renamed"', "broken [", None])
def test_uninstall_needs_no_good_policy(sandbox, policy):
    sandbox.install(NO_FORCE_PUSH, "claude")
    (sandbox.project / "gatekit.toml").unlink()
    if policy:
        sandbox.write("gatekit.toml", policy)
    sandbox.gatekit("uninstall")
    assert set(os.listdir(sandbox.project)) <= {"gatekit.toml"}


def test_a_renamed_policy_says_that_its_old_install_remains(sandbox):
    sandbox.install(NO_FORCE_PUSH, "claude")
    assert 'also installed under the name "gatekit"' in sandbox.install('name = "new"', "claude").stderr
