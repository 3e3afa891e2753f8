"""What hooks cost on real traffic, under the policy that `init` writes, with no warm evaluator."""

import pytest

from benchmarks import session, traffic
from benchmarks.timing import Row, empty_python, empty_shell, verdict

ALONE, WITH_SECRETS = session.POLICIES


@pytest.fixture(autouse=True)
def in_project(sandbox, monkeypatch):
    monkeypatch.chdir(sandbox.project)


@pytest.mark.parametrize(
    ("host", "policy", "target"),
    [
        ("claude", ALONE, 2.5),
        ("claude", WITH_SECRETS, 4),
        ("codex", ALONE, None),
        ("codex", WITH_SECRETS, None),
    ],
)
def test_time_per_call(sandbox, rows, host, policy, target):
    agent = traffic.started(sandbox, host, session.POLICIES[policy])
    rows.append(Row(*traffic.time_per_call(f"Hook time per tool call, {policy} ({host})", agent), target))


@pytest.mark.parametrize("host", ["claude", "codex"])
@pytest.mark.parametrize(("policy", "target"), [(ALONE, 2), (WITH_SECRETS, 10)])
def test_python_starts(sandbox, rows, host, policy, target):
    calls = traffic.python_starts(traffic.started(sandbox, host, session.POLICIES[policy]))
    unrelated = [(kind, python) for kind, _, python in calls if kind not in session.CONCERNED]
    in_shell = [(kind, python) for kind, python in unrelated if kind in ("other", "shell read")]
    for which, some, most in (("calls", unrelated, target), ("shell calls", in_shell, None)):
        percent = 100 * sum(python for _, python in some) / len(some)
        label = f"Unrelated {which} that start Python, {policy} ({host})"
        rows.append(f"| {label} | | | | {percent:.1f}% | {verdict(percent, most)} | |")


@pytest.mark.parametrize(("host", "target"), [("claude", 2), ("codex", None), ("gemini", None)])
def test_unrelated_command(compare, sandbox, host, target):
    agent = traffic.started(sandbox, host)
    hook = traffic.unrelated_command(f"Unrelated shell command ({host})", agent)
    compare(hook, empty_shell(agent.shell_program, sandbox.env), target)


@pytest.mark.parametrize(
    ("case", "label", "target"),
    [(traffic.refusal, "Refusal", 1.5), (traffic.refusal_with_git, "Refusal, with git asked", 2)],
)
def test_refusal(compare, sandbox, case, label, target):
    hook, says = case(label, traffic.started(sandbox, "claude"))
    rewind = traffic.rewinder(sandbox)
    compare(hook, empty_python(sandbox.env), target, says=says, before_each=rewind, megabytes=20)
