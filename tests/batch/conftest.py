import pytest

from tests.batch.shop import Shop


@pytest.fixture
def shop(otto, web):
    return Shop(otto, web)
