"""The hooks' deadlines against the time that each host really gives a hook."""

import re

import pytest

from gatekit._policy import compile_policy
from tests.stress.support import run_first
from tests.support.agent import AGENTS
from tests.support.policies import NO_FORCE_PUSH

pytestmark = pytest.mark.stays_cold

READ_MILLISECONDS = ("gemini", "opencode", "qwen")  # Qwen Code also takes seconds, but 0.21.10 does not.
CEILINGS = {"qwen": 60}  # Seconds that it waits, whatever a hook's timeout says.
# Seconds that can pass outside the deadline.
PROBING_ORJSON, STARTING_A_COMMAND = 3, 5

EVERY_EVENT = "".join(
    f'[gate.g{number}]\nblock = {{ command = "deploy" }}\nwhen = "true"\ntimeout = 300\n' for number in (1, 2)
) + "".join(
    f'[[on]]\nevent = "{event}"\nrun = "true"\ntimeout = 300\n'
    for event in ("session-start", "prompt", "edit", "stop")
)


def limits_named(sandbox, policy, host):
    said = sandbox.install(policy, host).stderr
    return re.findall(
        r"warning: \w+: (.*) has a timeout of (\d+) seconds, but its hook gets only (\d+)", said
    )


@pytest.mark.parametrize("host", AGENTS)
def test_the_longest_deadline_is_inside_what_the_host_waits(sandbox, host):
    sandbox.install(EVERY_EVENT, host)
    config = "".join(file.read_text() for file in AGENTS[host](sandbox).config_files() if file.exists())
    timeouts = re.findall(r'\btimeout(?:Sec)?"? ?[:=] ([\d_]+)', config)
    assert timeouts
    waits = [int(each) / (1000 if host in READ_MILLISECONDS else 1) for each in timeouts]
    assert max(waits) <= 600  # Kimi Code drops every hook over a longer one.
    deadline = compile_policy(EVERY_EVENT, "gatekit.toml", host)["deadline"]
    assert PROBING_ORJSON + deadline + STARTING_A_COMMAND < min(*waits, CEILINGS.get(host, 600))


RECORDS_DEADLINES = """
import _signal
def setitimer(which, seconds, real=_signal.setitimer):
    with open("deadlines", "a") as file:
        print(seconds, file=file)
    return real(which, seconds)
_signal.setitimer = setitimer
"""
SLOW_TO_LOAD = """
import time
def pause(event, arguments, paused=[]):
    if event == "open" and str(arguments[0]).endswith("/qwen.json") and not paused:
        paused.append(time.sleep(1))
sys.addaudithook(pause)
"""


def test_a_slow_start_counts_toward_the_hosts_limit(sandbox):
    sandbox.install(EVERY_EVENT + NO_FORCE_PUSH, "qwen")
    run_first(sandbox, RECORDS_DEADLINES + SLOW_TO_LOAD)
    assert AGENTS["qwen"](sandbox).attempt("git push -f").refused
    assert 20 < max(map(float, sandbox.read("deadlines").split())) <= 49


@pytest.mark.parametrize(("host", "is_named"), [("qwen", True), ("claude", False)])
def test_install_names_each_timeout_that_the_host_would_cut_short(sandbox, host, is_named):
    sandbox.write("rules.py", "def judge(call): ...")
    policy = """
        [gate.slow]
        block = { command = "deploy" }
        when = "true"
        rule = "rules.py:judge"
        timeout = 51
        [gate.quick]
        block = { command = "deploy" }
        when = "true"
        timeout = 50
        [[on]]
        event = "stop"
        run = "make"
        timeout = 300
    """
    expected = [
        ('the `when` of gate "slow"', "51", "50"),
        ('the `rule` of gate "slow"', "51", "50"),
        ("[[on]] stop `make`", "300", "50"),
    ]
    assert limits_named(sandbox, policy, host) == expected * is_named


@pytest.mark.parametrize(
    ("host", "limit"), [("claude", "60"), ("codex", "3"), ("qwen", "2"), ("gemini", None)]
)
def test_install_names_the_shorter_limit_at_a_sessions_end(sandbox, host, limit):
    named = limits_named(sandbox, '[[on]]\nevent = "session-end"\nrun = "make"\ntimeout = 61', host)
    assert named == ([("[[on]] session-end `make`", "61", limit)] if limit else [])
