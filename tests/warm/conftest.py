import pytest


@pytest.fixture
def sandbox(warm_sandbox):
    return warm_sandbox
