"""The example of a vendor's own launcher, installed as its users would: in the project's environment."""

import shutil
import tomllib
from pathlib import Path

import pytest

from tests.installer.machine import PERMIT
from tests.installer.packages import new_environment
from tests.support.agent import AGENTS
from tests.support.sandbox import GATEKIT, Sandbox

EXAMPLE = Path(__file__).parents[2] / "examples/vendor"


@pytest.fixture
def sandbox(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("box"))
    box.init_git()
    box.write(".gitignore", ".venv\n")
    python, site = new_environment(box.project / ".venv")
    shutil.copytree(EXAMPLE / "acme_code", site / "acme_code")
    for name, target in tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["scripts"].items():
        module, function = target.split(":")
        box.program(name, f'exec "{python}" -c "import {module}; {module}.{function}()" "$@"')
    box.command = box.bin / "acme-code"
    box.program("claude", '[ "$1" = --version ] && echo 9.0.0 && exit\necho "$* $ACME_IN_AGENT_SESSION"')
    return box


def test_it_has_its_own_name_and_variables(sandbox):
    said = sandbox.gatekit("claude", expect=1, env={"GATEKIT_ASSUME_CONSENT": "1"}).stderr
    assert "`acme-code plan claude`" in said
    assert "ACME_ASSUME_CONSENT=1" in said
    said += sandbox.gatekit("--yes", "claude", expect=1).stderr
    assert "ACME_AUTO_TRUST=1" in said
    said += sandbox.gatekit("status").stdout + sandbox.gatekit("update", "claude", expect=1).stderr
    assert "`acme-code install`" in said
    assert "`acme-code install claude`" in said
    said += sandbox.gatekit("--help").stdout
    assert "with Acme's rules in place" in said
    assert "gatekit" not in said.lower()
    assert sandbox.gatekit("--version").stdout == "acme-code 1.0.0\n"


def test_it_gates_and_starts_the_host_and_leaves_no_trace(sandbox):
    sandbox.commit_all()
    env = {"ACME_ASSUME_CONSENT": "1", "ACME_AUTO_TRUST": "1"}
    assert sandbox.gatekit("claude", "-p", "hello", env=env).stdout == "-p hello 1\n"
    assert "mcp__acme__intent_classify" in sandbox.read(".claude/rules/acme.md")
    assert "mcp__acme__intent_classify" in sandbox.read(".claude/skills/triage/SKILL.md")
    agent = AGENTS["claude"](sandbox)
    replies = [agent.attempt("ls") for _ in range(3)]
    assert "mcp__acme__intent_classify" in replies[0].reason
    assert "`acme-code lift classify-first --session " in replies[-1].reason + replies[-1].notice
    agent.mcp("acme", "intent_classify")
    assert agent.attempt("ls").silent
    assert agent.attempt("acme-code uninstall").refused
    sandbox.gatekit("uninstall")
    assert sandbox.git("status", "--porcelain") == ""
    assert [path.name for path in sandbox.home.iterdir()] == [".local"]


def test_what_is_committed_does_not_depend_on_the_environment(sandbox):
    sandbox.gatekit("install", "claude", *PERMIT)
    sandbox.commit_all()
    assert sandbox.run("git", "grep", "site-packages").stdout == ""
    sandbox.git("clean", "-xfd")
    reply = AGENTS["claude"](sandbox).attempt("ls")
    assert reply.refused
    assert "acme-code install" in reply.reason
    assert sandbox.run(GATEKIT, "uninstall", "--policy", ".gatekit/acme/claude.toml").returncode == 0
    assert sorted(path.name for path in sandbox.project.iterdir()) == [".git", ".gitignore"]


def test_no_hint_names_a_command_that_it_lacks(sandbox):
    assert sandbox.gatekit("check", expect=1).stderr == "error: no policy here has a [check.NAME]\n"
