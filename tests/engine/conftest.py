import pytest

from otto_dsl.errors import CommandError


@pytest.fixture
def fails():
    """`with fails("code") as error:` expects that CommandError."""
    return lambda code: pytest.raises(CommandError, check=lambda error: error.code == code)


@pytest.fixture
def show(tab, web, deadline):
    """Put this HTML in the tab, as shop.test's front page."""

    def show(html="", headers=None):
        tab.navigate(web.page("https://shop.test/", f"<!doctype html>{html}", headers=headers), deadline)

    return show


@pytest.fixture
def script(tab, deadline):
    return lambda body, args=None: tab.run_script(body, args, deadline)
