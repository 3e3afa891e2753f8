"""Ways to put installed hooks under strain."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest

from tests.support.agent import AGENTS, encode
from tests.support.warm import wait_until

ROUNDS = int(os.environ.get("GATEKIT_TEST_ROUNDS", "1"))
STOP_GATE = '[gate.finish]\nblock = { event = "stop" }\nuntil = { mcp = "demo/lookup" }\n'

either_on_error = pytest.mark.parametrize("on_error", ["deny", "allow"])


def install(sandbox, policy, on_error="deny", host="claude"):
    sandbox.install(f'on_error = "{on_error}"\n{policy}', host)
    return AGENTS[host](sandbox)


def assert_follows_on_error(reply, on_error, cause):
    """A refusal says how to get out, and a pass is never silent."""
    assert reply.decision == ("deny" if on_error == "deny" else ""), reply
    assert cause in (reply.reason if reply.refused else reply.notice), reply
    assert not reply.refused or "uninstall" in reply.reason


@contextmanager
def under(agent, *prefix):
    usual = agent.shell_command
    agent.shell_command = [*prefix, *usual]
    try:
        yield
    finally:
        agent.shell_command = usual


def limited(agent, options):
    """With bash's `ulimit`."""
    return under(agent, "bash", "-c", f'ulimit {options} && exec "$@"', "bash")


def bound_by_permissions(agent):
    if os.geteuid():
        return under(agent)
    setpriv = shutil.which("setpriv") or pytest.skip("root can write everywhere")
    return under(agent, setpriv, "--bounding-set=-dac_override,-dac_read_search,-fowner")


def set_deadline(sandbox, seconds):
    """In the compiled policy, so that a test need not sit out the real one."""
    (cache,) = sandbox.state.glob("policies/**/claude.json")
    cached = json.loads(cache.read_bytes())
    cached["policy"]["deadline"] = seconds
    cache.write_text(json.dumps(cached))


def record_runtime(sandbox, python=None, dependencies=None):
    for record in sandbox.state.glob("**/runtime"):
        old = record.read_text().splitlines()
        record.write_text(f"{python or old[0]}\n{old[1]}\n{dependencies or old[2]}\n")


def run_first(sandbox, code):
    """Have each evaluator run `code` as it starts."""
    command = shlex.join([sys.executable, "-I", "-S", "-c", f"import sys\n{code}\nexec(sys.argv.pop(1))"])
    sandbox.program("prefaced", f'shift 3; exec {command} "$@"')
    record_runtime(sandbox, python=sandbox.bin / "prefaced")


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def hook_under_way(agent, line, is_ready):
    """The hook before a shell call. Yields its processes from the shell down, and ends them afterwards."""
    (command,) = agent.commands("PreToolUse", "Bash")
    payload = agent.sandbox.root / "payload"
    payload.write_bytes(encode(agent.payload(agent.pre_capture, **agent.shell_call(line))))
    with payload.open() as stdin:
        shell = psutil.Popen(
            [*agent.shell_command, "-c", command],
            stdin=stdin,
            stdout=subprocess.PIPE,
            cwd=agent.launch,
            env=agent.sandbox.env | agent.env(),
        )
    family = [shell]
    with shell:
        try:
            wait_until(lambda: is_ready(shell))
            family += shell.children(recursive=True)
            yield family
        finally:
            for process in family:
                if not has_ended(process):
                    process.kill()
