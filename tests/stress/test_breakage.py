"""The machine breaks under an install. tests/shims/test_shim.py has the damaged shims."""

import random
import shutil
from pathlib import Path

import orjson
import pytest

from tests.stress.support import (
    ROUNDS,
    STOP_GATE,
    assert_follows_on_error,
    bound_by_permissions,
    either_on_error,
    hook_under_way,
    install,
    limited,
    record_runtime,
    run_first,
)
from tests.support.agent import Claude
from tests.support.agent.base import Reply
from tests.support.policies import CLASSIFY_FIRST, NO_FORCE_PUSH

EACH_TURN = CLASSIFY_FIRST + 'reset = { event = "prompt" }\n' + STOP_GATE

# Kills the evaluator at the nth system call that it makes on its session, once it has the lock.
KILL = """
import fcntl, posix
def count(real):
    def call(*arguments, **options):
        global left
        if (left := left - 1) < 0:
            posix.kill(posix.getpid(), 9)
        return real(*arguments, **options)
    return call
def flock(*arguments, real=fcntl.flock):
    real(*arguments)
    for name in ("open", "write", "rename", "close", "utime"):
        setattr(posix, name, count(getattr(posix, name)))
left, fcntl.flock = {calls}, flock
"""


@either_on_error
def test_a_hook_killed_while_its_when_runs_frees_the_lock(sandbox, on_error):
    slow = '[gate.slow]\nblock = { command = "deploy" }\nwhen = "touch held; exec sleep 300"\ntimeout = 300\n'
    agent = install(sandbox, CLASSIFY_FIRST + NO_FORCE_PUSH + slow, on_error)
    agent.mcp("demo", "intent_classify")
    with hook_under_way(agent, "deploy", lambda _: (sandbox.project / "held").exists()) as family:
        shell, evaluator, *orphans = family
        evaluator.kill()
        assert_follows_on_error(Reply.parse(shell.stdout.read()), on_error, "gatekit install")
        reply = agent.attempt("git push -f")
        assert "no-force-push" in reply.reason
        assert "classify-first" not in reply.reason
        assert any(orphan.is_running() for orphan in orphans)


def test_a_hook_killed_at_any_step_of_a_save_leaves_a_whole_state(sandbox):
    agent = install(sandbox, EACH_TURN)
    saved = set()
    for calls in range(6):
        agent.mcp("demo", "intent_classify")
        run_first(sandbox, KILL.format(calls=calls))
        assert "gatekit install" in agent.prompt().notice
        assert not agent.stop().decision
        run_first(sandbox, "")
        reply = agent.attempt("ls")
        assert reply.silent or "is corrupt" not in reply.reason
        assert reply.silent or "classify-first" in reply.reason
        saved.add(reply.refused)
    assert saved == {False, True}


def read_only(sandbox, agent):
    sandbox.run("chmod", "-R", "a-w", sandbox.state)
    (sandbox.home / ".cache").mkdir(0o500)  # Or sessions would move there.
    return bound_by_permissions(agent)


def read_only_folders(sandbox, agent):
    sandbox.run("find", sandbox.state, "-type", "d", "-exec", "chmod", "a-w", "{}", "+")
    (sandbox.home / ".cache").mkdir(0o500)
    return bound_by_permissions(agent)


def full(_sandbox, agent):
    """As on a full disk, a file can be made but takes no byte."""
    return limited(agent, "-f 0")


@pytest.mark.parametrize(
    ("trouble", "on_error"),
    [(read_only, "deny"), (read_only, "allow"), (read_only_folders, "deny"), (full, "deny"), (full, "allow")],
)
def test_a_gate_whose_reset_cannot_be_saved_does_not_stay_open(sandbox, trouble, on_error):
    agent = install(sandbox, EACH_TURN + NO_FORCE_PUSH, on_error)
    agent.mcp("demo", "intent_classify")
    assert agent.attempt("ls").silent
    try:
        with trouble(sandbox, agent):
            assert "cannot be saved" in agent.prompt().notice
            for session in (agent, other := Claude(sandbox)):
                other.shell_command = agent.shell_command
                assert_follows_on_error(session.attempt("ls"), on_error, "cannot be saved")
                assert "no-force-push" in session.attempt("git push -f").reason
                stop = session.stop()
                assert not stop.decision
                assert "cannot be saved" in stop.notice
    finally:
        sandbox.run("chmod", "-R", "u+w", sandbox.state)
    agent.prompt()
    assert "classify-first" in agent.attempt("ls").reason
    agent.mcp("demo", "intent_classify")
    assert agent.attempt("ls").silent


@either_on_error
@pytest.mark.stays_cold
def test_a_deleted_interpreter(sandbox, on_error):
    agent = install(sandbox, CLASSIFY_FIRST + STOP_GATE, on_error)
    record_runtime(sandbox, python=sandbox.root / "gone/python")
    # Its console script is left behind, as pipx's is when the system's Python is upgraded.
    (script := sandbox.bin / "gatekit").write_text(f"#!{sandbox.root}/gone/python\n")
    script.chmod(0o755)
    assert_follows_on_error(agent.attempt("ls"), on_error, "gatekit install")
    assert not agent.stop().decision
    script.unlink()
    script.symlink_to(sandbox.command)
    assert "classify-first" in agent.attempt("ls").reason


@pytest.fixture
def own_orjson(sandbox):
    """A session whose hooks use a copy of orjson, and the binary of that copy."""
    agent = install(sandbox, CLASSIFY_FIRST + STOP_GATE)
    copy = shutil.copytree(Path(orjson.__file__).parent, sandbox.root / "libraries/orjson")
    record_runtime(sandbox, dependencies=copy.parent)
    assert "classify-first" in agent.attempt("ls").reason
    return agent, copy / Path(orjson.orjson.__file__).name


@pytest.mark.stays_cold
def test_each_new_orjson_is_probed_and_none_opens_a_gate(sandbox, own_orjson):
    agent, binary = own_orjson
    whole, rng = binary.read_bytes(), random.Random(0)
    # As an upgrade goes: empty, written in part, and whole.
    for length in [0, *(rng.randrange(1000, len(whole) // 2) for _ in range(2 * ROUNDS)), len(whole)]:
        probed = {*sandbox.state.glob("python/orjson-*")}
        binary.write_bytes(whole[:length])
        reply = agent.attempt("ls")
        (record,) = {*sandbox.state.glob("python/orjson-*")} - probed
        assert bool(record.read_bytes()) == (length == len(whole))
        if "classify-first" not in reply.reason:
            assert_follows_on_error(reply, "deny", "gatekit install")
            assert not agent.stop().decision
    assert "classify-first" in reply.reason


def test_gates_work_while_orjson_is_gone(own_orjson):
    agent, binary = own_orjson
    shutil.rmtree(binary.parent)
    assert "classify-first" in agent.attempt("ls").reason
    agent.mcp("demo", "intent_classify")
    assert agent.attempt("ls").silent
    assert [agent.stop().refused for _ in range(4)] == [True, True, True, False]


@pytest.mark.stays_cold
def test_a_probe_that_hangs_is_given_up(sandbox, own_orjson):
    agent, binary = own_orjson
    binary.touch()
    sandbox.program("hangs", "exec sleep 300")
    run_first(sandbox, f"sys.executable = {str(sandbox.bin / 'hangs')!r}")
    assert "classify-first" in agent.attempt("ls").reason
