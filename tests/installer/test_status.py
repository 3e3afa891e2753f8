"""`status` sees every change to an install."""

import pytest

from tests.installer.machine import PERMIT
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH


def in_claudes_state(sandbox, **keys):
    sandbox.edit_json(
        sandbox.home / ".claude.json", lambda data: data["projects"][str(sandbox.project)].update(keys)
    )


def relink_the_settings(sandbox):
    (link := sandbox.project / ".claude/settings.json").unlink()
    link.symlink_to(sandbox.write(sandbox.root / "other.json", "{}"))


CHANGES = {
    "a hook is edited": lambda box: box.replace(".codex/hooks.json", "600", "601"),
    "the shim is deleted": lambda box: (box.project / ".gatekit/gatekit/claude.sh").unlink(),
    "a config becomes a link": relink_the_settings,
    "trust is withdrawn": lambda box: in_claudes_state(box, hasTrustDialogAccepted=False),
    "a server is disabled": lambda box: in_claudes_state(box, disabledMcpServers=["demo"]),
    "the state file breaks": lambda box: box.write(box.home / ".claude.json", "{"),
    "hooks are switched off": lambda box: box.write(
        box.home / ".claude/settings.json", '{"disableAllHooks": true}'
    ),
    "the policy is edited": lambda box: box.replace("gatekit.toml", "demo-mcp", "other-mcp"),
    "the instructions are edited": lambda box: box.write("rules.md", "Other"),
    "a skill is added": lambda box: box.write("skills/two/SKILL.md", "Two"),
    "a variable moves the config": lambda box: box.env.update(CODEX_HOME=str(box.root / "tmp")),
    "a host is added": lambda box: box.gatekit("install", "qwen", *PERMIT),
    "a user's policy is added": lambda box: box.gatekit(
        "install",
        "gemini",
        "--scope=user",
        "--policy",
        box.write(box.root / "a.toml", NO_FORCE_PUSH),
        *PERMIT,
    ),
}


@pytest.fixture
def installed(sandbox):
    sandbox.write("rules.md", "Rules")
    sandbox.write("skills/one/SKILL.md", "One")
    sandbox.install(f'instructions = "rules.md"\nskills = "skills/*"\n{CLASSIFY_FIRST}', "claude", "codex")
    return sandbox.gatekit("status").stdout


@pytest.mark.parametrize("change", CHANGES)
def test_every_change_is_seen(sandbox, installed, change):
    CHANGES[change](sandbox)
    after = sandbox.attempt("status").stdout
    assert after != installed


def test_a_skill_added_to_a_users_policy_makes_the_install_stale(sandbox):
    folder = sandbox.home / ".config/gatekit"
    sandbox.write(folder / "gatekit.toml", f'skills = "skills/*"\n{NO_FORCE_PUSH}')
    sandbox.write(folder / "skills/one/SKILL.md", "One")
    sandbox.gatekit("install", "claude", "--scope=user", *PERMIT)
    assert sandbox.json("status")[0]["stale"] == []
    sandbox.write(folder / "skills/two/SKILL.md", "Two")
    assert "skills/two/SKILL.md" in sandbox.json("status")[0]["stale"]


def test_a_session_is_shown(sandbox, installed):
    sandbox.agent("claude").mcp("demo", "intent_classify")
    assert "classify-first open" in sandbox.gatekit("status").stdout


@pytest.mark.parametrize("command", [("status",), ("explain", "ls"), ("lift",), ("reset",)])
def test_the_policy_that_hooks_have_compiled_is_left_alone(sandbox, installed, command):
    """The hooks may run another copy of gatekit, which would have to compile it again."""

    def compiled():
        return {file: file.read_bytes() for file in sandbox.state.glob("policies/**/claude.json")}

    sandbox.agent("claude").mcp("demo", "intent_classify")
    before = compiled()
    assert before
    sandbox.replace("gatekit.toml", "classify-first", "classify-early")
    assert "classify-early" in sandbox.attempt(*command).stdout
    assert compiled() == before
    (sandbox.project / "gatekit.toml").unlink()
    assert "classify-first" in sandbox.attempt(*command).stdout
    assert compiled() == before
