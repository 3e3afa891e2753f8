"""[[on]] commands that follow an edit or another call."""

import json
import os
import shlex
import sys
import threading
import time
from types import SimpleNamespace

import pytest

from gatekit._hook import late_handlers
from gatekit._system import shell_command
from tests.support.agent import AGENTS, ALL_HOSTS

NOTE = """printf '%s\\0' "$PWD" {paths} >> ~/seen"""
LINT = "! grep -Hn bad {paths}"


def on_edit(run, path='"*.py"', more=""):
    return f"[[on]]\nevent = 'edit'\npath = {path}\nrun = '''{run}'''\n{more}\n"


def on_tool(match, run):
    return f"[[on]]\nevent = 'tool'\nmatch = {match}\nrun = '''{run}'''\n"


def seen(sandbox):
    """What NOTE was given since the last call. The project's root, as the folder, is left out."""
    file = sandbox.home / "seen"
    words = file.read_text().split("\0")[:-1] if file.exists() else []
    file.unlink(missing_ok=True)
    return [word for word in words if word != str(sandbox.project)]


@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_it_formats_and_reports_without_blocking(session, sandbox, host_name):
    agent = session(on_edit("sed -i s/ugly/neat/ {paths} && " + LINT), host_name)
    agent.start()
    reply = agent.write("src/a.py", "ugly\n")
    assert sandbox.read("src/a.py") == "neat\n"
    assert reply.silent == (host_name != "qwen")
    reply = agent.shell("echo bad > src/b.py")
    assert not reply.decision
    assert "src/b.py:1:bad" in (agent.stop().reason if host_name == "kimi" else reply.context)


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_failure_quotes_the_line_with_its_files(gated):
    agent = gated(on_edit('true "{paths}" && false {paths}'))
    assert "`true 'a b.py' && false 'a b.py'` exited with 1" in agent.write("a b.py").context
    said = agent.shell("echo 1 | tee 1.py 2.py 3.py 4.py 5.py 6.py").context
    assert "&& false 1.py 2.py 3.py 4.py 5.py ...` exited" in said


@pytest.mark.parametrize("host_name", ["claude"])
def test_an_odd_name_stays_one_harmless_argument(gated, sandbox):
    agent = gated(on_edit(NOTE))
    plain = ["a b.py", 'it\'s "so".py', "a$(touch pwned)`touch pwned`$HOME.py", "é.py"]
    odd = ["-rf.py", "--config=x.py", "@args.py", "+cmd.py", "a=b.py", " a.py"]
    assert agent.write(odd[0]).silent
    assert agent.write(worst := "\n*".join(plain)).silent
    assert seen(sandbox) == [f"./{odd[0]}", worst]
    assert agent.shell(f"echo 1 | tee -- {shlex.join(plain + odd)}").silent
    assert seen(sandbox) == plain + [f"./{name}" for name in odd]
    assert not (sandbox.project / "pwned").exists()


@pytest.mark.parametrize("host_name", ["claude"])
def test_the_shim_passes_only_calls_that_name_no_such_file(gated, sandbox):
    agent = gated(on_edit(NOTE))
    agent.start()
    sandbox.write("src/a.py", "1\n")
    agent.shell("sed -i s/1/2/ src/*")
    call = agent.shell_call("cd src && echo 3 > a.py")
    agent.before(call)
    agent.cwd = sandbox.project / "src"  # Claude Code reports where the line has ended.
    agent.shell_ended(call, 0)
    assert seen(sandbox) == ["src/a.py", "src/a.py"]
    sandbox.program("spy", "touch ~/started")
    for record in sandbox.state.glob("**/runtime"):
        record.write_text(f"{sandbox.bin / 'spy'}\n" + record.read_text().partition("\n")[2])
    agent.write("notes.md")
    agent.shell("ls")
    assert not (sandbox.home / "started").exists()
    agent.write("b.py")
    assert (sandbox.home / "started").exists()


