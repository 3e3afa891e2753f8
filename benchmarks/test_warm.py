"""What hooks cost on real traffic with the warm evaluator, under the policy that `init` writes."""

import pytest

from benchmarks import session, traffic
from benchmarks.timing import Row, empty_shell, verdict
from tests.support.warm import await_worker

ALONE, WITH_SECRETS = session.POLICIES
MOST_MEGABYTES = 40


@pytest.fixture
def started(sandbox, rows, monkeypatch):
    """Starts a session whose worker is running, and afterwards reports that worker's size."""
    monkeypatch.chdir(sandbox.project)
    workers = []

    def start(host, recipes=()):
        sandbox.gatekit("warm", "on")
        agent = traffic.started(sandbox, host, recipes)
        workers.append(await_worker(sandbox))
        return agent

    try:
        yield start
        megabytes = workers[0].memory_info().rss / 2**20
        rows.append(f"| Its worker | | | | | | {megabytes:.0f} ({verdict(megabytes, MOST_MEGABYTES)}) |")
    finally:
        sandbox.gatekit("warm", "off")


@pytest.mark.parametrize(
    ("host", "policy", "target"),
    [
        ("claude", ALONE, 1.5),
        ("claude", WITH_SECRETS, 2.2),
        ("codex", ALONE, None),
        ("codex", WITH_SECRETS, None),
    ],
)
def test_time_per_call(started, rows, host, policy, target):
    label = f"Hook time per tool call, warm, {policy} ({host})"
    rows.append(Row(*traffic.time_per_call(label, started(host, session.POLICIES[policy])), target))


@pytest.mark.parametrize(
    ("case", "label", "target"),
    [(traffic.refusal, "Refusal, warm", 4), (traffic.refusal_with_git, "Refusal, warm, with git asked", 8)],
)
def test_refusal(compare, started, sandbox, case, label, target):
    hook, says = case(label, started("claude"))
    compare(hook, empty_shell("sh", sandbox.env), target, says=says, before_each=traffic.rewinder(sandbox))
