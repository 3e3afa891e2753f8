"""A worker that is killed or stopped at any step: the verdict is right, and the event is applied once."""

import itertools
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from gatekit._system import daemon
from tests.stress.support import STOP_GATE, install, under
from tests.support.agent import Claude
from tests.support.policies import CHECKS_BEFORE_COMMIT, DEMO_SERVER, NO_FORCE_PUSH
from tests.support.warm import await_worker, wait_until

TWO_USES = '[gate.g]\nblock = { command = "deploy" }\nuntil = { mcp = "demo/lookup" }\nuses = 2\n'
COLD = ("env", "GIT_CONFIG_KEY_4=unused")

# The worker signals itself ahead of its Nth call that locks, writes or closes, counting from the first lock.
STRIKE = """
import os, signal, sys
sys.path += sys.argv[3:]
import gatekit._hook.warm.draft
gatekit._hook.warm.draft._SECONDS = 60  # On a busy machine it would decline ahead of the later steps.
calls = []
def count(frame, event, function):
    name = function.__name__ if event == "c_call" else ""
    if name == "flock" or (calls and name in ("write", "tell", "rename", "utime", "close", "unlink")):
        calls.append(name)
        if {when}:
            open({note!r}, "w").write(name)
            os.kill(os.getpid(), signal.{signal})
sys.setprofile(count)
"""
# Its second write is that of the state.
BEFORE_THE_SAVE, AFTER_THE_SAVE = 'calls.count("write") == 2', 'name == "utime"'


def arm(sandbox, signal, when):
    """Replace the worker by one that will strike. Returns a file that says so."""
    (lock,) = sandbox.state.glob("warm/**/lock")
    daemon.end(str(lock))
    (note := sandbox.root / "struck").unlink(missing_ok=True)
    sandbox.start_workers(STRIKE.format(when=when, signal=signal, note=str(note)))
    return note


def stored(sandbox):
    """The session's state and the log, without what differs from run to run."""
    (file,) = sandbox.state.glob("sessions/*/*.json")
    log = sandbox.state / "log.jsonl"
    lines = log.read_text().splitlines() if log.exists() else []
    return json.loads(file.read_text()) | {"applied": []}, [json.loads(each) | {"time": 0} for each in lines]


def a_stop(sandbox):
    agent = install(sandbox, DEMO_SERVER + STOP_GATE)
    agent.prompt()
    return agent, agent.stop


def a_use(sandbox):
    agent = install(sandbox, DEMO_SERVER + TWO_USES)
    agent.mcp("demo", "lookup")
    call = agent.shell_call("deploy")
    return agent, lambda: agent.before(call)


