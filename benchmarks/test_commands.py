"""The two commands that people run without thinking."""

import pytest

from benchmarks.timing import Process, empty_python
from tests.support.agent import AGENTS, HOSTS
from tests.support.policies import CLASSIFY_FIRST, TESTS_BEFORE_COMMIT


@pytest.mark.parametrize(
    ("argument", "hosts", "says"),
    [("--help", ["claude"], b"Usage"), ("status", ["claude"], b"session"), ("status", HOSTS, b"session")],
)
def test_command(compare, sandbox, argument, hosts, says):
    sandbox.python_project()
    sandbox.install(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT, *hosts)
    for host in hosts:
        AGENTS[host](sandbox).mcp("demo", "intent_classify")
    case = f"`gatekit {argument}`" + (f", {len(hosts)} installed" if argument == "status" else "")
    command = Process(case, [str(sandbox.command), argument], sandbox.env)
    compare(command, empty_python(sandbox.env), 10, says=says, rounds=30)


def test_status_after_a_change(compare, sandbox):
    sandbox.install(CLASSIFY_FIRST + TESTS_BEFORE_COMMIT, "claude")
    command = Process(
        "`gatekit status`, after a config has changed", [str(sandbox.command), "status"], sandbox.env
    )

    def change():
        sandbox.write("gatekit.toml", sandbox.read("gatekit.toml") + "\n")

    compare(command, empty_python(sandbox.env), says=b"trusted", rounds=30, before_each=change)
