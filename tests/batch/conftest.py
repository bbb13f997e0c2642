import pytest

from tests.batch.desk import Desk
from tests.batch.shop import Shop


@pytest.fixture
def shop(otto, web):
    """Tests share a profile, so each begins by forgetting what the others sent."""
    for file in otto.home.glob("state/*/ledger.sqlite*"):
        file.unlink()
    return Shop(otto, web)


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
