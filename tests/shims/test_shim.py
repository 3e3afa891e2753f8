"""The shim: when it answers by itself, and what happens when it or the runtime is broken."""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
import time

import pytest

from gatekit import evaluate
from tests.shell.lines import generate
from tests.support.agent import AGENTS, ALL_HOSTS, encode
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH, REFER_BEFORE_STOP, TESTS_BEFORE_COMMIT

SHELLS = {"dash": ["dash"], "bash": ["bash"], "ash": ["busybox", "ash"], "zsh": ["zsh", "-f"]}
ROUNDS = int(os.environ.get("GATEKIT_TEST_ROUNDS", "1"))
STOP_GATE = '[gate.s]\nblock = { event = "stop" }\n'
PATH_GATE = '[gate.p]\nblock = { path = ".env" }\n'
HANDED_OVER = "handed over"


def needs(program):
    """CI installs them all, so there a missing one is a failure. Only Linux has busybox."""
    found = shutil.which(program)
    is_expected = os.environ.get("CI") and (program != "busybox" or sys.platform == "linux")
    if not found and not is_expected:
        pytest.skip(f"{program} is not installed")
    assert found, f"{program} is not installed"
    return found


@pytest.fixture(params=SHELLS)
def shell(request):
    program, *arguments = SHELLS[request.param]
    return [needs(program), *arguments]


def replace_interpreter(sandbox, script):
    sandbox.program("stand-in", script)
    for record in sandbox.state.glob("**/runtime"):
        record.write_text(f"{sandbox.bin / 'stand-in'}\n" + record.read_text().partition("\n")[2])


def spy_on_interpreter(sandbox):
    """In place of Python: keeps the payload that it is handed, and says that it ran."""
    keep = '{ printf %s "$GATEKIT_HEAD"; cat; } > ~/payload'
    replace_interpreter(sandbox, f"""{keep}; echo '{{"systemMessage": "{HANDED_OVER}"}}'""")


def test_unrelated_calls_never_start_python(gated, sandbox, shell):
    agent = gated(TESTS_BEFORE_COMMIT + NO_FORCE_PUSH)
    agent.shell_command = shell
    spy_on_interpreter(sandbox)
    for line in (
        "ls -la",
        "git status",
        "echo \"it's $HOME\" | grep -c 'é\\|x' > /dev/null 2>&1\ntrue",
        "false",
    ):
        reply = agent.shell(line)
        assert (reply.silent, reply.hooks_run) == (True, 2), line
    assert agent.write("src/new.py", "text\n" * 2000).silent
    assert agent.attempt("git commit").notice == HANDED_OVER


# Not Cursor or Devin: whether their session id comes ahead of the input is not known.
@pytest.mark.parametrize("host_name", [host for host in ALL_HOSTS if host not in ("cursor", "devin")])
def test_an_open_gate_starts_no_python_and_a_shut_one_does(gated, sandbox, host_name, shell):
    agent, other = gated(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT), AGENTS[host_name](sandbox)
    agent.shell_command = other.shell_command = shell
    agent.mcp("demo", "intent_classify")
    assert other.write("a.txt").refused
    spy_on_interpreter(sandbox)
    uses = (
        lambda a: a.read("README.md"),
        lambda a: a.write("a.txt"),
        lambda a: a.mcp("demo", "intent_classify"),
    )
    assert all(use(agent).silent for use in uses)
    assert all(HANDED_OVER in use(other).notice for use in uses)


