import pytest

from otto_dsl.authoring.practice import PracticeSite


@pytest.fixture
def site():
    with PracticeSite() as site:
        yield site
