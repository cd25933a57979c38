import pytest

from tests.faults.watch import capped_server


@pytest.fixture(scope="module")
def server():
    with capped_server() as running:
        yield running
