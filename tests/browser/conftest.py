import pytest


@pytest.fixture
def show(tab, web, deadline):
    """Put this HTML in the tab, as shop.test's front page."""

    def show(html="", headers=None):
        return tab.navigate(
            web.page("https://shop.test/", f"<!doctype html>{html}", headers=headers), deadline
        )

    return show


@pytest.fixture
def script(tab, deadline):
    return lambda body, args=None: tab.run_script(body, args, deadline)
