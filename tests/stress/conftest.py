import pytest


@pytest.fixture(params=["cold", "warm"])
def sandbox(request, sandbox):
    return request.getfixturevalue("answering_sandbox") if request.param == "warm" else sandbox
