import pytest

from gatekit_installer._hosts.drivers import DRIVERS
from tests.conformance.simulated import Simulated
from tests.hosts.host import Host
from tests.support.agent import ALL_HOSTS

WARM = "warm"
PLAYERS = [
    *(pytest.param((Simulated, name), id=f"payloads-{name}") for name in (*ALL_HOSTS, "vscode")),
    *(pytest.param((Simulated, name, WARM), id=f"warm-{name}") for name in (*ALL_HOSTS, "vscode")),
    *(pytest.param((Host, name), id=f"real-{name}", marks=pytest.mark.real_host) for name in DRIVERS),
]


@pytest.fixture(params=PLAYERS)
def player(request):
    return request.param


@pytest.fixture
def sandbox(request, player, sandbox):
    return request.getfixturevalue("answering_sandbox") if WARM in player else sandbox


@pytest.fixture
def host(player, sandbox):
    player, name, *_ = player
    return player(name, sandbox)