@pytest.mark.parametrize("size", [10, 16_300, 32_700, 40_000, 300_000])
@pytest.mark.parametrize("host_name", ["codex"])
def test_the_payload_reaches_the_evaluator_whole(gated, sandbox, shell, size):
    agent = gated(NO_FORCE_PUSH)
    agent.shell_command = shell
    padding = 'é\U0001f600 \\ \x81%s * "$x" \'}},"'.encode() * (size // 25 + 1)
    payload = agent.payload(
        agent.pre_capture, **agent.shell_call(f"# {padding[:size].decode(errors='ignore')}\ngit push -f")
    )
    assert "no-force-push" in agent.fire(payload).reason
    spy_on_interpreter(sandbox)
    agent.fire(payload)
    assert (sandbox.home / "payload").read_bytes() == encode(payload)


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_payload_that_trickles_through_a_socket_is_judged_whole(gated, sandbox, shell):
    agent = gated(NO_FORCE_PUSH)
    data = encode(agent.payload(agent.pre_capture, **agent.shell_call("echo ${a:-${b}}; git push -f")))
    ours, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_STREAM)
    (command,) = agent.commands("PreToolUse", "Bash")
    # A dd that returns short, just where the text so far looks like a whole payload.
    sandbox.program("dd", f"exec {shutil.which('dd')} bs=1 count={data.index(b'}}') + 2}")
    with ours, theirs:
        ours.sendall(data + b"\n")
        ours.shutdown(socket.SHUT_WR)
        done = subprocess.run(
            [*shell, "-c", command], stdin=theirs, env=sandbox.env | agent.env(), capture_output=True
        )
    assert b"no-force-push" in done.stdout


@pytest.mark.parametrize("host_name", ["codex"])
def test_arguments_cannot_pose_as_the_tool_or_the_session(gated, sandbox, host_name):
    opened = gated(CLASSIFY_FIRST + '[gate.g]\nblock = { mcp = "db/*" }')
    opened.mcp("demo", "intent_classify")
    assert opened.mcp("db", "drop", {"tool_name": "Bash", "tool_response": ""}).refused
    assert AGENTS[host_name](sandbox).mcp("x", "y", {"session_id": opened.session}).refused


@pytest.mark.parametrize("host_name", ["claude", "codex"])
def test_it_never_passes_what_the_evaluator_refuses(gated, sandbox, host_name, shell, monkeypatch):
    agent = gated('[gate.g]\nblock = { command = "git commit" }' + NO_FORCE_PUSH)
    agent.shell_command = shell
    spy_on_interpreter(sandbox)
    monkeypatch.setenv("HOME", str(sandbox.home))
    rng, refused, passed = random.Random(f"{host_name}{shell[-1]}"), 0, 0
    spellings = [
        "rm gate''kit.toml",
        "tee .clau\\de/settings.json",
        "gate\\\nkit lift",
        "git\tcommit",
        "g$''it c\\ommit",
    ]
    for line in [*spellings, *(generate(rng) for _ in range(150 * ROUNDS))]:
        payload = agent.payload(agent.pre_capture, **agent.shell_call(line))
        data = rng.choice([encode(payload), json.dumps(payload).encode() + b"\n"])
        is_refused = bool(evaluate(data, host=host_name, cwd=sandbox.project).decision)
        is_passed = agent.send("PreToolUse", "Bash", data).silent
        assert not (is_refused and is_passed), line
        refused, passed = refused + is_refused, passed + is_passed
    assert refused > 30
    assert passed > 10


OTHER_SPELLINGS = {
    "npm install": "npm i",
    "cargo test": "cargo t",
    "docker rmi": "docker image rm a",
    "gh release create": "gh release new",
    "git reset --hard": "git reset --h",
    "git clean --force": "git clean -df",
    "vitest run": "pnpm vitest run",
    "terraform apply": "proxy terraform apply",
}


@pytest.mark.parametrize("host_name", ["claude"])
def test_it_hands_over_each_spelling_that_the_evaluator_refuses(gated, sandbox, host_name, monkeypatch):
    block = f'[{{ command = {json.dumps([*OTHER_SPELLINGS])} }}, {{ git = ["commit", "pr"] }}]'
    agent = gated(f"protect = false\n[gate.g]\nblock = {block}")
    spy_on_interpreter(sandbox)
    monkeypatch.setenv("HOME", str(sandbox.home))
    for line in (*OTHER_SPELLINGS.values(), "proxy git rebase --con", "rtk gh pr new"):
        data = encode(agent.payload(agent.pre_capture, **agent.shell_call(line)))
        assert evaluate(data, host=host_name, cwd=sandbox.project).decision, line
        assert agent.send("PreToolUse", "Bash", data).notice == HANDED_OVER, line
    assert agent.attempt("git status --force").silent


