from concurrent.futures import ThreadPoolExecutor

import pytest

from otto_dsl.browser.network import fetch as page_fetch
from otto_dsl.core.deadline import Deadline
from tests.support.web import Reply, cut_short, drop, redirect


@pytest.fixture
def fetch(tab, show, deadline):
    policy = "default-src 'none'"
    show(headers={"content-security-policy": policy, "set-cookie": "id=7; HttpOnly; Domain=shop.test"})

    def fetch(url, method="GET", headers=None, body=None, **more):
        return page_fetch.fetch(tab, url, method, headers or {}, body, more.pop("deadline", deadline), **more)

    return fetch


@pytest.mark.parametrize("host", ["shop.test", "api.shop.test"])
def test_a_request_carries_cookies_past_the_pages_policy_and_cors(fetch, web, host):
    url = web.page(f"https://{host}/api", "Teapot", 418, {"x-left": "3"})
    response = fetch(url, "PUT", {"x-key": "k", "content-type": "application/json"}, "{}")
    assert (response.status, response.text, response.url) == (418, "Teapot", url)
    assert response.headers["x-left"] == "3"
    (request,) = web.requests_to(url)
    assert (request.cookies, request.headers["x-key"], request.text) == ({"id": "7"}, "k", "{}")
    assert request.headers["origin"] == "https://shop.test"


def test_the_page_itself_stays_under_its_policy(fetch, script):
    fetch("https://shop.test/")
    assert script("return fetch('/').then(() => 'sent', () => 'refused')") == "refused"


def test_many_requests_run_at_once(fetch, web):
    web.route("*/echo", lambda request: web.wait_for_request("*/echo", 4) and request.query["n"])
    urls = [f"https://{host}/echo?n={n}" for n, host in enumerate(["shop.test", "other.test"] * 2)]
    with ThreadPoolExecutor(4) as threads:
        assert [response.text for response in threads.map(fetch, urls)] == ["0", "1", "2", "3"]


def test_a_redirect_to_another_host_is_followed_without_credentials(fetch, web):
    web.route("*/away", lambda request: redirect("https://other.test/there", 303))
    there = web.page("https://other.test/there", "There")
    for method, body in (("GET", None), ("POST", "a=1")):
        response = fetch("https://shop.test/away", method, {"x-csrf-token": "t"}, body)
        assert (response.url, response.text) == (there, "There")
    assert [(each.method, "x-csrf-token" in each.headers) for each in web.requests_to(there)] == [
        ("GET", False)
    ] * 2


@pytest.mark.parametrize("host", ["shop.test", "other.test"])
def test_a_redirect_can_be_read_without_being_visited(fetch, web, host):
    web.route("*/away", lambda request: redirect("https://third.test/there"))
    response = fetch(f"https://{host}/away", follow_redirects=False)
    assert (response.status, response.headers["location"]) == (302, "https://third.test/there")
    assert not web.requests_to("*/there")


@pytest.mark.parametrize("host", ["shop.test", "other.test"])
@pytest.mark.parametrize("handler", [drop, lambda request: cut_short(), lambda request: redirect("/bad")])
def test_a_request_without_a_whole_answer_is_a_network_error(fetch, web, fails, host, handler):
    web.route("*/bad", handler)
    with fails("network_error") as error:
        fetch(f"https://{host}/bad")
    assert "ERR_" in error.value.message


def test_a_server_that_hangs_is_named(fetch, web, fails):
    web.route("*/hang", lambda request: web.pause())
    with fails("command_timed_out") as error:
        fetch("https://shop.test/hang", deadline=Deadline(0.3))
    assert "shop.test/hang" in error.value.message


def test_text_is_read_in_its_own_charset(fetch, web):
    web.route(
        "*/old",
        lambda request: Reply(
            "café".encode("latin-1"), headers={"content-type": "text/html; charset=iso-8859-1"}
        ),
    )
    assert fetch("https://shop.test/old").text == "café"


def test_a_header_that_the_browser_withholds_is_reported(fetch, tab):
    fetch("https://shop.test/", headers={"cookie": "a=1"})
    assert '"cookie"' in tab.take_warnings()[0]
