"""Instructions and skills reach the model, and hide none of the user's own."""

import os

import pytest

from tests.installer.machine import PERMIT
from tests.support.agent import HOSTS
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH, REFER_BEFORE_STOP, TESTS_BEFORE_COMMIT

POLICY = f'instructions = "docs/agents.md"\nskills = ["skills/*"]\n{CLASSIFY_FIRST}'
WIRE_NAMES = {"claude": "mcp__demo__lookup", "codex": "mcp__demo__lookup", "gemini": "mcp_demo_lookup"}
APPEND = "--allow-agents-md-append"


@pytest.fixture(autouse=True)
def _sources(sandbox):
    sandbox.write("docs/agents.md", "Use {mcp:demo/lookup}.\n")
    sandbox.write("skills/triage/SKILL.md", "Start with {mcp:demo/lookup}.\n")
    sandbox.write("gatekit.toml", POLICY)


def test_the_users_own_files_are_neither_changed_nor_shadowed(sandbox):
    for name in ("AGENTS.md", "GEMINI.md", ".codex/skills/mine/SKILL.md"):
        sandbox.write(name, "Mine\n")
    before = sandbox.snapshot()
    sandbox.install(POLICY, *HOSTS)
    assert before.items() <= sandbox.snapshot().items()
    assert sorted(path.name for path in sandbox.project.glob("*.md")) == ["AGENTS.md", "GEMINI.md"]
    assert "context" not in sandbox.data(".gemini/settings.json")
    assert "developer_instructions" not in sandbox.data(".codex/config.toml")
    texts = {host: sandbox.agent(host).start().context for host in ("codex", "gemini")}
    for host, text in (texts | {"claude": sandbox.read(".claude/rules/gatekit.md")}).items():
        assert f"Use {WIRE_NAMES[host]}." in text
        assert "**classify-first**" in text


def test_a_gemini_md_that_gatekit_made_keeps_what_the_user_adds(sandbox):
    sandbox.install(POLICY, "gemini")
    assert "Use mcp_demo_lookup." in sandbox.read("GEMINI.md")
    sandbox.write("GEMINI.md", f"Above\n{sandbox.read('GEMINI.md')}Below\n")
    sandbox.gatekit("uninstall")
    assert sandbox.read("GEMINI.md") == "Above\nBelow\n"


@pytest.mark.parametrize("own", ["Mine", "\ufeffMine\r\n\r\n", ""])
def test_appending_writes_a_marked_block_and_is_remembered(sandbox, own):
    sandbox.write("AGENTS.md", own)
    sandbox.install(POLICY, "claude", "codex", APPEND)
    sandbox.write("docs/agents.md", "Changed. <!-- end gatekit for codex --> Still ours.\r")
    sandbox.update(POLICY)
    text = sandbox.read("AGENTS.md")
    assert text.startswith(own)
    assert text.count("<!-- begin gatekit for") == text.count("Still ours.") == 2
    sandbox.gatekit("uninstall", "claude")
    sandbox.gatekit("uninstall", "codex")
    assert sandbox.read("AGENTS.md") == own


def test_appending_goes_to_the_file_that_the_host_reads(sandbox):
    for name in ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md"):
        sandbox.write(name, "Mine\n")
    sandbox.install(POLICY, "claude", "codex", APPEND)
    assert sandbox.read("AGENTS.md") == "Mine\n"
    assert "for codex" in sandbox.read("AGENTS.override.md")
    assert "for claude" in sandbox.read("CLAUDE.md")


def test_instructions_taken_from_the_appended_file_do_not_grow(sandbox):
    sandbox.write("AGENTS.md", "Mine\n")
    sandbox.install(f'instructions = "AGENTS.md"\n{NO_FORCE_PUSH}', *HOSTS, APPEND)
    assert sandbox.read("AGENTS.md").count("Mine") == 1
    assert [status["stale"] for status in sandbox.json("status")] == [[]] * 3


def test_an_edited_block_is_drift(sandbox):
    sandbox.install(POLICY, "codex", APPEND)
    sandbox.replace("AGENTS.md", "## Gates", "## My gates")
    assert "AGENTS.md: the block was edited" in sandbox.gatekit("uninstall", expect=1).stderr
    assert "## My gates" in sandbox.read("AGENTS.md")