def a_refusal_with_held_text(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    agent.attempt("git push -f")
    (file,) = sandbox.state.glob("sessions/*/*.json")
    file.write_text(file.read_text().replace('"held":[]', '"held":["Held."]'))
    assert "Held." in file.read_text()
    return agent, lambda: agent.attempt("git push -f")


def a_check_run_by_the_agent(sandbox):
    sandbox.python_project()
    agent = install(sandbox, CHECKS_BEFORE_COMMIT)
    agent.before(call := agent.shell_call("suite"))
    return agent, lambda: (
        agent.shell_ended(call, 0),
        len([*sandbox.state.glob("checks/passes/" + "?" * 32)]),
    )


@pytest.mark.parametrize(
    ("scene", "signal"),
    [
        (a_stop, "SIGKILL"),
        (a_stop, "SIGSTOP"),
        (a_use, "SIGKILL"),
        (a_check_run_by_the_agent, "SIGKILL"),
        (a_refusal_with_held_text, "SIGKILL"),
    ],
)
def test_at_every_step(sandbox, scene, signal):
    agent, event = scene(sandbox)
    if signal == "SIGSTOP":
        sandbox.edit_client("-t 2", "-t 0.5")
        sandbox.edit_client("sleep 2", "sleep 0.5")
    (file,) = sandbox.state.glob("sessions/*/*.json")
    (log := sandbox.state / "log.jsonl").write_text("")
    start, before = file.read_bytes(), stored(sandbox)
    with under(agent, *COLD):
        expected = event(), stored(sandbox)
    assert expected[1] != before
    struck = []
    for step in itertools.count(1):
        file.write_bytes(start)
        log.write_text("")
        shutil.rmtree(sandbox.state / "checks", ignore_errors=True)
        note = arm(sandbox, signal, f"len(calls) == {step}")
        assert (event(), stored(sandbox)) == expected, struck
        if not note.exists():
            break
        struck.append(note.read_text())
    assert {"flock", "write", "utime"} <= {*struck}


@pytest.mark.parametrize("when", [BEFORE_THE_SAVE, AFTER_THE_SAVE], ids=["before", "after"])
def test_a_hook_that_waits_for_a_stopped_workers_lock_ends_it(sandbox, when):
    """And it changes the state before the worker's own caller gets to look."""
    agent = install(sandbox, f"{DEMO_SERVER}{STOP_GATE}max_blocks = 3")
    agent.shell_command = ["bash"]
    sandbox.edit_client("-t 2", "-t 60")
    sandbox.edit_client("case $? in", "ended=$?; until [ -e ~/go ]; do sleep 0.05; done; case $ended in")
    note = arm(sandbox, "SIGSTOP", when)
    (other := Claude(sandbox, agent.session)).shell_command = [*COLD, "bash"]
    with ThreadPoolExecutor() as pool:
        first = pool.submit(agent.stop)
        wait_until(note.exists)
        assert other.stop().refused
        (sandbox.home / "go").touch()
        assert first.result().refused
    assert [other.stop().refused for _ in range(2)] == [True, False]
    assert [each["what"] for each in stored(sandbox)[1]].count("refused") == 3


@pytest.mark.parametrize("when", ['calls == ["flock"]', "False"], ids=["with the request", "before it"])
def test_a_worker_that_cannot_be_ended_does_not_apply_what_was_withdrawn(sandbox, when):
    agent = install(sandbox, f"{DEMO_SERVER}{STOP_GATE}max_blocks = 3")
    sandbox.edit_client("[ ! -e /proc/self/ns/mnt ]", "true")  # As on macOS.
    arm(sandbox, "SIGSTOP", when)
    worker, (current,) = await_worker(sandbox), sandbox.state.glob("warm/**/current")
    if when == "False":
        worker.suspend()
    with psutil.Popen([shutil.which("cat")], stdin=-1) as bystander:  # As if it had been given the same id.
        current.write_text(current.read_text().replace(str(worker.pid), str(bystander.pid), 1))
        assert agent.stop().refused
        assert bystander.poll() is None
    current.write_text(current.read_text().replace(str(bystander.pid), str(worker.pid), 1))
    worker.resume()
    wait_until(lambda: not [*sandbox.state.glob("warm/**/0")])
    assert [agent.stop().refused for _ in range(3)] == [True, True, False]
    assert sandbox.answers() == 3


def test_a_late_worker_that_has_gone_on_to_other_requests_applies_nothing_twice(sandbox):
    agent = install(sandbox, f"{DEMO_SERVER}{STOP_GATE}max_blocks = 3")
    agent.shell_command = ["bash"]
    pause = (
        "ended=$?; [ $ended = 0 ] || { : >~/late; until [ -e ~/go ]; do sleep 0.05; done; }; case $ended in"
    )
    sandbox.edit_client("case $? in", pause)
    arm(sandbox, "SIGSTOP", 'name == "utime" and calls.count(name) == 1')
    worker = await_worker(sandbox)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(agent.stop)
        wait_until((sandbox.home / "late").exists)
        worker.resume()
        assert agent.stop().refused
        (sandbox.home / "go").touch()
        assert first.result().refused
    assert [agent.stop().refused for _ in range(2)] == [True, False]
