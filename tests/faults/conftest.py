"""Faults are met as a person meets them: through the `otto` program, its service and a real browser."""

import pytest

from tests.faults.person import Person
from tests.support.cli import Otto


@pytest.fixture(scope="session")
def faulty_home(make_lasting_home):
    """One home for all faults, so that each meets whatever the others have left in it."""
    return make_lasting_home()


@pytest.fixture
def person(faulty_home, server, web, tmp_path):
    person = Person(Otto(faulty_home, tmp_path, server.browser_args), web)
    person.sign_in()
    yield person
    assert person.is_signed_in(), "the next command must work, with the login"
