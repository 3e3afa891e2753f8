"""Whatever is slow, the hook answers before the host gives up on it and lets the call through."""

import fcntl
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gatekit._policy import compile_policy
from gatekit_installer._model.host import HOOK_TIMEOUT
from tests.stress.support import (
    STOP_GATE,
    assert_follows_on_error,
    either_on_error,
    has_ended,
    hook_under_way,
    install,
    limited,
    run_first,
    set_deadline,
    wait_until,
)
from tests.support.agent import Claude
from tests.support.policies import DEMO_SERVER, NO_FORCE_PUSH, TESTS_BEFORE_COMMIT

SLOW_WHEN = '[gate.slow]\nblock = { command = "deploy" }\nwhen = "echo $$ >>pids; exec sleep 300"\n'
SECRETS = '[gate.secrets]\nblock = { args = { command = ".*secret" } }\n'


def assert_all_ended(sandbox):
    pids = [int(pid) for pid in sandbox.read("pids").split()]
    assert pids
    wait_until(lambda: all(has_ended(each) for each in psutil.process_iter() if each.pid in pids))


def test_the_longest_deadline_is_inside_the_hosts_timeout():
    gates = "".join(SLOW_WHEN.replace("slow", f"g{number}") + "timeout = 300\n" for number in range(5))
    reading_the_payload, probing_orjson, starting_a_command = 20, 3, 5
    deadline = compile_policy(gates, "gatekit.toml", "claude")["deadline"]
    assert probing_orjson + reading_the_payload + deadline + starting_a_command < HOOK_TIMEOUT


@pytest.mark.parametrize(
    ("regex", "length", "on_error"),
    [("^(a+)+$", 80, "allow"), ("^(a+)+$", 100_000, "deny"), (".*secret", 4_000_000, "deny")],
)
@pytest.mark.stays_cold
def test_a_slow_regex(sandbox, regex, length, on_error):
    agent = install(sandbox, SECRETS.replace(".*secret", regex), on_error)
    set_deadline(sandbox, 0.5)
    with limited(agent, "-t 10"):
        assert_follows_on_error(agent.attempt("a" * length + "!"), on_error, "ran out of time")


@pytest.mark.stays_cold
def test_a_slow_regex_over_many_added_lines(sandbox):
    agent = install(sandbox, '[gate.secrets]\nblock = { adds = ".*secret" }\n', "deny")
    set_deadline(sandbox, 0.5)
    text = "".join(f"{'a' * 1300}{number}\n" for number in range(5000))
    with limited(agent, "-t 3"):
        assert_follows_on_error(agent.write("a.txt", text), "deny", "ran out of time")


@pytest.mark.stays_cold
def test_a_regex_is_searched_to_the_end_of_a_long_text(sandbox):
    agent = install(sandbox, SECRETS)
    assert 'gate "secrets"' in agent.attempt("a\n" * 100_000 + "secret").reason
    assert agent.attempt("a\n" * 100_000).silent


def test_the_search_of_a_killed_hook_holds_no_lock_and_ends(sandbox):
    agent = install(sandbox, SECRETS)
    set_deadline(sandbox, 1.5)

    def is_searching(shell):
        return [each.name()[:6] for each in shell.children(recursive=True)] == ["python"] * 2

    with hook_under_way(agent, "a" * 4_000_000, is_searching) as (_, evaluator, search):
        evaluator.kill()
        assert 'gate "secrets"' in agent.attempt("secret").reason
        wait_until(lambda: has_ended(search))


@either_on_error
@pytest.mark.stays_cold
def test_a_slow_when(sandbox, on_error):
    agent = install(sandbox, SLOW_WHEN + "timeout = 0.5", on_error)
    assert_follows_on_error(agent.attempt("deploy"), on_error, "did not end within 0.5 seconds")
    assert_all_ended(sandbox)


def test_parallel_hooks_with_a_slow_when_keep_their_own_deadlines(sandbox):
    agent = install(sandbox, SLOW_WHEN + "timeout = 300\n" + NO_FORCE_PUSH)
    set_deadline(sandbox, 1)
    with ThreadPoolExecutor(8) as pool:
        for reply in pool.map(agent.attempt, ["deploy"] * 8):
            assert_follows_on_error(reply, "deny", "ran out of time")
    assert_all_ended(sandbox)
    assert "no-force-push" in agent.attempt("git push -f").reason


