"""Learning from one row of an awkward page gives every row, and nothing else."""

import pytest

from tests.authoring.learn.pages import CASES
from tests.support.asking import ask


@pytest.fixture(scope="module")
def tab_id(shared_session):
    """One tab for all the pages, which is twice as fast as a tab for each."""
    from otto_dsl.core.deadline import Deadline

    tab = shared_session.open_tab(Deadline(60))
    yield shared_session.keep(tab)
    tab.close()


@pytest.fixture
def shown(shared_session, tab_id, web, tmp_path, deadline):
    def shown(case, action, **payload):
        shared_session.tab(tab_id).navigate(web.page("https://shop.test/list", case.html), deadline)
        return ask(shared_session, tmp_path, action, {"tabSessionId": tab_id, **payload})["lists"][0]["rows"]

    return shown


@pytest.mark.parametrize("name", CASES)
def test_the_rows_are_those_that_the_person_expects(shown, name):
    case = CASES[name]
    rows = shown(case, "learn.examples", examples=case.examples)
    assert {column: [row[column] for row in rows] for column in case.columns} == case.columns


@pytest.mark.parametrize(
    "name",
    [
        "cards in rows of a grid",
        "a table of divs with a header",
        "a table",
        "terms and definitions",
        "shadow DOM",
    ],
)
def test_without_values_the_main_list_is_offered_first(shown, name):
    rows, expected = shown(CASES[name], "learn.lists"), CASES[name].columns
    columns = [[row[column] for row in rows] for column in rows[0]]
    assert expected["name"] in columns
    assert [row["price"] for row in rows] == expected["price"]