def test_a_patch_gives_the_files_that_are_left_and_match_in_one_run(session, sandbox):
    agent = session(on_edit("echo {paths} >> ~/runs"), "codex")
    parts = ["Add File: a.py\n+1", "Delete File: gone.py", "Add File: b.md\n+1"]
    parts += ["Update File: old.py\n*** Move to: new.py\n@@\n-1\n+2"]
    patch = "*** Begin Patch\n" + "".join(f"*** {part}\n" for part in parts) + "*** End Patch\n"
    for name in ("a.py", "b.md", "new.py"):
        sandbox.write(name, "")
    assert agent.after(agent.call("apply_patch", {"command": patch}), agent.write_capture).silent
    assert (sandbox.home / "runs").read_text() == "a.py new.py\n"


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("sed -i s/1/2/ a.py b.py", ["a.py", "b.py"]),
        ("cat a.py > c.py", ["c.py"]),
        ("mv a.py c.py", ["c.py"]),
        ("echo 2 > a.py; false", ["a.py"]),
        ("false && echo 2 > a.py", []),
        ("true || echo 2 > a.py", []),
        ("sed -i nonsense a.py", []),
        ("cat a.py", []),
        ("chmod +x a.py", []),
        ("rm a.py", []),
        ("echo 2 > ../outside.py", []),
        ("git restore a.py", []),
    ],
)
def test_which_shell_lines_are_edits(session, sandbox, line, files):
    agent = session(on_edit(NOTE))
    sandbox.program("git", "true")
    written = [sandbox.write(name, "1\n").stat().st_ctime for name in ("a.py", "b.py")]
    agent.start()
    (state,) = sandbox.state.glob("sessions/*/*.json")
    state.write_text(json.dumps(json.loads(state.read_text()) | {"started": max(written) + 1e-4}))
    while (sandbox.write("tick", "").stat().st_ctime) < max(written) + 1e-3:
        pass  # File times are coarse.
    assert agent.shell(line).silent
    assert seen(sandbox) == files


def test_a_failed_edit_and_a_folder_set_nothing_off(session, sandbox):
    agent = session(on_edit("touch ~/ran"))
    sandbox.write("a.py", "")
    agent.after(agent.write_call("a.py", ""), "PostToolUseFailure-read-missing")
    agent.shell("mkdir b.py; cp -r b.py c.py")
    assert not (sandbox.home / "ran").exists()


def test_each_worktree_gets_its_own_run(session, sandbox):
    sandbox.python_project()
    sandbox.git("worktree", "add", "--quiet", "trees/w")
    agent = session(on_edit(NOTE + '; [ "$PWD" = "$GATEKIT_ROOT" ]', '"src/*.py"'))
    assert agent.shell("sed -i s/1/2/ trees/w/src/app.py src/app.py").silent
    assert seen(sandbox) == [f"{sandbox.project}/trees/w", "src/app.py", "src/app.py"]


def test_a_failure_is_bounded_plain_and_logged_without_its_output(session, sandbox):
    noisy = "awk 'BEGIN { for (;n<99999;n++) print n }'; printf '\\033[31mse''cret\\033[0m' >&2; exit 3"
    reply = session(on_edit(noisy) + on_edit("echo fine") + on_edit("exit 4")).write("a.py")
    first, second = reply.context.split("\ngatekit: ")
    assert first.startswith("gatekit: after the edit of a.py, `awk")
    assert "exited with 3" in first
    assert first.endswith("\n99998\nsecret")
    assert len(first) < 1000
    assert second == "after the edit of a.py, `exit 4` exited with 4."
    log = (sandbox.state / "log.jsonl").read_text()
    assert "exited with 3" in log
    assert "cret" not in log


def test_a_timeout_is_told_and_blocks_nothing(session):
    reply = session(on_edit("sleep 60", more="timeout = 0.1")).write("a.py")
    assert not reply.decision
    assert "did not end within 0.1 seconds" in reply.context


def test_qwen_is_told_to_read_only_a_file_that_has_changed(session):
    agent = session(on_edit("! grep -q ugly {paths} || sed -i s/ugly/neat/ {paths}"), "qwen")
    assert agent.write("a.py", "neat\n").silent
    assert "changed a.py. Read it again" in agent.write("a.py", "ugly\n").context