@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_rendered_shims_and_commands_pass_shellcheck(gated, sandbox, host_name):
    agent = gated(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT + STOP_GATE + PATH_GATE)
    commands = {hook[2] for file in agent.config_files() if file.exists() for hook in agent.hooks(file)}
    files = [sandbox.write(f"command{number}.sh", command) for number, command in enumerate(commands)]
    shellcheck = needs("shellcheck")
    done = sandbox.run(shellcheck, f".gatekit/gatekit/{host_name}.sh")
    assert done.returncode == 0, done.stdout
    # A command is meant to go on after a failed `cd`, and finds the shim only as it runs.
    # Kimi Code's also compares folders with `-ef`, on which the shim relies too.
    excluded = "SC1090,SC1091,SC2164" + ",SC3013" * (host_name == "kimi")
    done = sandbox.run(shellcheck, "--shell=sh", f"--exclude={excluded}", *files)
    assert done.returncode == 0, done.stdout


def test_without_a_runtime_only_what_a_gate_might_block_is_refused(gated, sandbox, shell):
    agent = gated(TESTS_BEFORE_COMMIT + REFER_BEFORE_STOP)
    agent.shell_command = shell
    shutil.rmtree(sandbox.state)
    assert "gatekit install" in agent.attempt("git commit").reason
    assert agent.attempt("ls").silent
    assert agent.attempt("pytest").silent
    for reply in (agent.start(), agent.prompt(), agent.stop()):
        assert not reply.decision
        assert "gatekit install" in reply.notice


def test_gatekit_on_the_path_stands_in_and_restores_the_fast_way(gated, sandbox):
    agent = gated(TESTS_BEFORE_COMMIT)
    shutil.rmtree(sandbox.state)
    (sandbox.bin / "gatekit").symlink_to(sandbox.command)
    assert "tests-before-commit" in agent.attempt("git commit").reason
    (sandbox.bin / "gatekit").unlink()
    assert "tests-before-commit" in agent.attempt("git commit").reason


@pytest.mark.parametrize("script", ["echo Traceback >&2; exit 1", "kill -9 $$"])
@pytest.mark.parametrize("on_error", ["deny", "allow"])
def test_an_evaluator_that_dies_gives_the_on_error_reply(gated, sandbox, script, on_error):
    agent = gated(f'on_error = "{on_error}"\n' + CLASSIFY_FIRST)
    replace_interpreter(sandbox, script)
    reply = agent.attempt("ls")
    assert reply.refused == (on_error == "deny")
    assert "gatekit install" in reply.reason + reply.notice


