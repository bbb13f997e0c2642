"""The tests share one `otto ui`, so each gives its commands names of their own."""

import os
from urllib.parse import urlsplit

import pytest

from tests.support.cli import Otto
from tests.support.ui import Visitor, everyday_browser, running_ui


@pytest.fixture(scope="session")
def ui_otto(shared_home, server, tmp_path_factory):
    return Otto(shared_home, tmp_path_factory.mktemp("ui"), server.browser_args)


@pytest.fixture(scope="session")
def ui_url(ui_otto):
    with running_ui(ui_otto, env={"OTTO_SCHEDULER": "none"}) as (_, url):
        yield url


# Playwright runs an event loop in this thread, which other folders' tests must not find.
@pytest.fixture(scope="module")
def everyday():
    with everyday_browser(os.environ.get("OTTO_BROWSER")) as browser, browser.new_context() as context:
        yield context


@pytest.fixture
def visit(everyday, web):
    visitors = []

    def open_ui(url):
        visitors.append((Visitor(everyday, url), urlsplit(url).netloc))
        return visitors[-1][0]

    yield open_ui
    for visitor, host in visitors:
        visitor.page.close()
        assert visitor.errors == []
        assert {urlsplit(url).netloc for url in visitor.requests if url.startswith("http")} == {host}


@pytest.fixture
def person(visit, ui_url):
    return visit(ui_url)
