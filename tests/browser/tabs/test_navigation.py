import struct

import pytest

from otto_dsl.browser.tabs import capture
from otto_dsl.core.deadline import Deadline
from tests.support.web import Reply, drop, redirect


def test_navigate_waits_for_deferred_scripts_but_not_for_pictures(tab, web, show, script):
    web.script("*/late.js", "document.title = 'Ready'")
    web.route("*/never.png", lambda request: web.pause())
    status = show("<script defer  src=late.js></script><img src=never.png>")
    assert (script("return document.title"), status) == ("Ready", 200)


def test_a_page_that_redirects_while_it_loads_is_followed(tab, web, show, deadline):
    web.page("*/end", "<title>End</title>", status=404)
    status = show("<script>location.replace('/end')</script>")
    assert (tab.location(deadline)["title"], status) == ("End", 404)


def test_going_back_passes_through_a_fragment_and_fails_at_the_first_page(tab, web, show, fails, deadline):
    show("<title>First</title>")
    tab.navigate(web.page("https://shop.test/next", "Next"), deadline)
    tab.navigate("https://shop.test/next#part", deadline)
    tab.reload(deadline)
    assert len(web.requests_to("*/next")) == 2
    tab.back(deadline)
    assert tab.location(deadline)["url"] == "https://shop.test/next"
    tab.back(deadline)
    assert tab.location(deadline)["title"] == "First"
    with fails("navigation_failed"):
        tab.back(deadline)


@pytest.mark.parametrize(
    ("url", "handler", "cause"),
    [
        ("https://nowhere.invalid/", None, "no server of that name"),
        ("https://shop.test/x", drop, "dropped the connection"),
        ("https://shop.test/x", lambda request: redirect("/x"), "too many times"),
        ("https://shop.test/x", lambda request: Reply("", 204), "no content"),
    ],
)
def test_a_page_that_cannot_load_says_why(tab, web, show, fails, deadline, url, handler, cause):
    web.route("*/x", handler)
    with fails("navigation_failed") as error:
        tab.navigate(url, deadline)
    assert cause in error.value.message
    show("<title>Well</title>")
    assert tab.location(deadline)["title"] == "Well"


@pytest.mark.parametrize(
    "url", ["file:///etc/hosts", "chrome://settings", "javascript:1", "https://", "shop"]
)
def test_only_web_addresses_are_opened(tab, fails, deadline, url):
    with fails("invalid_url"):
        tab.navigate(url, deadline)


def test_a_server_that_hangs_leaves_the_tab_usable(tab, web, show, fails, deadline):
    web.route("*/hang", lambda request: web.pause())
    show("<title>Before</title>")
    with fails("command_timed_out"):
        tab.navigate("https://shop.test/hang", Deadline(0.3))
    assert tab.location(deadline)["title"] == "Before"


def test_a_navigation_that_the_page_starts_is_seen_through(tab, web, show, script, fails, deadline):
    web.route("*/slow", lambda request: web.pause(0.2) or "<title>Slow</title>")
    web.page("*/nothing", "", status=204)
    show("<title>Start</title>")

    def leave_for(url):
        mark = tab.window.navigations
        script("setTimeout(() => (location = args), 50)", url)
        tab.await_navigation(mark, deadline)
        return tab.location(deadline)["title"]

    assert leave_for("/nothing") == "Start"
    assert leave_for("/slow") == "Slow"
    with fails("navigation_failed") as error:
        leave_for("https://nowhere.invalid/")
    assert "nowhere.invalid" in error.value.message


def test_failed_requests_are_known_afterwards(tab, show, script, deadline):
    show()
    script(
        "await (await fetch('/')).text(); await (await fetch('/gone')).text(); await new Promise(setTimeout)"
    )
    failed = [
        each
        for each in tab.call("document.failedRequests", deadline=deadline)
        if "favicon" not in each["url"]
    ]
    assert failed == [{"url": "https://shop.test/gone", "status": 404}]


def test_screenshots_take_the_window_the_page_or_a_box(tab, show, deadline):
    def height(**how):
        return struct.unpack(">I", capture.screenshot(tab, deadline, **how)[20:24])[0]

    show("<body style='margin: 0; height: 3000px'>")
    assert height() < 1000
    assert height(full_page=True) == 3000
    assert height(full_page=True, scale=0.5) == 1500
    assert height(clip={"x": 0, "y": 2000, "width": 50, "height": 40}) == 40
    assert capture.screenshot(tab, deadline, format="jpeg").startswith(b"\xff\xd8")
