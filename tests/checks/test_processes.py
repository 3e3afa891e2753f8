"""Slow, parallel, killed and noisy checks, through installed hooks."""

import contextlib
import json
import re
import shlex
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from tests.stress.support import (
    either_on_error,
    has_ended,
    hook_under_way,
    install,
    limited,
    under,
    wait_until,
)
from tests.support.agent import AGENTS
from tests.support.policies import CHECKS_BEFORE_COMMIT
from tests.support.suite import FAILURE, Suite

COMMIT = "git commit -am Change"
WAITING = 'sleep 600 & echo $$ $! > "$TMPDIR/pids"; until [ -e "$TMPDIR/go" ]; do sleep 0.02; done'


@pytest.fixture(autouse=True)
def changed(sandbox):
    sandbox.python_project()
    sandbox.write("src/app.py", "changed")
    yield
    let_finish(sandbox)


def with_setting(line):
    return CHECKS_BEFORE_COMMIT.replace("[check.tests]", f"[check.tests]\n{line}")


def let_finish(sandbox):
    (sandbox.root / "tmp/go").touch()


def has_started(sandbox):
    pids = sandbox.root / "tmp/pids"
    return pids.exists() and pids.read_text().endswith("\n")


def suites_processes(sandbox):
    """The suite's shell, and a child that it has left in the background."""
    wait_until(lambda: has_started(sandbox))
    return [psutil.Process(int(pid)) for pid in (sandbox.root / "tmp/pids").read_text().split()]


def runner_of(process):
    return next(each for each in process.parents() if "python" in each.name())


def assert_the_next_try_hears_of_the_failure(sandbox, agent, suite):
    runner = runner_of(suites_processes(sandbox)[0])
    let_finish(sandbox)
    wait_until(lambda: has_ended(runner))
    assert FAILURE in agent.attempt(COMMIT).reason
    assert suite.runs == 1


def assert_nothing_is_left(sandbox, agent, processes):
    """No process, no pass and no lock: the next commit runs the suite again."""
    wait_until(lambda: all(map(has_ended, processes)))
    suite = Suite(sandbox, "echo SECOND RUN; exit 1")
    assert "SECOND RUN" in agent.attempt(COMMIT).reason
    assert suite.runs == 2


@either_on_error
def test_a_slow_check_refuses_and_goes_on(sandbox, on_error):
    suite, agent = Suite(sandbox, WAITING), install(sandbox, f"wait = 0.2\n{CHECKS_BEFORE_COMMIT}", on_error)
    for _ in range(2):
        assert "is still running. `gatekit check tests` will wait for it" in agent.attempt(COMMIT).reason
    processes = suites_processes(sandbox)
    with subprocess.Popen(
        [sandbox.command, "check", "tests"], cwd=sandbox.project, env=sandbox.env, stdout=subprocess.PIPE
    ) as joined:
        assert any(b"running already" in line for line in joined.stdout)
        let_finish(sandbox)
        assert b"1 passed" in joined.stdout.read()
    assert joined.returncode == 0
    assert agent.attempt(COMMIT).silent
    assert suite.runs == 1
    wait_until(lambda: all(map(has_ended, processes)))


EMBEDDER = """
import os, sys, gatekit
os.fork = None
print(gatekit.evaluate(sys.argv[1], host="claude").reason)
"""


def test_a_program_that_embeds_gatekit_is_not_forked_for_a_check(sandbox):
    sandbox.write("src/app.py", "BUG")
    suite, agent = Suite(sandbox, WAITING), install(sandbox, f"wait = 0.2\n{CHECKS_BEFORE_COMMIT}")
    payload = json.dumps(agent.payload(agent.pre_capture, **agent.shell_call(COMMIT)))
    assert "still running" in sandbox.run(sys.executable, "-c", EMBEDDER, payload).stdout
    assert_the_next_try_hears_of_the_failure(sandbox, agent, suite)


def test_a_check_that_goes_on_holds_nothing_of_the_hosts(sandbox):
    Suite(sandbox, WAITING)
    agent, held = install(sandbox, f"wait = 0.2\n{CHECKS_BEFORE_COMMIT}"), sandbox.write("held", "")
    with under(agent, "sh", "-c", f'exec "$@" 9<{shlex.quote(str(held))}', "sh"):
        assert "still running" in agent.attempt(COMMIT).reason
    runner = runner_of(suites_processes(sandbox)[0])
    assert sorted(Path(file.path).suffix for file in runner.open_files()) == [".lock", ".log"]
    assert runner.cwd() == "/"


def test_a_slow_checks_failure_reaches_the_next_try(sandbox):
    sandbox.write("src/app.py", "BUG")
    suite, agent = Suite(sandbox, WAITING), install(sandbox, f"wait = 0.2\n{CHECKS_BEFORE_COMMIT}")
    assert "still running" in agent.attempt(COMMIT).reason
    assert_the_next_try_hears_of_the_failure(sandbox, agent, suite)


