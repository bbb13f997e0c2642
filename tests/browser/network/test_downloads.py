import pytest

from otto_dsl.browser.network.downloads import download
from tests.support.web import Reply, redirect


def _attachment(content):
    return Reply(content, headers={"content-disposition": 'attachment; filename="report.csv"'})


@pytest.mark.parametrize("attributes", ["", "download", "target=_blank"])
def test_a_click_downloads_and_two_files_of_one_name_both_last(tab, web, show, script, deadline, attributes):
    web.route("*/file", lambda request: _attachment(str(len(web.requests_to("*/file")))))
    show(f"<a href=/file {attributes}>Get</a>")
    files = [download(tab, lambda: script("document.links[0].click()"), deadline) for _ in range(2)]
    assert [(file.name, file.read_text()) for file in files] == [("report.csv", "1"), ("report.csv", "2")]


def test_an_address_downloads_even_what_the_browser_would_show(tab, web, show, deadline):
    web.route("*/latest", lambda request: redirect("https://other.test/data.json"))
    web.json("*/data.json", [1])
    show("<title>Still here</title>")
    file = download(tab, "https://shop.test/latest", deadline)
    assert (file.name, file.read_text()) == ("data.json", "[1]")
    assert tab.location(deadline)["title"] == "Still here"


@pytest.mark.parametrize(("status", "code"), [(404, "http_error"), (200, "download_failed")])
def test_an_error_or_a_login_page_is_not_taken_for_the_file(tab, web, show, fails, deadline, status, code):
    show()
    with fails(code):
        download(tab, web.page("https://shop.test/invoice.pdf", "Please sign in", status), deadline)
