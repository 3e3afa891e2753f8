"""What shuts a gate again: watch, reset and expires. And how one starts."""

import json
import shutil

import pytest

from tests.support.agent import AGENTS
from tests.support.policies import TESTS_BEFORE_COMMIT

COMMIT = "git commit -m x"
EDIT = "sed -i s/1/2/ src/app.py"
RESET_BY_EDIT = '[gate.g]\nblock = { command = "git commit" }\nreset = { tool = "edit" }\n'
TESTS_BEFORE_STOP = """
[gate.g]
block = { event = "stop" }
until = { command = "pytest" }
watch = "src/**"
start = "open"
"""


@pytest.fixture(autouse=True)
def _project(sandbox):
    sandbox.python_project()


@pytest.mark.parametrize("in_git", [True, False])
def test_what_was_earned_lapses_when_content_changes(gated, sandbox, in_git):
    if not in_git:
        shutil.rmtree(sandbox.project / ".git")
    sandbox.write(".gitignore", "*.log\n")
    agent = gated(TESTS_BEFORE_COMMIT)
    agent.shell("pytest")
    for harmless in ("touch src/app.py", "echo x > src/run.log", "echo x > README.md", "git add -A", COMMIT):
        assert agent.shell(harmless).silent
    assert agent.attempt("git push").silent
    agent.shell(EDIT)
    assert "changed since it last succeeded" in agent.attempt(COMMIT).reason
    sandbox.write("src/app.py", "answer = 1\n")
    assert agent.attempt(COMMIT).silent
    sandbox.write("tests/test_new.py", "by a person")
    assert agent.attempt(COMMIT).refused


