import pytest

from tests.released.program import served


@pytest.fixture(scope="session")
def owner(tmp_path_factory):
    """One server for all: each test starts its own matches."""
    with served(tmp_path_factory.mktemp("released"), "--allow-host", "laptop.test", "--plain-http") as client:
        yield client
