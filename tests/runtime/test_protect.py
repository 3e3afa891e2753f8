"""The agent cannot turn its gates off."""

from tests.support.agent import AGENTS
from tests.support.policies import NO_FORCE_PUSH


def test_the_agent_may_not_lift_or_uninstall(gated):
    agent = gated(NO_FORCE_PUSH)
    for line in (
        "gatekit lift",
        "uv run gatekit uninstall claude",
        "ls; .venv/bin/gatekit remove",
        "uvx gatekit lift x",
    ):
        assert agent.attempt(line).refused, line
    for line in (
        "gatekit status",
        "gatekit uninstall --dry-run",
        "echo gatekit lift",
        "cat gatekit.toml",
        "git add .gatekit .claude/settings.json",
    ):
        assert agent.attempt(line).silent, line


def test_editing_the_gates_own_files_needs_approval(gated, sandbox, host_name):
    agent = gated(NO_FORCE_PUSH)
    expected = "ask" if host_name == "claude" else "deny"
    files = [
        "gatekit.toml",
        f".gatekit/gatekit/{host_name}.sh",
        ".claude/settings.local.json",
        ".codex/hooks.json",
    ]
    for path in (
        *files,
        "src/../.gemini/settings.json",
        sandbox.home / ".codex/config.toml",
        sandbox.state / "x",
    ):
        assert agent.write(path).decision == expected, path
    for line in (
        "sed -i /gate/d gatekit.toml",
        "echo {} > .codex/hooks.json",
        "rm -rf .gatekit",
        "rm -r .claude",
        f"rm -f .{host_name}/*",
        "git checkout gatekit.toml",
        'rm -r "$PWD/.gatekit"',
    ):
        assert agent.attempt(line).decision == expected, line
    for path in (".vscode/settings.json", "config.toml", ".claude/commands/x.md"):
        assert agent.write(path).silent, path
    assert agent.attempt("mkdir -p .claude && rm .claude/notes.md").silent


def test_it_can_be_turned_off(gated):
    agent = gated("protect = false\n" + NO_FORCE_PUSH)
    assert agent.attempt("gatekit lift").silent
    assert agent.before(agent.write_call("gatekit.toml", "")).hooks_run == 0


def test_a_policy_is_protected_wherever_it_is(sandbox):
    target = sandbox.write(sandbox.home / "dotfiles/gates.toml", NO_FORCE_PUSH)
    (link := sandbox.home / ".config/gatekit/gatekit.toml").parent.mkdir(parents=True)
    link.symlink_to(target)
    sandbox.gatekit("install", "claude", "--scope=user", "--yes", "--no-verify")
    agent = AGENTS["claude"](sandbox)
    assert [agent.write(path).decision for path in (link, target)] == ["ask", "ask"]
    assert agent.attempt("echo > ~/.config/gatekit/gatekit.toml").decision == "ask"
