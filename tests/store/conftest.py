"""Two devices, each with a data folder of its own."""

import pytest

from tests.store.devices import Device


@pytest.fixture
def a(tmp_path):
    return Device(tmp_path / "a")


@pytest.fixture
def b(tmp_path):
    return Device(tmp_path / "b")
