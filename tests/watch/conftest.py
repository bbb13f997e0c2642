import os
from contextlib import closing

import pytest

from tests.support.watching import Desk, Webhook


@pytest.fixture(autouse=True)
def own_settings(monkeypatch):
    """No test may touch the user's scheduler, or take their settings."""
    for name in [name for name in os.environ if name.startswith("OTTO_") and name != "OTTO_BROWSER"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OTTO_SCHEDULER", "none")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    desk = Desk(tmp_path)
    with desk.otto:
        yield desk


@pytest.fixture
def webhook():
    with closing(Webhook()) as hook:
        yield hook
