import pytest
from hypothesis import settings

from companion.vision.deck import open_deck
from tests.support.servers import DECK_FILE, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=80)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def deck():
    return open_deck(DECK_FILE)


@pytest.fixture
def site(tmp_path):
    with serving(tmp_path / "data", hosts=["laptop.test"]) as running:
        yield running
