"""One short session in each real host."""

import pytest

from gatekit_installer._hosts.drivers import DRIVERS
from tests.hosts.host import Host
from tests.hosts.steps import Shell
from tests.stress.support import has_ended
from tests.support.policies import NO_FORCE_PUSH
from tests.support.sandbox import Sandbox
from tests.support.warm import await_worker


@pytest.mark.real_host
@pytest.mark.parametrize("name", DRIVERS)
def test_a_hook_starts_the_worker_which_answers_and_outlives_the_host(sandbox, name):
    host = Host(name, sandbox)
    sandbox.python_project()
    Sandbox.install(sandbox, NO_FORCE_PUSH, name)
    assert not sandbox.processes()
    push = Shell("touch pushed; git push --force")
    played = host.play(push, Shell("sleep 1"), push)  # It returns once the host has exited.
    assert all("force-with-lease" in each for each in played.results[::2]), played.output
    assert not (sandbox.project / "pushed").exists()
    assert played.exit_code == 0
    assert sandbox.answers()
    assert not has_ended(await_worker(sandbox))