def test_a_run_on_older_content_gives_no_pass_for_the_newer(sandbox):
    suite, agent = Suite(sandbox, WAITING), install(sandbox, f"wait = 0.2\n{CHECKS_BEFORE_COMMIT}")
    agent.attempt(COMMIT)
    runner = runner_of(suites_processes(sandbox)[0])
    sandbox.write("src/app.py", "newer")
    let_finish(sandbox)
    wait_until(lambda: has_ended(runner))
    assert agent.attempt(COMMIT).silent
    assert suite.runs == 2
    sandbox.write("src/app.py", "changed")
    sandbox.gatekit("check")
    assert suite.runs == 3


def test_the_session_is_not_locked_while_a_hook_waits(sandbox):
    Suite(sandbox, WAITING)
    agent = install(sandbox, CHECKS_BEFORE_COMMIT)
    with hook_under_way(agent, COMMIT, lambda _: has_started(sandbox)) as family:
        assert "protect" in agent.attempt("gatekit uninstall").reason
        assert not has_ended(family[0])


@pytest.mark.parametrize("content", ["changed", "BUG"])
def test_ten_parallel_callers_cause_one_run(sandbox, content):
    sandbox.write("src/app.py", content)
    suite = Suite(sandbox, WAITING)
    install(sandbox, CHECKS_BEFORE_COMMIT)
    with ThreadPoolExecutor(10) as pool:
        replies = [pool.submit(AGENTS["claude"](sandbox).attempt, COMMIT) for _ in range(10)]
        wait_until(lambda: len([*sandbox.state.glob("sessions/*/*.lock")]) == 10)
        let_finish(sandbox)
    assert [FAILURE in reply.result().reason for reply in replies] == [content == "BUG"] * 10
    assert [reply.result().refused for reply in replies] == [content == "BUG"] * 10
    assert suite.runs == 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_hook_that_is_killed_takes_its_check_with_it(sandbox, number):
    Suite(sandbox, WAITING)
    agent = install(sandbox, CHECKS_BEFORE_COMMIT)
    with hook_under_way(agent, COMMIT, lambda _: has_started(sandbox)) as family:
        processes = suites_processes(sandbox)
        processes.append(runner_of(processes[0]))
        for process in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        assert_nothing_is_left(sandbox, agent, processes)


