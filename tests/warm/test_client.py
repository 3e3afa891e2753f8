"""Reaching the worker from each shell, and going cold where it cannot be reached."""

import json
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatekit._store.sessions import Session
from tests.shims.test_shim import SHELLS, needs
from tests.stress.support import has_ended, install, limited, under
from tests.support.agent import Claude, encode
from tests.support.policies import NO_FORCE_PUSH
from tests.support.warm import await_worker, wait_until

FORCE = "git push --force"


@pytest.fixture(params=[*SHELLS.values(), ["bash", "--posix"]], ids=" ".join)
def agent(request, sandbox):
    agent = install(sandbox, NO_FORCE_PUSH.replace("Use", r"Ünï ☃ 100% ' $(: >ran) `: >ran` \\n \\c \n* Use"))
    agent.shell_command = [needs(request.param[0]), *request.param[1:]]
    return agent


def refusals_logged(sandbox):
    return sum(json.loads(line)["what"] == "refused" for line in (sandbox.state / "log.jsonl").open())


def take_every_slot(sandbox):
    for pipe in sandbox.state.glob("warm/**/*.done"):
        pipe.with_suffix("").touch()


def test_the_reply_is_the_cold_one_to_the_byte(sandbox, agent):
    (command,) = agent.commands("PreToolUse", "Bash")

    def reply():
        payload = Claude(sandbox).payload(agent.pre_capture, **agent.shell_call(f"echo '☃\n\\%s'; {FORCE}"))
        done = agent.run_hook(command, encode(payload) + b"\n")
        return done.returncode, done.stderr, done.stdout.replace(payload["session_id"], "")

    warm = reply()
    assert sandbox.answers() == 1
    sandbox.attempt("warm", "off")
    assert reply() == warm
    assert "☃ 100% ' $(: >ran)" in warm[2]
    assert not (sandbox.project / "ran").exists()


def test_a_reply_that_cannot_be_read_comes_by_the_cold_path(sandbox, agent):
    sandbox.edit_client("/dev/fd/9", "/dev/fd/none")
    assert "force-with-lease" in agent.attempt(FORCE).reason
    assert (sandbox.answers(), refusals_logged(sandbox)) == (0, 1)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "stopped"])
def test_a_worker_that_is_gone_or_stuck_is_replaced(sandbox, agent, number):
    (worker := await_worker(sandbox)).send_signal(number)
    assert agent.attempt(FORCE).refused
    assert (sandbox.answers(), refusals_logged(sandbox)) == (0, 1)
    assert has_ended(worker)
    await_worker(sandbox)
    assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 1


def test_a_dead_worker_costs_no_wait(sandbox, agent):
    sandbox.edit_client("-t 2", "-t 600")
    sandbox.edit_client("sleep 2", "sleep 600")
    sandbox.edit_client("[ ! -e /proc/self/ns/mnt ]", "true")  # As on macOS.
    await_worker(sandbox).kill()
    assert agent.attempt(FORCE).refused


def test_payloads_of_any_size_and_shape_get_their_verdict(sandbox, agent):
    for padding in (0, 5000, 16_000, 70_000, 120_000):
        payload = agent.payload(agent.pre_capture, **agent.shell_call(f"echo {'x' * padding}; {FORCE}"))
        for data in (encode(payload), json.dumps(payload, indent=1).encode()):
            assert "force-with-lease" in agent.send("PreToolUse", "Bash", data).reason
    whole = encode(agent.payload(agent.pre_capture, **agent.shell_call(FORCE)))
    for data in (whole[:-1], whole + b"\n{}", whole.replace(b"git", b"\xff\x81; git")):
        assert "payload" in agent.send("PreToolUse", "Bash", data).reason
    assert sandbox.answers()


def test_files_that_vanish_under_a_caller_send_it_cold(sandbox, agent):
    (folder,) = sandbox.state.glob("warm/**/run-*")
    (folder / "0.done").unlink()
    (folder / "0.done").mkdir()
    assert "force-with-lease" in agent.attempt(FORCE).reason
    assert sandbox.answers() == 0


def test_a_request_that_cannot_be_written_goes_cold(sandbox, agent):
    with limited(agent, "-f 0"):
        assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 0