def test_a_when_that_is_running_holds_up_no_other_hook_and_loses_no_update(sandbox):
    gate = SLOW_WHEN.replace("exec sleep 300", "until test -e go; do sleep 0.05; done") + "timeout = 300\n"
    agent = install(sandbox, DEMO_SERVER + STOP_GATE + NO_FORCE_PUSH + gate)
    with hook_under_way(agent, "deploy", lambda _: (sandbox.project / "pids").exists()) as (shell, *_):
        assert "no-force-push" in agent.attempt("git push -f").reason
        assert agent.mcp("demo", "lookup").silent
        sandbox.write("go", "")
        assert b"slow" in shell.stdout.read()
    assert agent.stop().silent
    assert len(sandbox.read("pids").split()) == 1


@pytest.mark.parametrize("slow_gate", [SLOW_WHEN + "timeout = 300", SECRETS.replace(".*secret", "(a+)+$")])
@pytest.mark.stays_cold
def test_a_refusal_stands_when_another_gate_runs_out_of_time(sandbox, slow_gate):
    agent = install(sandbox, NO_FORCE_PUSH + slow_gate, "allow")
    set_deadline(sandbox, 1)
    reply = agent.attempt(f"git push -f; deploy {'a' * 80}!")
    assert reply.refused
    assert "no-force-push" in reply.reason
    assert "ran out of time" in reply.notice


@either_on_error
def test_a_hook_that_keeps_the_lock_hangs_no_other_and_loops_no_stop(sandbox, on_error):
    agent = install(sandbox, DEMO_SERVER + STOP_GATE + NO_FORCE_PUSH, on_error)
    agent.start()
    (lock,) = sandbox.state.glob("sessions/*/*.lock")
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        set_deadline(sandbox, 0.5)
        assert_follows_on_error(agent.attempt("git push -f"), on_error, "a stuck hook's lock")
        stop = agent.stop()
        assert not stop.decision
        assert "ran out of time" in stop.notice
        set_deadline(sandbox, 20)
        assert "no-force-push" in Claude(sandbox).attempt("git push -f").reason


def test_a_watch_whose_git_hangs(sandbox):
    sandbox.python_project()
    agent = install(sandbox, TESTS_BEFORE_COMMIT, "allow")
    agent.shell("pytest")
    sandbox.program("git", f"echo $$ >>'{sandbox.project}/pids'; exec sleep 300")
    set_deadline(sandbox, 1)
    assert_follows_on_error(agent.attempt("git commit"), "allow", "ran out of time")
    assert_all_ended(sandbox)
    sandbox.program("git", f'exec {shutil.which("git")} "$@"')
    set_deadline(sandbox, 20)
    assert agent.attempt("git commit").silent


def test_a_watch_on_a_file_that_takes_too_long_to_read(sandbox):
    sandbox.write("src/app.py", "")
    sandbox.program("pytest", "true")
    agent = install(sandbox, TESTS_BEFORE_COMMIT)
    agent.shell("pytest")
    with (file := sandbox.project / "src/sparse").open("wb") as sparse:
        sparse.truncate(1 << 38)
    set_deadline(sandbox, 0.5)
    with limited(agent, "-t 10"):
        reply = agent.attempt("git commit")
    file.unlink()
    assert_follows_on_error(reply, "deny", "ran out of time")


# Holds the evaluator up between starting a child and learning its id.
SLOW_TO_START = """
import _posixsubprocess, time
def fork_exec(*arguments, real=_posixsubprocess.fork_exec):
    child = real(*arguments)
    time.sleep(1.5)
    return child
_posixsubprocess.fork_exec = fork_exec
"""


@pytest.mark.stays_cold
def test_a_deadline_that_strikes_as_a_when_starts_still_ends_it(sandbox):
    agent = install(sandbox, SLOW_WHEN + "timeout = 300")
    set_deadline(sandbox, 1.5)
    run_first(sandbox, SLOW_TO_START)
    assert_follows_on_error(agent.attempt("deploy"), "deny", "ran out of time")
    assert_all_ended(sandbox)
