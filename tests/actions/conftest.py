import os

import pytest

import otto_dsl


@pytest.fixture
def api(otto, monkeypatch):
    """The Python API, on the service that the `otto` fixture uses."""
    # A developer's own OTTO_REMOTE or OTTO_PROFILE would lead to a real Grid, or to real logins.
    for name in os.environ.keys() - otto.env.keys():
        monkeypatch.delenv(name)
    for name, value in otto.env.items():
        monkeypatch.setenv(name, value)
    with otto_dsl.Otto() as api:
        yield api
