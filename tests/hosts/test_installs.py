"""What an install does to the real hosts, beside the gates themselves."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from gatekit_installer._hosts import codex_trust
from tests.hosts.drivers import Mcp, Shell
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH

NO_TOUCH = '[gate.hands-off]\nblock = { command = "touch" }\n'
OWN_INSTRUCTIONS = {"claude": "AGENTS.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"}


def install(sandbox, host, *flags):
    sandbox.gatekit("install", host.name, "--yes", "--trust", *flags)


def assert_gated(sandbox, host, **options):
    transcript = host.play(Shell("touch made"), **options)
    assert "hands-off" in transcript.results[0], transcript.output
    assert not [*sandbox.root.glob("**/made")]


@pytest.mark.parametrize("has_own_file", [True, False])
def test_instructions_and_skills_reach_the_model_beside_the_users_own(sandbox, host, has_own_file):
    sandbox.init_git()
    sandbox.write("gatekit.toml", f'instructions = "docs/ours.md"\nskills = ["skills/*"]\n{CLASSIFY_FIRST}')
    sandbox.write(
        "docs/ours.md", "OUR-START call {mcp:demo/lookup}.\n" + "Some more words.\n" * 400 + "OUR-END"
    )
    sandbox.write("skills/our-skill/SKILL.md", "---\nname: our-skill\ndescription: Ours\n---\nText.\n")
    sandbox.write(
        f".{host.name}/skills/their-skill/SKILL.md",
        "---\nname: their-skill\ndescription: Theirs\n---\nText.\n",
    )
    theirs = ["their-skill"]
    if has_own_file:
        sandbox.write(OWN_INSTRUCTIONS[host.name], "THEIR-FILE\n")
        theirs.append("THEIR-FILE")
    if host.name == "codex":
        sandbox.write(sandbox.home / ".codex/config.toml", 'developer_instructions = "THEIR-SETTING"\n')
        theirs.append("THEIR-SETTING")
    install(sandbox, host)
    context = host.play().context
    ours = [f"OUR-START call {host.wire_name('demo', 'lookup')}.", "OUR-END", "our-skill", "classify-first"]
    assert [text for text in ours + theirs if text not in context] == []


def test_a_committed_install_holds_in_a_subfolder_a_worktree_and_after_git_clean(sandbox, host):
    sandbox.python_project()
    sandbox.write("gatekit.toml", NO_TOUCH)
    install(sandbox, host)
    sandbox.commit_all()
    if host.name == "gemini":
        assert "NOT gated" in sandbox.gatekit("status", cwd=sandbox.project / "src").stdout
    else:
        assert_gated(sandbox, host, cwd="src")
    sandbox.git("clean", "-xfd")
    assert_gated(sandbox, host)
    if host.name == "codex":
        assert_gated(sandbox, host, cwd="src")
    else:  # Claude Code needs its personal copy of the hooks there, which git has just deleted.
        assert "NOT gated" in sandbox.run(sandbox.command, "status", cwd=sandbox.project / "src").stdout
    sandbox.git("worktree", "add", "--quiet", "trees/wt")
    assert_gated(sandbox, host, cwd="trees/wt")
    if host.name != "gemini":  # It trusts by folder, and will not start in a new one.
        sandbox.git("worktree", "add", "--quiet", "../sibling")
        assert_gated(sandbox, host, cwd="../sibling")


@pytest.mark.parametrize("scope", ["user", "local"])
def test_other_scopes(sandbox, host, scope):
    sandbox.python_project()
    policy = sandbox.write(sandbox.home / ".config/gatekit/gatekit.toml", CLASSIFY_FIRST + NO_TOUCH)
    if scope == "local" and host.name != "claude":
        done = sandbox.gatekit("install", host.name, "--scope=local", "--policy", policy, expect=1)
        assert "no local scope" in done.stderr
        return
    install(sandbox, host, f"--scope={scope}", "--policy", policy)
    sandbox.env["GEMINI_CLI_TRUST_WORKSPACE"] = (
        "true"  # It runs no hook at all in a folder that it does not trust.
    )
    results = host.play(
        Shell("ls"), Mcp("demo", "intent_classify"), Shell("ls"), Shell("touch made"), cwd="src"
    ).results
    assert "classify-first" in results[0]
    assert "app.py" in results[2]
    assert "hands-off" in results[3]
    assert sandbox.git("status", "--porcelain") == ""


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_removing_our_codex_hook_leaves_a_later_one_running(sandbox, host):
    sandbox.init_git()
    config = sandbox.write(
        sandbox.home / ".codex/config.toml", f'[projects."{sandbox.project}"]\ntrust_level = "trusted"\n'
    )
    sandbox.write("gatekit.toml", NO_FORCE_PUSH)
    install(sandbox, host)
    file = sandbox.project / ".codex/hooks.json"
    hooks = json.loads(file.read_text())
    for name in ("trusted", "untrusted"):
        hooks["hooks"]["PreToolUse"].append(
            {"hooks": [{"type": "command", "command": f"touch {name}", "timeout": 9}]}
        )
    file.write_text(json.dumps(hooks))
    key, identity = next(
        each for each in codex_trust.hooks_in(hooks, file) if "touch trusted" in str(each[1])
    )
    with config.open("a") as trust:
        trust.write(f'[hooks.state."{key[-1]}"]\ntrusted_hash = "{codex_trust.hash_of(identity)}"\n')
    sandbox.gatekit("uninstall")
    host.play(Shell("true"))
    assert [path.name for path in sandbox.project.glob("*trusted")] == ["trusted"]


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_the_opening_tool_needs_no_approval_in_codexs_sandbox(sandbox, host):
    sandbox.write("gatekit.toml", CLASSIFY_FIRST)
    install(sandbox, host)
    flags = ["-c", 'sandbox_mode="read-only"']
    opener, other = host.play(Mcp("demo", "intent_classify"), Mcp("demo", "lookup"), flags=flags).results
    assert "intent_classify OK" in opener
    assert "lookup OK" not in other


def test_servers_get_their_variables(sandbox, host):
    seen = []

    class Recorder(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append((self.headers["X-Key"], self.headers["Authorization"], self.headers["X-Plain"]))
            self.send_error(500)

    sandbox.env["MY_KEY"] = "made-up"
    sandbox.program("spy", 'echo "$MY_KEY $PLAIN" > ~/seen; exec demo-mcp')
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        policy = f"""
            [mcp.demo]
            command = "spy"
            env = {{ MY_KEY = "${{MY_KEY}}", PLAIN = "text" }}
            [mcp.web]
            url = "http://127.0.0.1:{server.server_port}/mcp"
            headers = {{ X-Key = "${{MY_KEY}}", Authorization = "Bearer ${{MY_KEY}}", X-Plain = "text" }}
        """
        assert "plain text" not in sandbox.install(policy, host.name).stderr
        host.play(Mcp("demo", "lookup"))
        server.shutdown()
    assert (sandbox.home / "seen").read_text() == "made-up text\n"
    assert seen[0] == ("made-up", "Bearer made-up", "text")