def test_the_stanza_describes_each_kind_of_gate(sandbox):
    sandbox.install(REFER_BEFORE_STOP + TESTS_BEFORE_COMMIT + NO_FORCE_PUSH, "codex", APPEND)
    stop, commit, push = (line for line in sandbox.read("AGENTS.md").splitlines() if line.startswith("- "))
    assert all(words in stop for words in ("Before ending your turn", "mcp__demo__lookup", "each new prompt"))
    assert all(words in commit for words in ("`git commit` or `git push`", "`pytest`", "`src/**`"))
    assert push.endswith("Avoid `git push --force` or `git push -f`. Use --force-with-lease.")


def test_skills_are_copied_whole_and_follow_their_source(sandbox, host_name):
    sandbox.write("skills/triage/bin/run", b"\0\xff").chmod(0o755)
    sandbox.write("skills/triage/__pycache__/x.pyc", "")
    sandbox.install(POLICY, host_name)
    staged = sandbox.project / f".{host_name}/skills/triage"
    assert sorted(os.listdir(staged)) == ["SKILL.md", "bin"]
    assert (staged / "bin/run").read_bytes() == b"\0\xff"
    assert os.access(staged / "bin/run", os.X_OK)
    (sandbox.project / "skills/triage/bin/run").unlink()
    sandbox.write("skills/triage/SKILL.md", "Start with {mcp:demo/lookup}.")
    assert f".{host_name}/skills/triage/SKILL.md" in sandbox.update(POLICY).stdout
    assert os.listdir(staged) == ["SKILL.md"]
    assert (staged / "SKILL.md").read_text() == f"Start with {WIRE_NAMES[host_name]}."


def test_the_users_skill_of_the_same_name_is_a_conflict(sandbox):
    sandbox.write(".claude/skills/triage/SKILL.md", "Mine")
    assert "triage/SKILL.md: the file is already there" in sandbox.refuses("install", "claude", *PERMIT)


def test_a_skill_that_is_in_place_already_stays_the_users(sandbox):
    sandbox.write(".claude/skills/mine/SKILL.md", "Mine")
    sandbox.install('skills = [".claude/skills/*"]', "claude", "codex")
    assert sandbox.read(".codex/skills/mine/SKILL.md") == "Mine"
    sandbox.gatekit("uninstall")
    assert sandbox.read(".claude/skills/mine/SKILL.md") == "Mine"


@pytest.mark.parametrize("line", ['instructions = "none.md"', 'skills = ["docs"]'])
def test_a_missing_source_is_a_policy_error(sandbox, line):
    sandbox.write("gatekit.toml", f"\n{line}")
    assert "gatekit.toml:2: " in sandbox.refuses("install", "claude", *PERMIT, expect=2)


def test_an_old_codex_gets_words_only_and_a_real_gate_once_upgraded(sandbox):
    sandbox.fake_hosts("0.123.9")
    assert "prompt-layer-only" in sandbox.gatekit("plan", "codex").stdout
    done = sandbox.gatekit("install", "codex", "--yes", "--trust", "--json")
    assert "prompt-layer-only" in done.stderr
    assert '"gate_hook_installed": false' in done.stdout
    assert not (sandbox.project / ".codex/hooks.json").exists()
    config = sandbox.data(".codex/config.toml")
    assert "You must follow these rules" in config["developer_instructions"]
    assert "demo" in config["mcp_servers"]
    assert all("prompt-layer-only" in sandbox.gatekit(verb, "codex").stdout for verb in ("status", "verify"))
    sandbox.fake_hosts("0.124.0")
    sandbox.gatekit("update", "--yes", "--trust")
    assert "developer_instructions" not in sandbox.data(".codex/config.toml")
    assert sandbox.holds("codex")


@pytest.mark.parametrize("config", [".codex/config.toml", "../home/.codex/config.toml"])
def test_an_old_codex_never_replaces_the_users_developer_instructions(sandbox, config):
    sandbox.fake_hosts("0.100.0")
    sandbox.write(config, 'developer_instructions = "Mine"\n')
    assert APPEND in sandbox.refuses("install", "codex", "--yes", "--trust")
    sandbox.gatekit("install", "codex", "--yes", "--trust", APPEND)
    assert "You must follow these rules" in sandbox.read("AGENTS.md")
