import base64
from contextlib import closing

import pytest

from otto_dsl.browser.network.interception import Interception
from otto_dsl.core.deadline import Deadline
from tests.support.web import Reply, cut_short, drop, redirect

every_mode = pytest.mark.parametrize("mode", ["network", "fetch", "hybrid"])


@pytest.fixture
def intercept(tab, show, script, deadline):
    """Fetch each address in turn, and give `count` updates."""
    show()

    def intercept(urls, count, headers=None, **options):
        interception = Interception(tab, {"urlPatterns": ["*/api/*"], **options}, deadline)
        fetching = "fetch(url, {headers: args.headers}).then((reply) => reply.text()).catch(() => {})"
        script(f"for (const url of args.urls) await {fetching}", {"urls": urls, "headers": headers or {}})
        updates = []
        while len(updates) < count:
            updates += interception.wait_for_updates(deadline) or pytest.fail(f"Only {updates}")
        interception.stop()
        return updates + interception.take_updates()

    return intercept


@every_mode
def test_each_response_comes_once_and_in_order(intercept, web, mode):
    web.route("*/api/n", lambda request: {"n": int(request.query["n"])})
    web.route("*/api/old", lambda request: redirect("/moved"))
    web.json("*/moved", "moved")
    updates = intercept(["/other", *(f"/api/n?n={n}" for n in range(10)), "/api/old"], 11, mode=mode)
    assert [update["data"]["body"] for update in updates] == [
        *(f'{{"n": {n}}}' for n in range(10)),
        '"moved"',
    ]
    assert updates[0] == {
        "updateType": "network.response",
        "data": {
            "url": "https://shop.test/api/n?n=0",
            "method": "GET",
            "status": 200,
            "mimeType": "application/json",
            "requestId": updates[0]["data"]["requestId"],
            "body": '{"n": 0}',
            "base64Encoded": False,
            "truncated": False,
            "bodyBytes": 8,
        },
    }


@every_mode
def test_bodies_are_cut_at_the_limit_and_binary_ones_are_encoded(intercept, web, mode):
    web.page("*/api/text", "aéé")
    web.page("*/api/binary", b"\xff\0\1\2\3", headers={"content-type": "image/png"})
    text, binary = (
        each["data"] for each in intercept(["/api/text", "/api/binary"], 2, mode=mode, maxBodyBytes=4)
    )
    assert (text["body"], text["truncated"], text["bodyBytes"]) == ("aé", True, 5)
    assert (base64.b64decode(binary["body"]), binary["base64Encoded"]) == (b"\xff\0\1\2", True)


@every_mode
def test_a_failed_request_is_marked_and_the_rest_go_on(intercept, web, mode):
    web.route("*/api/dropped", drop)
    web.route("*/api/short", lambda request: cut_short())
    updates = intercept(["/api/dropped", "/api/short", "/api/missing"], 3, mode=mode)
    assert [update["updateType"] for update in updates] == [
        "network.error",
        "network.error",
        "network.response",
    ]
    assert updates[0]["data"]["error"].startswith("net::ERR_")
    assert updates[2]["data"]["status"] == 404


@every_mode
def test_headers_come_only_when_asked_for_and_without_credentials(intercept, web, mode):
    web.json("*/api/me", {}, headers={"set-cookie": "id=planted-1", "x-left": "3"})
    sent = {"authorization": "Bearer planted-2", "x-csrf-token": "planted-3"}
    urls = ["/api/me", "/api/me?access_token=planted-4"]
    updates = intercept(urls, 2, sent, mode=mode, includeHeaders=True, includeBody=False)
    assert "planted" not in str(updates)
    data = updates[1]["data"]
    assert (data["requestHeaders"]["authorization"], data["responseHeaders"]["x-left"]) == ("[redacted]", "3")
    assert "body" not in data


def test_hosts_and_types_narrow_the_responses(intercept, web):
    web.route(
        "*/api/*",
        lambda request: Reply(
            "1", headers={"content-type": request.query["type"], "access-control-allow-origin": "*"}
        ),
    )
    urls = [
        f"https://{host}/api/?type={kind}"
        for host in ("notshop.test", "a.shop.test")
        for kind in ("text/html", "text/csv")
    ]
    updates = intercept(urls, 1, requestHostAllowlist=["shop.test"], mimeTypes="text/csv")
    assert [update["data"]["url"] for update in updates] == urls[-1:]


def test_it_receives_only_its_own_tab_and_says_when_that_has_gone(session, tab, web, deadline):
    other = session.open_tab(deadline)
    ours, theirs = (Interception(each, {"urlPatterns": "*/page"}, deadline) for each in (tab, other))
    other.navigate(web.page("https://shop.test/page", "Theirs"), deadline)
    assert theirs.wait_for_updates(deadline)[0]["data"]["body"] == "Theirs"
    assert ours.wait_for_updates(Deadline(0)) == []
    other.close()
    assert theirs.take_updates() == [{"updateType": "network.detached", "data": {"reason": "tab_closed"}}]


@pytest.mark.parametrize(
    "options", [{"urlPattern": "*"}, {"mode": "all"}, {"maxBodyBytes": -1}, {"mimeTypes": [1]}]
)
def test_bad_options_are_refused_by_name(tab, fails, deadline, options):
    with fails("invalid_payload") as error:
        Interception(tab, options, deadline)
    assert next(iter(options)) in error.value.message


@every_mode
def test_a_reply_that_the_page_never_reads_is_reported_whole(tab, web, show, script, deadline, mode):
    def slowly():
        yield "one "
        web.pause(0.2)
        yield "two"

    web.route("*/api/slow", lambda request: Reply(slowly()))
    show()
    interception = Interception(tab, {"urlPatterns": "*/api/*", "mode": mode}, deadline)
    script("window.kept = await fetch('/api/slow')")
    assert [update["data"]["body"] for update in interception.wait_for_updates(deadline)] == ["one two"]


@pytest.mark.parametrize("wrap", ["JSON.stringify({text})", "new URLSearchParams({text})"])
def test_only_the_write_that_carries_a_text_is_awaited(tab, web, show, script, deadline, wrap):
    text = 'Caf\u00e9 "50%ab"\nbye'
    web.route("*/api/post", lambda request: web.pause(0.2) or Reply("No", 403))
    show()
    interception = Interception(tab, {"urlPatterns": "*/api/*"}, deadline, sending=text)
    script(
        f"""const text = args;
        await fetch('/api/typing', {{method: 'POST', body: 'bye'}});
        fetch('/api/post', {{method: 'POST', body: {wrap}}})""",
        text,
    )
    web.wait_for_request("*/api/post")
    assert interception.all_answered(deadline)
    assert [update["data"]["status"] for update in interception.take_updates()] == [403]


@pytest.mark.parametrize("in_same_tab", [True, False])
def test_an_interception_that_stops_does_not_lose_a_held_request(
    session, tab, web, show, script, deadline, in_same_tab
):
    web.json("*/held", "answered")
    show()
    held = []
    with (
        closing(session.open_tab(deadline)) as other,
        tab.network.holding("beforeRequestSent", lambda event: held.append(event) or True, deadline),
    ):
        interception = Interception(tab if in_same_tab else other, {"urlPatterns": ["*"]}, deadline)
        script("window.answer = fetch('/held').then((reply) => reply.json())")
        tab.window.wait_until(lambda: held, deadline)
        interception.stop()
        tab.network.resume(held[0])
        assert tab.run_script("return answer", None, deadline.within(10)) == "answered"
