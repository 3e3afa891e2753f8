import pytest

from tests.support.sandbox import Sandbox


@pytest.fixture
def sandbox(tmp_path_factory):
    # Not tmp_path: a test's name in the project's path would reach the shim's word filter.
    return Sandbox(tmp_path_factory.mktemp("box"))
