"""Gates on files, however a call names them."""

import pytest

from tests.support.agent import AGENTS

SECRETS = """
[gate.secrets]
block  = { path = [".env*", "~/.ssh/**", "config/keys/*.pem"] }
except = { path = ".env.example" }
"""


def test_a_path_is_found_in_every_kind_of_call(gated, sandbox):
    agent = gated(SECRETS)
    sandbox.write(".env", "secret")
    (sandbox.project / "innocent").symlink_to(".env")
    (sandbox.project / "keys").symlink_to(sandbox.home / ".ssh")
    for path in (
        ".env",
        "deep/er/.env.local",
        "src/../.env",
        "innocent",
        "keys/id",
        sandbox.home / ".ssh/id",
    ):
        assert agent.read(path).refused, path
        assert agent.write(path).refused, path
    refused = [
        *(
            "cat .env",
            "head -n1 < .env",
            "echo x >> .env",
            "sed -i s/a/b/ .env",
            "cp .env /tmp/x",
            "source .env",
        ),
        *(
            "cat ~/.ssh/id",
            'cat "$HOME/.ssh/id"',
            "cd config && cat keys/a.pem",
            "rm -rf config",
            "mv config old",
        ),
        "cat .env.example .env",
    ]
    passed = [
        "echo .env",
        "grep .env README.md",
        "cat .env.example",
        "ls config",
        "mv notes config",
        "cat environment",
    ]
    assert [line for line in refused if not agent.attempt(line).refused] == []
    assert [line for line in passed if not agent.attempt(line).silent] == []
    assert agent.write(".env.example").silent


def test_a_path_is_judged_from_the_root_wherever_the_agent_stands(gated, sandbox):
    agent = gated('[gate.g]\nblock = { tool = "edit", path = "/src/*.py" }')
    agent.cwd = sandbox.write("src/lib/keep", "").parent
    assert agent.write("../app.py").refused
    assert agent.write("src/app.py").silent


@pytest.mark.parametrize(
    "header",
    ["Add File: .env", "Update File: .env", "Delete File: .env", "Update File: a\n*** Move to: .env"],
)
def test_each_file_of_a_patch_counts(sandbox, header):
    sandbox.install(SECRETS, "codex")
    agent = AGENTS["codex"](sandbox)
    harmless = "*** Begin Patch\n*** Add File: .env.example\n+*** Add File: .env\n"
    assert agent.before(agent.call("apply_patch", {"command": f"{harmless}*** End Patch\n"})).silent
    patch = f"{harmless}*** {header}\n*** End Patch\n"
    assert agent.before(agent.call("apply_patch", {"command": patch})).refused
    assert agent.attempt(f"apply_patch <<'EOF'\n{patch}EOF").refused


def test_shell_commands_are_reads_and_edits_too(gated, sandbox):
    agent = gated("""
        [gate.guide-first]
        block = { tool = "edit", path = "src/**" }
        until = { tool = "read", path = "GUIDE.md" }
    """)
    sandbox.write("GUIDE.md", "Be kind.")
    assert "read `GUIDE.md`" in agent.write("src/a.py").reason
    for line in ("tee src/a.py", "echo x > src/a.py", "rm src/a.py", "cp a.py src/a.py"):
        assert agent.attempt(line).refused, line
    for line in ("cat src/a.py", "cp src/a.py a.py", "ls GUIDE.md", "cat GUIDE.md || true"):
        assert not agent.shell(line).decision, line
    assert agent.write("src/a.py").refused
    agent.read("GUIDE.md")
    assert agent.write("src/a.py").silent


def test_an_exception_does_not_cover_what_is_reached_through_it(gated, sandbox):
    agent = gated('[gate.docs-only]\nblock = { tool = "edit" }\nexcept = { path = "docs/**" }')
    sandbox.write("docs/a.md", "")
    (sandbox.project / "docs/code").symlink_to("../src")
    assert agent.write("docs/a.md").silent
    assert agent.attempt("ls 2>/dev/null").silent
    assert agent.write("docs/../src/a.py").refused
    assert agent.write("docs/code/a.py").refused


def test_a_worktree_has_the_same_paths(gated, sandbox):
    sandbox.python_project()
    agent = gated('[gate.g]\nblock = { tool = "edit", path = "/src/**" }')
    sandbox.git("worktree", "add", "--quiet", "../wt")
    assert agent.write("../wt/src/app.py").refused
    assert agent.write("../wt/README.md").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_operands_are_expanded_as_the_shell_would(gated, sandbox):
    agent = gated('[gate.g]\nblock = { tool = "read", path = [".env", "keys/a.pem"] }')
    sandbox.write(".env", "")
    sandbox.write("keys/a.pem", "")
    for line in ("cat .en*", 'cat "$PWD/.env"', "cat */?.pem"):
        assert agent.attempt(line).refused, line
    assert agent.attempt("cat * *env").silent
    assert "refuses `cat notes .env`" in agent.attempt("ls; cat notes .env").reason


@pytest.mark.parametrize(
    ("host_name", "tool", "key"), [("claude", "Grep", "path"), ("gemini", "grep_search", "dir_path")]
)
def test_searching_in_a_file_reads_it(gated, tool, key):
    agent = gated('[gate.g]\nblock = { tool = "read", path = ".env" }')
    assert agent.before(agent.call(tool, {"pattern": "KEY", key: ".env"})).refused
    assert agent.before(agent.call(tool, {"pattern": ".env", key: "src"})).silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_an_edit_of_unknown_files_is_still_an_edit(gated):
    agent = gated(
        '[gate.g]\nblock = { tool = "*" }\nexcept = [{ tool = ["read", "search"] }, { path = "docs/**" }]'
    )
    for line in ('cat a > "$f"', "sed -i s/a/b/ docs/a $f", "find . -name '*.py' -delete"):
        assert agent.attempt(line).refused, line
    assert agent.attempt("find . -name '*.py' | head > docs/list").silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_moving_a_file_into_a_folder_does_not_touch_the_rest_of_it(gated):
    agent = gated('[gate.g]\nblock = { tool = "edit", path = "src/generated/**" }')
    for line in ("mv util.py src/", "git mv util.py src/", "mv src/util.py .", "mv notes.md .claude/"):
        assert agent.attempt(line).silent, line
    assert agent.attempt("mv generated src/").refused
