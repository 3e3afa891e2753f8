"""The whole hook before a commit, with 50,000 watched files of which three are changed."""

import shutil
import time

import pytest

from benchmarks.timing import Process, hook_process
from tests.support.agent import AGENTS
from tests.support.sandbox import Sandbox

POLICY = '[gate.g]\nblock = {{ command = "git commit" }}\nuntil = {{ command = "pytest" }}\n{keys}'


@pytest.fixture(scope="module")
def sandbox(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("large"))
    sandbox.python_project()
    sandbox.git("config", "gc.auto", "0")
    for number in range(50_000):
        sandbox.write(f"src/part{number // 100}/module{number}.py", f"value = {number}\n" * 20)
    time.sleep(1.1)  # git reads again any file that is as new as its index.
    sandbox.commit_all()
    for number in range(3):
        sandbox.write(f"src/part0/module{number}.py", "changed\n")
    return sandbox


@pytest.mark.parametrize(
    "keys",
    [
        'watch = ["src/**", "tests/**"]',
        'watch = ["src/**", "tests/**"]\nstart = "clean"',
        'watch = ["*.py", "*.[ch]"]\nstart = "clean"',
        'watch = ["*.py", "*.p?i", "!docs"]\nstart = "clean"',  # Too much for git to filter alone.
    ],
)
def test_watch(compare, sandbox, keys):
    sandbox.gatekit("uninstall")
    sandbox.install(POLICY.format(keys=keys), "claude")
    agent = AGENTS["claude"](sandbox)
    assert agent.attempt("git commit").refused
    agent.shell("pytest")
    status = Process("git status", [shutil.which("git"), "status"], sandbox.env)
    payload = agent.payload(agent.pre_capture, **agent.shell_call("git commit"))
    compare(hook_process("`" + keys.replace("\n", "`, `") + "`", agent, payload), status, 2.0, rounds=20)
