import pytest

import otto_dsl


@pytest.fixture
def api(otto, monkeypatch):
    """The Python API, on the service that the `otto` fixture uses."""
    for name, value in otto.env.items():
        monkeypatch.setenv(name, value)
    with otto_dsl.Otto() as api:
        yield api