def test_a_tool_handler_follows_its_calls_however_they_end(session, sandbox):
    agent = session(
        on_tool("{ command = 'uv add' }", "cat > ~/event; echo Lock it.; exit 1")
        + on_tool("{ mcp = 'db/*' }", "echo x >> ~/calls")
        + on_tool("{ tool = 'read', path = '*.md' }", NOTE)
    )
    assert agent.shell("echo uv add").silent
    assert "Lock it." in agent.shell("uv add requests").context
    event = json.loads((sandbox.home / "event").read_text())
    assert (event["event"], event["command"]) == ("tool", "uv add requests")
    assert agent.mcp("db", "apply", succeeds=False).silent
    agent.mcp("other", "apply")
    assert (sandbox.home / "calls").read_text() == "x\n"
    sandbox.write("a.md", "")
    agent.read("a.md")
    agent.read("missing.md")
    assert seen(sandbox) == ["a.md"]


@pytest.mark.parametrize("host_name", ["cursor"])
def test_cursor_hears_at_the_stop_of_a_failure_after_an_mcp_call(gated):
    agent = gated(on_tool("{ mcp = 'db/*' }", "echo Out of date.; exit 1"))
    assert agent.mcp("db", "apply").silent
    assert "Out of date." in agent.stop().reason
    assert agent.stop().silent


def test_kimi_hears_of_a_failure_once_with_a_refusal_or_a_stop(session):
    agent = session(on_edit(LINT) + "[gate.g]\nblock = { command = 'deploy' }", "kimi")
    agent.write("a.py", "bad\n")
    assert "a.py:1:bad" in agent.attempt("deploy").reason
    assert agent.stop().silent
    agent.write("b.py", "bad\n")
    assert "b.py:1:bad" in agent.stop().reason
    assert agent.stop().silent


def test_kimi_does_not_hear_of_what_was_mended_or_removed(session):
    agent = session(on_edit(LINT), "kimi")
    for name in ("mended.py", "removed.py", "left.py"):
        agent.write(name, "bad\n")
    agent.shell("echo bad | tee one.py two.py")
    agent.write("mended.py", "good\n")
    agent.write("left.py", "\nbad\n")
    agent.write("one.py", "good\n")
    agent.shell("rm removed.py")
    told = [line for line in agent.stop().reason.splitlines() if line.endswith(":bad")]
    assert told == ["one.py:1:bad", "two.py:1:bad", "left.py:2:bad"]


def test_kimis_next_call_waits_for_a_running_formatter(session, sandbox, monkeypatch):
    """The formatter goes on only once the next hook is seen to wait."""
    for name in ("started", "go"):
        os.mkfifo(sandbox.home / name)
    slow = "echo > ~/started; read _ < ~/go; sed -i s/ugly/neat/ {paths}"
    agent = session(on_edit(slow, more="timeout = 30"), "kimi")
    late = threading.Thread(target=agent.write, args=("a.py", "ugly\n"), daemon=True)
    late.start()
    (sandbox.home / "started").read_text()
    releases = [lambda: (sandbox.home / "go").write_text("\n")]
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: releases and releases.pop()())
    monkeypatch.setattr(late_handlers, "time", clock)
    assert agent.before(agent.read_call("a.py")).silent
    assert sandbox.read("a.py") == "neat\n"
    late.join()


def test_kimis_next_hook_stands_in_for_one_that_is_late_or_was_killed(session, sandbox):
    agent = session(on_edit(f"{NOTE}; {LINT}") + on_tool("{ command = 'uv add' }", "cat >> ~/event"), "kimi")
    first, second = (agent.write_call(name, "") for name in ("a.py", "b.py"))
    for call in (first, second, agent.shell_call("uv add x"), agent.write_call("never.py", "")):
        assert agent.before(call).silent  # One reply's calls are all announced before any runs.
    sandbox.write("a.py", "good\n")
    agent.before(agent.read_call("a.py"))
    assert seen(sandbox) == ["a.py"]
    agent.after(first, agent.write_capture)
    assert seen(sandbox) == []
    assert not (sandbox.home / "event").exists()
    sandbox.write("b.py", "bad\n")
    assert "b.py:1:bad" in agent.stop().reason
    assert json.loads((sandbox.home / "event").read_text())["command"] == "uv add x"
    agent.prompt()
    sandbox.write("never.py", "bad\n")
    assert agent.stop().silent