def test_the_files_count_as_they_were_when_the_run_began(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    agent.before(call := agent.shell_call("pytest"))
    sandbox.write("src/app.py", "edited while the tests ran")
    agent.shell_ended(call, 0)
    assert agent.attempt(COMMIT).refused


def test_an_edit_earlier_in_the_line_is_a_change(gated):
    agent = gated(TESTS_BEFORE_COMMIT)
    assert agent.attempt(f"pytest && {EDIT} && {COMMIT}").refused
    assert agent.attempt(f"{EDIT} && pytest && {COMMIT}").silent
    agent.shell("pytest")
    for line in (EDIT, "echo x > src/new.py", "rm -r src"):
        assert "earlier command" in agent.attempt(f"{line}; {COMMIT}").reason
    assert agent.attempt(f"echo x > README.md; {COMMIT}; {EDIT}").silent


def test_watching_is_paid_only_by_calls_that_the_gate_blocks_or_that_could_open_it(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT + 'start = "clean"')
    real_git, used = (sandbox.bin / "git").resolve(), sandbox.root / "used"
    sandbox.program("git", f'touch "{used}"; exec {real_git} "$@"')
    start = agent.start()
    assert "tests-before-commit" in start.context
    assert not start.decision
    assert not start.notice
    for reply in (agent.write("src/b.py"), agent.shell("echo git commit pytest"), agent.read("README.md")):
        assert reply.silent
    assert not used.exists()
    assert agent.attempt(COMMIT).refused
    assert used.exists()


def test_start_clean_needs_no_tests_while_the_watched_files_equal_head(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT + 'start = "clean"')
    agent.write("README.md")
    assert agent.attempt(COMMIT).silent
    assert agent.attempt(f"{EDIT} && {COMMIT}").refused
    agent.shell(EDIT)
    assert "differ from HEAD" in agent.attempt(COMMIT).reason
    agent.shell("pytest")
    assert agent.attempt(COMMIT).silent


def test_a_commit_in_another_worktree_is_judged_on_that_worktrees_files(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT + 'start = "clean"')
    sandbox.git("worktree", "add", "--quiet", "../wt")
    sandbox.write("../wt/src/app.py", "untested")
    agent.shell("pytest")
    assert agent.attempt("git -C ../wt commit").refused
    assert agent.attempt("pytest && git -C ../wt commit").refused
    agent.shell("cd ../wt && pytest")
    assert agent.attempt("git -C ../wt commit").silent


def test_start_open_measures_from_the_sessions_start(gated, sandbox):
    agent = gated(TESTS_BEFORE_STOP)
    sandbox.write("src/app.py", "dirty before the session")
    agent.start()
    assert agent.stop().silent
    agent.write("src/app.py", "the agent's change")
    agent.start("compact")
    agent.prompt()
    assert agent.stop().refused
    agent.shell("pytest")
    assert agent.stop().silent


def test_start_open_goes_by_head_if_the_start_was_not_seen(gated, sandbox):
    agent = gated(TESTS_BEFORE_STOP)
    assert agent.stop().silent
    sandbox.write("src/app.py", "changed")
    assert agent.stop().refused


def test_reset_by_a_tool(gated):
    agent = gated(RESET_BY_EDIT + 'until = { command = "pytest" }')
    for edit in (
        lambda: agent.write("a.txt"),
        lambda: agent.shell(EDIT),
        lambda: agent.shell(f"pytest && {EDIT}"),
    ):
        agent.shell(f"{EDIT} && pytest")
        assert agent.attempt(COMMIT).silent
        edit()
        assert agent.attempt(COMMIT).refused


def test_a_reset_while_the_opener_runs_spoils_it(gated):
    agent = gated(RESET_BY_EDIT + 'until = { mcp = "a/b" }')
    agent.before(call := agent.mcp_call("a", "b", {}))
    agent.write("a.txt")
    assert "reset while it ran" in agent.mcp_ended(call, succeeds=True).context
    assert agent.attempt(COMMIT).refused


def test_a_refused_call_resets_nothing(gated):
    agent = gated("""
        [gate.tainted]
        block = { tool = "edit" }
        start = "open"
        reset = { mcp = "web/*" }
        [gate.never]
        block = { mcp = "web/forbidden" }
    """)
    assert agent.mcp("web", "forbidden").refused
    assert agent.write("a.txt").silent
    agent.mcp("web", "fetch", succeeds=False)
    assert agent.write("a.txt").refused


def test_expires(sandbox):
    sandbox.install(
        '[gate.g]\nblock = { tool = "edit" }\nuntil = { mcp = "a/b" }\nexpires = "1h30m"', "claude"
    )
    agent = AGENTS["claude"](sandbox)
    for minutes, is_refused in ((89, False), (91, True)):
        agent.mcp("a", "b")
        (file,) = sandbox.state.glob("sessions/*/*.json")
        (earned,) = json.loads(file.read_bytes())["earned_at"].values()
        file.write_text(file.read_text().replace(repr(earned), repr(earned - minutes * 60)))
        assert ("expired" in agent.write("a.txt").reason) == is_refused


def test_codex_tells_only_afterwards_where_a_command_ran(sandbox):
    sandbox.install(TESTS_BEFORE_COMMIT, "codex")
    sandbox.git("worktree", "add", "--quiet", "--detach", "../other tree")
    sandbox.write("src/app.py", "untested")
    agent = AGENTS["codex"](sandbox)
    agent.before(call := agent.shell_call("pytest"))
    agent.shell_ended(call, 0, sandbox.root / "other tree")
    assert agent.attempt(COMMIT).refused
    assert agent.attempt("git -C '../other tree' commit").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_an_edit_whose_files_the_line_does_not_spell_out_counts_too(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    agent.shell("pytest")
    changes = [
        *(
            "find src -name '*.py' -exec sed -i s/1/2/ {} +",
            "grep -rl 1 src | xargs sed -i s/1/2/",
            "patch -p1 <f",
        ),
        *(
            "for f in src/*.py; do sed -i s/1/2/ $f; done",
            "sed -i s/1/2/ */app.py",
            'sed -i s/1/2/ "$PWD/src/app.py"',
        ),
        *(
            "git restore .",
            "cp -r /tmp/new/. .",
            "find . -name '*.py' -delete",
            "git apply f",
            "git stash pop",
        ),
    ]
    harmless = [
        *(
            "touch src/app.py",
            "rm -rf src/__pycache__",
            "mkdir -p src/new",
            "chmod +x src/app.py",
            "cp /tmp/a.md .",
        ),
        *("git checkout -b topic", "git stash list", "git add -A"),
    ]
    assert [line for line in changes if not agent.attempt(f"{line} && {COMMIT}").refused] == []
    assert [line for line in harmless if not agent.attempt(f"{line} && {COMMIT}").silent] == []


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_run_on_other_files_earns_nothing_and_the_model_is_told(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    sandbox.write("src/app.py", "untested")
    assert "earlier command" in agent.shell("git stash && pytest && git stash pop").context
    assert "outside this project" in agent.shell("cd ~ && pytest").context
    assert agent.attempt(f"cd ~ && pytest && cd - && {COMMIT}").refused
    assert agent.attempt(COMMIT).refused


@pytest.mark.parametrize("host_name", ["claude"])
def test_worktrees_do_not_undo_each_other(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    sandbox.git("worktree", "add", "--quiet", "../wt")
    sandbox.write("../wt/src/app.py", "other")
    agent.shell("pytest")
    agent.shell("cd ../wt && pytest")
    assert agent.attempt(f"{COMMIT}; git -C ../wt commit").silent
    sandbox.write("red", "")
    agent.shell("cd ../wt && pytest")
    assert agent.attempt(COMMIT).silent
    assert agent.attempt("git -C ../wt commit").refused


@pytest.mark.parametrize("host_name", ["claude"])
@pytest.mark.parametrize("edit", [('"pytest"', '["pytest", "tox"]'), ('"src/**"', '["src/**", "lib/**"]')])
def test_editing_the_policy_forgives_no_change(gated, sandbox, edit):
    agent = gated(TESTS_BEFORE_STOP)
    agent.start()
    agent.write("src/app.py", "changed")
    sandbox.write("gatekit.toml", TESTS_BEFORE_STOP.replace(*edit))
    agent.prompt()
    assert agent.stop().refused


@pytest.mark.parametrize("host_name", ["claude"])
def test_reset_shuts_a_clean_gate_until_it_is_earned(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT + 'start = "clean"\nreset = { command = "git merge" }')
    agent.shell("git merge main")
    assert agent.attempt("git push").refused
    agent.shell("pytest")
    sandbox.write("src/app.py", "committed by a person")
    sandbox.commit_all()
    assert agent.attempt("git push").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_braces_and_classes_in_globs_are_alternatives(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT.replace('"src/**"', '"{lib,src}/**/*.{pyi, py}", "*.[ch]"'))
    for file, is_watched in (("src/app.py", True), ("a/b.h", True), ("a/b.ch", False)):
        agent.shell("pytest")
        sandbox.write(file, "changed")
        assert agent.attempt(COMMIT).refused == is_watched


@pytest.mark.parametrize("host_name", ["claude"])
def test_two_slashes_in_watch_start_at_the_project_in_a_line_too(gated, sandbox):
    sandbox.python_project()
    agent = gated('[gate.g]\nblock = { command = "ship" }\nuntil = { command = "ls" }\nwatch = "//src/**"')
    agent.shell("ls")
    assert agent.attempt("ship").silent
    assert agent.attempt("echo x >> src/app.py && ship").refused