DAMAGE = {
    "CRLF": lambda shim: shim.write_bytes(shim.read_bytes().replace(b"\n", b"\r\n")),
    "merge markers": lambda shim: shim.write_text(
        "<<<<<<< HEAD\n" + shim.read_text() + "=======\n>>>>>>> theirs\n"
    ),
    "emptied": lambda shim: shim.write_text(""),
    "deleted": lambda shim: shim.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("host_name", ["gemini", "claude"])
def test_a_damaged_shim_opens_nothing_and_loops_no_stop(gated, sandbox, host_name, shell, damage):
    agent = gated(NO_FORCE_PUSH + REFER_BEFORE_STOP)
    agent.shell_command = shell
    sandbox.remove_launcher()
    DAMAGE[damage](sandbox.project / f".gatekit/gatekit/{host_name}.sh")
    assert agent.attempt("git push -f").refused
    assert not agent.stop().decision
    (sandbox.bin / "gatekit").symlink_to(sandbox.command)
    assert "no-force-push" in agent.attempt("git push -f").reason
    assert agent.attempt("ls").silent


@pytest.mark.parametrize("ending", ["", "<<<<<<< HEAD\n)\n"])
@pytest.mark.parametrize("host_name", ["codex"])
def test_a_shim_that_breaks_off_half_way_opens_nothing_and_loops_no_stop(gated, sandbox, shell, ending):
    agent = gated(NO_FORCE_PUSH + REFER_BEFORE_STOP)
    agent.shell_command = shell
    sandbox.remove_launcher()
    shim = sandbox.project / ".gatekit/gatekit/codex.sh"
    shim.write_text(shim.read_text().partition("recorded() {")[0] + ending)
    assert agent.attempt("git push -f").refused
    assert not agent.stop().decision


@pytest.mark.parametrize("on_error", ["deny", "allow"])
@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_with_no_shim_and_no_gatekit_on_error_decides(gated, sandbox, host_name, on_error):
    agent = gated(f'on_error = "{on_error}"\n{NO_FORCE_PUSH}')
    (sandbox.project / f".gatekit/gatekit/{host_name}.sh").unlink()
    sandbox.remove_launcher()
    reply = agent.attempt("git push -f")
    assert reply.refused == (on_error == "deny")
    assert not reply.refused or "the user runs gatekit install" in reply.reason
    (sandbox.bin / "gatekit").symlink_to(sandbox.command)
    assert "no-force-push" in agent.attempt("git push -f").reason


@pytest.mark.parametrize("host_name", ALL_HOSTS)
def test_with_no_shim_a_gatekit_that_prints_and_fails_spoils_no_refusal(gated, sandbox, host_name):
    agent = gated(NO_FORCE_PUSH)
    (sandbox.project / f".gatekit/gatekit/{host_name}.sh").unlink()
    sandbox.program("gatekit", "echo 'No version is set for gatekit'; exit 1")
    assert agent.attempt("git push -f").refused


@pytest.mark.parametrize("host_name", ["codex"])
def test_a_shim_that_leaves_the_answer_to_the_hook_command_opens_nothing(gated, sandbox, shell):
    agent = gated(NO_FORCE_PUSH)
    agent.shell_command = shell
    older = '[ -z "${ZSH_VERSION-}" ] || emulate sh\nrecorded() { false; }\nrecorded\n'
    sandbox.write(".gatekit/gatekit/codex.sh", older)
    assert agent.attempt("git push -f").refused


@pytest.mark.parametrize("on_error", ["deny", "allow"])
@pytest.mark.parametrize("host_name", [host for host in ALL_HOSTS if host != "kimi"])  # Nobody commits its.
def test_committed_hook_commands_are_short_enough_to_review(gated, on_error):
    handlers = '[[on]]\nevent = "session-end"\nrun = "true"\n'
    agent = gated(f'on_error = "{on_error}"\n{CLASSIFY_FIRST}{TESTS_BEFORE_COMMIT}{STOP_GATE}{handlers}')
    commands = [hook[2] for file in agent.config_files() if file.exists() for hook in agent.hooks(file)]
    assert len(commands) >= 6
    assert len(max(commands, key=len)) <= 400, max(commands, key=len)


def test_a_project_reached_through_a_symlinked_subfolder(sandbox):
    sandbox.python_project()
    sandbox.install(NO_FORCE_PUSH, "codex")
    (link := sandbox.root / "link").symlink_to(sandbox.project / "src")
    sandbox.env["PWD"] = str(link)
    assert "no-force-push" in AGENTS["codex"](sandbox, launch=link).attempt("git push -f").reason


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_large_write_passes_wherever_the_shims_read_ends(gated, shell):
    agent = gated(NO_FORCE_PUSH)
    agent.shell_command = shell
    assert agent.before(agent.write_call("data.json", "}" * 300_000)).silent


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_second_save_within_a_second_is_not_missed(gated, sandbox, shell):
    agent = gated(NO_FORCE_PUSH)
    agent.shell_command = shell
    second = (int(time.time()) + 1) * 10**9
    os.utime(sandbox.write("gatekit.toml", NO_FORCE_PUSH + "# Saved."), ns=(second, second))
    assert agent.attempt("deploy").silent
    os.utime(
        sandbox.write("gatekit.toml", '[gate.g]\nblock = { command = "deploy" }'), ns=(second, second + 10**8)
    )
    assert agent.attempt("deploy").refused


@pytest.mark.parametrize("host_name", ["claude"])
def test_a_large_payload_whose_first_write_looks_whole_is_judged(gated, sandbox, shell):
    agent = gated(NO_FORCE_PUSH)
    (command,) = agent.commands("PreToolUse", "Bash")
    call = agent.shell_call(f": '}}}}{'a' * 200_000}'; git push -f")
    payload = encode(agent.payload(agent.pre_capture, **call))
    start, end = payload[: payload.index(b"}}a") + 2], payload[payload.index(b"}}a") + 2 :]
    # This `dd` takes just the first write, as a real one may.
    sandbox.program("dd", f"exec {shutil.which('dd')} bs=1 count={len(start)}")
    done = sandbox.run(*shell, "-c", command, stdin=start + end, env=agent.env())
    assert "no-force-push" in done.stdout