def test_of_64_parallel_hooks_each_gets_its_own_reply(sandbox):
    gates = (f'[gate.g{n}]\nblock = {{ command = "tool{n}" }}\nreason = "<{n}>"\n' for n in range(64))
    install(sandbox, "".join(gates))

    def ask(number):
        (agent := Claude(sandbox)).shell_command = [needs("dash" if number % 2 else "bash")]
        return [agent.attempt(f"tool{number}").reason for _ in range(3)]

    with ThreadPoolExecutor(64) as pool:
        for number, reasons in enumerate(pool.map(ask, range(64))):
            assert [(each.count("<"), f"<{number}>" in each) for each in reasons] == [(1, True)] * 3
    assert refusals_logged(sandbox) == 3 * 64
    assert sandbox.answers() >= 8


def test_the_reply_to_a_killed_caller_reaches_no_later_one(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH + '[gate.rm]\nblock = { command = "rm" }\nreason = "Keep it."')
    sandbox.edit_client("  IFS='' read -r -t", '  [ -z "$DIE" ] || kill -9 $$; IFS= read -r -t')
    (command,) = agent.commands("PreToolUse", "Bash")
    for _ in range(10):
        with under(agent, "env", "DIE=1"):
            done = agent.run_hook(
                command, encode(agent.payload(agent.pre_capture, **agent.shell_call(FORCE)))
            )
        assert done.returncode == -signal.SIGKILL
        assert "Keep it." in agent.attempt("rm x").reason
    assert sandbox.answers() == 10


def test_with_every_slot_taken_a_call_goes_cold(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    worker = await_worker(sandbox)
    take_every_slot(sandbox)
    assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 0
    wait_until(lambda: has_ended(worker))  # Nobody rings for them, so the next worker starts afresh.


def test_a_locked_session_holds_up_no_other(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    agent.attempt(FORCE)
    (file,) = sandbox.state.glob("sessions/*/*.json")
    with ThreadPoolExecutor() as pool:
        with Session(str(file)):
            waiting = pool.submit(agent.attempt, FORCE)
            assert Claude(sandbox).attempt(FORCE).refused
        assert waiting.result().refused
    assert refusals_logged(sandbox) == 3


def test_a_caller_that_sees_other_files_goes_cold(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    if sandbox.run(*(prefix := ("/usr/bin/env", "PATH=/usr/bin", "unshare", "-rm")), "true").returncode:
        pytest.skip("this machine gives no mount namespace")
    with under(agent, *prefix, "env", f"PATH={sandbox.bin}"):
        assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 0


def test_a_path_through_the_callers_own_folder_is_judged_from_there(sandbox):
    agent = install(sandbox, '[gate.g]\nblock = { path = "secrets/**" }')
    sandbox.write("secrets/key", "")
    assert agent.attempt("cat /proc/self/cwd/secrets/key").refused == os.path.exists("/proc/self/cwd")


def test_a_process_with_the_workers_id_is_not_taken_for_it(sandbox):
    """In another container it may have that id, and the caller's files."""
    if not os.path.exists("/proc/self/ns/mnt"):
        pytest.skip("only Linux has such containers")
    agent = install(sandbox, NO_FORCE_PUSH)
    (current,) = sandbox.state.glob("warm/**/current")
    current.write_text(f"{os.getpid()} {current.read_text().partition(' ')[2]}")
    assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 0


def test_a_client_that_is_cut_short_changes_no_verdict(sandbox, agent):
    client = sandbox.state / "warm/client-1.sh"
    client.write_text(client.read_text().partition("  peek\n")[0])
    assert "force-with-lease" in agent.attempt(FORCE).reason
    assert agent.attempt("git push --force-with-lease").silent


BLOCKING = """
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
os.execvp(sys.argv[1], sys.argv[1:])
"""


def test_a_host_that_blocks_a_childs_signal_is_answered(sandbox, agent):
    with under(agent, sys.executable, "-c", BLOCKING):
        assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 1


def test_zshs_options_let_nobody_take_a_slot_twice(sandbox):
    agent = install(sandbox, NO_FORCE_PUSH)
    agent.shell_command = [needs("zsh")]
    sandbox.write(sandbox.home / ".zshenv", "setopt clobber_empty 2>/dev/null\n")
    take_every_slot(sandbox)
    assert agent.attempt(FORCE).refused
    assert sandbox.answers() == 0