@pytest.mark.parametrize("victim", ["check", "runner"])
@either_on_error
def test_a_check_that_is_killed_refuses(sandbox, victim, on_error):
    Suite(sandbox, WAITING)
    agent = install(sandbox, CHECKS_BEFORE_COMMIT, on_error)
    with ThreadPoolExecutor(1) as pool:
        reply, processes = pool.submit(agent.attempt, COMMIT), suites_processes(sandbox)
        (processes[0] if victim == "check" else runner_of(processes[0])).kill()
    assert re.search("signal 9|status 137" if victim == "check" else "was killed", reply.result().reason)
    assert_nothing_is_left(sandbox, agent, processes)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_check_command_that_is_killed_leaves_nothing(sandbox, number):
    Suite(sandbox, WAITING)
    agent = install(sandbox, CHECKS_BEFORE_COMMIT)
    with subprocess.Popen(
        [sandbox.command, "check", "-q"],
        cwd=sandbox.project,
        env=sandbox.env,
        # Tests that a script has started with `&` ignore SIGINT, and so would their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        processes = suites_processes(sandbox)
        command.send_signal(number)
    assert command.returncode
    assert_nothing_is_left(sandbox, agent, processes)


def test_a_check_past_its_timeout_has_failed_and_is_ended(sandbox):
    Suite(sandbox, f"trap '' TERM; echo HALF WAY; {WAITING}")
    agent = install(sandbox, with_setting("timeout = 3"), "allow")
    with ThreadPoolExecutor(1) as pool:
        reply, processes = pool.submit(agent.attempt, COMMIT), suites_processes(sandbox)
    assert "did not end within its timeout of 3 seconds" in reply.result().reason
    assert "HALF WAY" in reply.result().reason
    assert_nothing_is_left(sandbox, agent, processes)


def test_a_missing_program_is_warned_of_and_then_named(sandbox):
    said = sandbox.install(CHECKS_BEFORE_COMMIT, "claude").stderr
    assert 'check "tests" needs `suite`, which a hook would not find' in said
    reason = AGENTS["claude"](sandbox).attempt(COMMIT).reason
    assert "exit status 127 (a program was not found)" in reason
    assert re.search("suite: (command )?not found", reason)


def test_a_gigabyte_of_output_costs_bounded_memory_and_disk(sandbox):
    Suite(sandbox, "echo FIRST; head -c 1000000000 /dev/zero; printf '\\n\\377\\376\\033]0;title\\007'")
    sandbox.write("src/app.py", "BUG")
    agent = install(sandbox, CHECKS_BEFORE_COMMIT)
    with limited(agent, "-v 500000"):
        reason = agent.attempt(COMMIT).reason
    assert reason.endswith(f"\ufffd\ufffd{FAILURE}")
    assert len(reason) < 7000
    assert reason.replace("\n", "").isprintable()
    log = Path(re.search(r"Its output is in (\S+),", reason)[1])
    assert log.stat().st_mode & 0o077 == 0
    assert log.stat().st_size < 10 << 20
    assert re.match(rb"FIRST\n\0+\n\[gatekit left out 99\d{7} bytes\]\n\0+\n\xff", log.read_bytes())


def test_a_check_gets_no_input_and_none_of_the_payload(sandbox):
    Suite(sandbox, 'echo "input: [$(cat)] [$(env | grep -c Change)]"; exit 1')
    assert "input: [] [0]" in install(sandbox, CHECKS_BEFORE_COMMIT).attempt(COMMIT).reason


def test_check_counts_where_the_home_folder_and_git_are_read_only(sandbox):
    suite, agent = Suite(sandbox), install(sandbox, with_setting('run_by = "agent"'))
    folders = shlex.join([str(sandbox.home), str(sandbox.project / ".git")])
    script = f'for f in {folders}; do /bin/mount --bind -o ro "$f" "$f" || exit; done; exec "$@"'

    def confined(*command):
        return sandbox.run("/usr/bin/unshare", "-rm", "sh", "-c", script, "sh", *command)

    if not Path("/usr/bin/unshare").exists() or confined("true").returncode:
        pytest.skip("this machine gives no mount namespace")
    assert confined("touch", sandbox.home / "probe").returncode == 1
    before = sandbox.git("status", "--porcelain")
    assert "First run `gatekit check tests`" in agent.attempt(COMMIT).reason
    for is_skipped in (False, True):
        (result,) = json.loads(confined(sandbox.command, "check", "--json").stdout)
        assert (result["passed"], result["skipped"]) == (True, is_skipped)
    assert sandbox.git("status", "--porcelain") == before
    assert agent.attempt(COMMIT).silent
    assert suite.runs == 1
    assert not (sandbox.project / ".gatekit/.checks").exists()


IGNORING = """
import os, signal, sys
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
os.execvp(sys.argv[1], sys.argv[1:])
"""


def test_a_parent_that_ignores_its_childrens_ends_hides_no_failure(sandbox):
    sandbox.write("src/app.py", "BUG")
    suite, agent = Suite(sandbox), install(sandbox, CHECKS_BEFORE_COMMIT, "allow")
    done = sandbox.run(sys.executable, "-c", IGNORING, sandbox.command, "check")
    assert (done.returncode, suite.runs) == (1, 1)
    agent.shell_command = [sys.executable, "-c", IGNORING, "bash"]
    assert FAILURE in agent.attempt(COMMIT).reason


def test_a_check_runs_where_a_sandbox_hides_proc(sandbox):
    suite, agent = Suite(sandbox), install(sandbox, CHECKS_BEFORE_COMMIT)
    hiding = ("/usr/bin/unshare", "-rm", "sh", "-c", '/bin/mount -t tmpfs none /proc && exec "$@"', "sh")
    if not Path(hiding[0]).exists() or sandbox.run(*hiding, "true").returncode:
        pytest.skip("this machine gives no mount namespace")
    with under(agent, *hiding):
        assert agent.attempt(COMMIT).silent
    assert suite.runs == 1


KILLED_WHILE_STARTING = """
import os, subprocess, sys, time
from gatekit._system.long_command import run_long_command, unwind_on_signals

def start(self, *arguments, usual=subprocess.Popen.__init__, **options):
    usual(self, *arguments, **options)
    if options["stdout"] == subprocess.PIPE:
        sys.stdin.read()
        os.kill(os.getpid(), int(sys.argv[1]))
        time.sleep(60)

subprocess.Popen.__init__ = start
unwind_on_signals()
run_long_command("suite", ".", {}, 60, print)
"""


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_being_killed_before_the_checks_id_is_known_leaves_nothing(sandbox, number):
    Suite(sandbox, WAITING)
    program = [sys.executable, "-c", KILLED_WHILE_STARTING, str(int(number))]
    with subprocess.Popen(program, cwd=sandbox.project, env=sandbox.env, stdin=subprocess.PIPE) as command:
        processes = suites_processes(sandbox)
    assert command.returncode
    wait_until(lambda: all(map(has_ended, processes)))
