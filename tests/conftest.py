import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.agent import AGENTS, HOSTS
from tests.support.sandbox import Sandbox
from tests.support.warm import WarmSandbox


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    scratch = str(tmp_path_factory.mktemp("runner"))
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).parent / "support/runner.py"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={"HOME": scratch, "LANG": "C.UTF-8"},
    ) as process:
        yield process


@pytest.fixture
def sandbox(tmp_path_factory, runner):
    # Not tmp_path: a test's name in the project's path would reach the shim's word filter.
    return Sandbox(tmp_path_factory.mktemp("box"), runner)


@pytest.fixture
def warm_sandbox(tmp_path_factory, runner):
    with WarmSandbox(tmp_path_factory.mktemp("box"), runner) as sandbox:
        yield sandbox


@pytest.fixture
def answering_sandbox(request, warm_sandbox):
    """For running a suite warm. A test fails if no worker has answered, unless it is marked `stays_cold`."""
    yield warm_sandbox
    assert warm_sandbox.answers() or request.node.get_closest_marker("stays_cold")


@pytest.fixture(params=HOSTS)
def host_name(request):
    return request.param


@pytest.fixture
def gated(sandbox, host_name):
    """Installs a policy for each host in turn, and returns a session of that host."""

    def install(policy):
        sandbox.install(policy, host_name)
        return AGENTS[host_name](sandbox)

    return install
