"""Gates on shell commands: what is refused, and what proves success."""

import pytest

from tests.support.agent import AGENTS
from tests.support.policies import NO_FORCE_PUSH, TESTS_BEFORE_COMMIT

COMMIT = "git commit -m x"


@pytest.fixture(autouse=True)
def _project(sandbox):
    sandbox.python_project()


def test_what_is_a_commit_and_what_only_mentions_one(gated):
    agent = gated(TESTS_BEFORE_COMMIT.replace(', "git push"', "") + NO_FORCE_PUSH)
    refused = [
        "git -C ../wt commit",
        "env -u X git commit",
        "ls && git push -f",
        "git push -fu origin",
        "pytest; git commit",
        "pytest | tail && git commit",
        "pytest --help && git commit",
        "pytest -k one && git commit",
        "bash <<'EOF'\ngit commit\nEOF",
        "git commit -m \"$(cat <<'EOF'\nIt's done\nEOF\n)\"",
        "g'it' co\"mm\"it",
        "git com\\\nmit",
        "/usr/bin/git $'\\x63ommit'",
    ]
    passed = [
        "grep 'git commit' f",
        "cat >f <<'EOF'\ngit commit\nEOF",
        "git push --force-with-lease",
        "git log --grep commit",
        'echo "git commit"',
        "pytest && git add -A && git commit",
    ]
    assert [line for line in refused if not agent.attempt(line).refused] == []
    assert [line for line in passed if not agent.attempt(line).silent] == []


def test_only_a_proved_success_opens_the_gate(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    assert "`pytest`" in agent.attempt(COMMIT).reason
    for line in (
        "pytest | tail",
        "pytest || true",
        "pytest; echo",
        "true || pytest",
        "pytest &",
        "pytest --version",
    ):
        reply = agent.shell(line)
        assert "does not count" in reply.context, line
        assert "run `pytest`" in reply.context
    for line in ("echo pytest", "pytest -k one", "! pytest"):
        agent.shell(line)
    sandbox.write("red", "")
    assert agent.shell("pytest").silent
    assert agent.attempt(COMMIT).refused


def test_lines_that_prove_success(gated, sandbox, host_name):
    gated(TESTS_BEFORE_COMMIT)
    sandbox.program("uv", 'shift; exec "$@"')
    for line in (
        "pytest",
        "cd src && pytest",
        "pytest && echo ok",
        "set -o pipefail; pytest | tail",
        "uv run pytest -q",
    ):
        agent = AGENTS[host_name](sandbox)
        assert agent.shell(line).silent
        assert agent.attempt(COMMIT).silent, line


def test_a_provable_failure_takes_back_what_was_earned(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    agent.shell("pytest")
    agent.shell("pytest && grep -q absent README.md")
    assert agent.attempt(COMMIT).silent, "it may have been grep that failed"
    sandbox.write("red", "")
    agent.shell("pytest")
    assert agent.attempt(COMMIT).refused


@pytest.mark.parametrize(
    ("host_name", "capture", "line", "why"),
    [
        ("claude", "PostToolUse-shell-exit1-reinterpreted", "pytest && git diff", "exited with 1"),
        ("claude", "PostToolUse-shell-background", "pytest", "background"),
        ("claude", "PostToolUse-shell-timeout-backgrounded", "pytest", "timed out"),
        ("codex", "PostToolUse-shell-exit0", "pytest", "transcript"),
        ("gemini", "AfterTool-shell-background", "pytest", "background"),
        ("gemini", "AfterTool-shell-timeout", "pytest", "did not finish"),
        ("gemini", "AfterTool-shell-signal", "pytest", "signal"),
    ],
)
def test_what_a_host_reports_as_done_is_not_success(gated, capture, line, why):
    agent = gated(TESTS_BEFORE_COMMIT)
    assert why in agent.after(agent.shell_call(line), capture).context
    assert agent.attempt(COMMIT).refused


def test_until_all_needs_each_and_names_what_is_missing(gated, sandbox):
    agent = gated("""
        [gate.checks]
        block = { command = "git commit" }
        until_all = [{ command = "pytest" }, { command = "ruff check", watch = "README.md" }]
        watch = "src/**"
    """)
    sandbox.program("ruff", "true")

    def missing():
        reason = agent.attempt(COMMIT).reason
        return [name for name in ("pytest", "ruff check") if f"`{name}`" in reason]

    assert missing() == ["pytest", "ruff check"]
    agent.shell("pytest")
    assert missing() == ["ruff check"]
    assert agent.attempt(f"ruff check && {COMMIT}").silent
    agent.shell("ruff check .")
    assert missing() == []
    sandbox.write("README.md", "changed")
    assert missing() == ["ruff check"]


def test_exact_and_cwd(gated, sandbox):
    agent = gated("""
        [gate.g]
        block = { command = "git commit" }
        until = { command = "pytest", exact = true, cwd = "src" }
        [gate.not-at-the-root]
        block = { command = "make", cwd = "." }
    """)
    for line in ("pytest", "cd src && pytest app.py", 'd=src; cd "$d" && pytest'):
        agent.shell(line)
    assert "with no further arguments in the folder src" in agent.attempt(COMMIT).reason
    agent.shell("cd src && pytest")
    assert agent.attempt(COMMIT).silent
    assert [agent.attempt(line).refused for line in ("make", "cd src && make", 'cd "$x" && make')] == [
        True,
        False,
        True,
    ]


def test_claude_reports_the_folder_where_a_line_ended(sandbox):
    sandbox.install(
        '[gate.g]\nblock = { command = "git commit" }\nuntil = { command = "pytest", cwd = "/src" }', "claude"
    )
    sandbox.write("src/src/keep", "")
    agent = AGENTS["claude"](sandbox)
    agent.before(call := agent.shell_call("pytest && cd src"))
    agent.cwd = sandbox.project / "src"
    agent.shell_ended(call, 0)
    assert agent.attempt(COMMIT).refused


def test_a_gate_on_everything_lets_its_opening_line_through_and_no_more(gated):
    agent = gated('[gate.g]\nblock = { tool = "*" }\nuntil = { command = "pytest" }')
    for line in ("ls", "cd src", "pytest; ls", "ls && pytest", "pytest $(ls)"):
        assert agent.attempt(line).refused, line
    for line in ("pytest", "cd src && env A=1 pytest -q 2>&1", "pytest && ls"):
        assert agent.attempt(line).silent, line


def test_except_is_judged_for_each_command(gated):
    agent = gated(
        '[gate.g]\nblock = { command = "git *" }\nexcept = { command = ["git status", "git diff"] }'
    )
    assert agent.attempt("git status && git diff | head").silent
    assert agent.attempt("git status && git stash").refused


def test_args_are_searched_by_regex(gated):
    agent = gated("""
        [gate.g]
        block = { mcp = "db/query", args = { sql = "(?i)drop\\\\s+table", limit = ["^0$", "null"] } }
    """)
    assert agent.mcp("db", "query", {"sql": "x; DROP  TABLE y", "limit": 0}).refused
    for arguments in (
        {"sql": "select 1", "limit": 0},
        {"sql": "drop table y", "limit": 10},
        {"sql": "drop table y"},
    ):
        assert agent.mcp("db", "query", arguments).silent


def test_a_line_that_holds_the_opener_is_told_what_is_wrong_with_it(gated):
    assert "&& and no pipe" in gated(TESTS_BEFORE_COMMIT).attempt(f"pytest -q | tail -5 && {COMMIT}").reason