def test_uninstall_leaves_no_marker(sandbox):
    sandbox.install(on_edit("true"), "kimi")
    AGENTS["kimi"](sandbox).write("a.py")
    assert [*sandbox.state.glob("sessions/*/*.busy")]
    sandbox.gatekit("uninstall")
    assert not (sandbox.state / "sessions").exists()


def test_a_command_that_prints_without_end_is_ended(session, monkeypatch):
    monkeypatch.setattr(shell_command, "_MOST_PRINTED", 1 << 20)
    reply = session(on_edit("head -c 2000000 /dev/zero; sleep 60", more="timeout = 60")).write("a.py")
    assert "was ended for printing more than 1 MB" in reply.context


def test_a_child_left_in_the_background_neither_holds_the_hook_nor_is_ended(session, sandbox):
    os.mkfifo(fifo := sandbox.home / "fifo")
    assert session(on_edit("{ echo More.; echo Alive. > ~/fifo; } &")).write("a.py").silent
    assert fifo.read_text() == "Alive.\n"


def test_a_command_still_times_out_once_its_hook_is_killed(sandbox):
    """The command holds a FIFO open for as long as it lives. Its hook dies while it waits for it."""
    os.mkfifo(fifo := sandbox.project / "fifo")
    hook = """if True:
        import os, time
        from gatekit._system.shell_command import run_command, shell_words
        time.sleep = lambda _: os.path.exists("began") and os.kill(os.getpid(), 9)
        run_command(shell_words("exec 3> fifo; : > began; sleep 30; echo Outlived. >&3"), ".", {}, b"", 1)
    """
    with open(os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)) as held:
        assert not sandbox.run(sys.executable, "-c", hook).stderr
        os.set_blocking(held.fileno(), True)
        assert held.read() == ""


def test_kimis_credit_is_saved_before_a_command_starts(session, sandbox):
    gate = "[gate.g]\nblock = { event = 'stop' }\nuntil = { command = 'true' }\n"
    copy = "cp ~/.local/state/gatekit/sessions/*/*.json ~/meanwhile"
    agent = session(gate + on_tool("{ command = 'true' }", copy), "kimi")
    agent.shell("true")
    (state,) = sandbox.state.glob("sessions/*/*.json")
    (sandbox.home / "meanwhile").replace(state)  # As if the hook had been killed then.
    assert agent.stop().silent


def test_kimis_one_refusal_of_a_stop_carries_all_that_it_must_hear(session):
    gate = "[gate.{0}]\nblock = {{ event = 'stop' }}\nuntil = {{ command = 'echo {0}' }}\n"
    at_stop = "[[on]]\nevent = 'stop'\nrun = 'echo Sum it up.'\n"
    agent = session(on_edit(LINT) + at_stop + gate.format("one") + gate.format("two"), "kimi")
    agent.shell("echo one")
    agent.write("a.py", "bad\n")
    reason = agent.stop().reason
    for told in ('gate "two" refuses', "a.py:1:bad", "**one**: Before ending your turn, run `echo one`"):
        assert reason.count(told) == 1
    assert "**two**" not in reason
    agent.prompt()
    agent.shell("echo two")
    agent.write("b.py", "bad\n")
    reason = agent.stop().reason
    assert all(told in reason for told in ("Sum it up.", "b.py:1:bad", "**one**", "**two**"))


def test_a_shell_edit_may_name_a_file_with_a_newline_or_a_wildcard(session, sandbox):
    agent = session(on_edit(NOTE))
    for name in ("i.py", "app/s/page.py", "app/[slug]/page.py"):
        sandbox.write(name, "1\n")
    names = ["two\nlines.py", "[id].py", "*.py", "app/[slug]/page.py"]
    assert agent.shell(f"echo 1 | tee {shlex.join(names)}").silent
    assert seen(sandbox) == ["two\nlines.py", "./[id].py", "./*.py", "app/[slug]/page.py"]
    assert agent.shell("sed -i s/1/2/ app/[st]/*.py").silent
    assert seen(sandbox) == ["app/s/page.py"]
