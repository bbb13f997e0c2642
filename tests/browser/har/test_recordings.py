import json
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from otto_dsl.browser.har.recorder import Recorder
from otto_dsl.browser.har.replayer import Replayer
from otto_dsl.browser.network import fetch as page_fetch
from otto_dsl.steps.verbs.browser_data import read_storage
from tests.support.web import Reply, redirect

THEN = datetime(2024, 5, 6, 7, 8, tzinfo=UTC)
SECRET_INPUT = "planted pass&wörd"
ACCOUNT = """<!doctype html><meta name=csrf-token content=planted-csrf-1><script>
  const post = (url, body, headers) =>
    fetch(url, {method: 'POST', body, headers}).then((reply) => reply.json());
  async function act(password) {
    const csrf = document.querySelector('meta').content;
    const {access_token} = await post('/token?_=' + Date.now(), new URLSearchParams({csrf, word: password}));
    const headers = {authorization: 'Bearer ' + access_token, 'x-csrf-token': csrf};
    const orders = 'https://api.shop.test/orders?t=' + access_token;
    const ask = (page) => post(orders, JSON.stringify({page}), headers);
    return [await ask(2), await ask(1), await ask(1), document.cookie.includes('earlier=')];
  }
</script>"""
CORS = {"access-control-allow-origin": "*", "access-control-allow-headers": "authorization, x-csrf-token"}


@pytest.fixture
def recording(session, deadline, tmp_path):
    @contextmanager
    def recording(secrets=()):
        tab, recorder = session.open_tab(deadline), Recorder(list(secrets))
        recorder.attach(tab, deadline)
        yield tab
        tab.close()
        recorder.save(tmp_path / "run.har", THEN)

    return recording


@pytest.fixture
def replaying(session, web, deadline, tmp_path):
    @contextmanager
    def replaying(path=tmp_path / "run.har"):
        replayer, served = Replayer(path), len(web.requests)
        with session.for_replay() as private:
            tab = private.open_tab(deadline)
            replayer.attach(tab, deadline)
            yield tab, replayer
            tab.close()
        assert web.requests[served:] == []

    return replaying


def test_a_recording_holds_no_secret_and_still_replays(recording, replaying, show, web, tmp_path, deadline):
    show(
        "<script>localStorage.chat = JSON.stringify({bearer: 'planted-stored-4'})</script>",
        {"set-cookie": "earlier=planted-cookie-3"},
    )
    web.route(
        "*/start",
        lambda request: redirect("/account", headers={"set-cookie": "sid=planted-cookie-2; HttpOnly"}),
    )
    web.page("*/account", ACCOUNT)
    web.json("*/token", {"access_token": "planted/bearer+5"})
    web.route(
        "*/orders",
        lambda request: Reply(
            request.body and {"page": request.json["page"], "turn": len(web.requests_to("*/orders", "POST"))},
            headers=CORS,
        ),
    )

    def use(tab, password):
        tab.navigate("https://shop.test/start", deadline)
        return tab.run_script("return act(args)", password, deadline), list(
            json.loads(read_storage(tab, "chat", deadline))
        )

    with recording([SECRET_INPUT]) as tab:
        live = use(tab, SECRET_INPUT)
    assert live == (
        [{"page": 2, "turn": 1}, {"page": 1, "turn": 2}, {"page": 1, "turn": 3}, True],
        ["bearer"],
    )
    text = (tmp_path / "run.har").read_text()
    assert "planted" not in text
    assert (tmp_path / "run.har").stat().st_mode & 0o077 == 0
    assert json.loads(text)["log"]["entries"][0]["response"]["redirectURL"] == "/account"
    with replaying() as (tab, replayer):
        assert use(tab, "another word") == live
        assert (replayer.now, replayer.missed) == (THEN, [])
        assert tab.run_script("return new Date().toISOString()", None, deadline).startswith("2024-05-06T07")


def test_fetches_popups_frames_and_other_charsets_replay(recording, replaying, web, deadline):
    web.page(
        "https://shop.test/",
        "<script>loaded = new Promise((done) => (onmessage = done))</script><iframe src=https://other.test/frame></iframe>",
    )
    web.page("*/frame", "<script>parent.postMessage('framed', '*')</script>")
    web.page(
        "*/popup",
        "<meta charset=windows-1252><title>café</title>".encode("cp1252"),
        headers={"content-type": "text/html"},
    )
    web.route("*/away", lambda request: redirect("https://other.test/api"))
    web.json("*/api", [1])

    def use(tab):
        tab.navigate("https://shop.test/", deadline)
        seen = [tab.run_script("return (await loaded).data", None, deadline)]
        seen += [page_fetch.fetch(tab, "https://shop.test/away", "GET", {"x-a": "1"}, None, deadline).text]
        with tab.following_popup(deadline):
            tab.run_script("open('/popup')", None, deadline)
        return [*seen, tab.location(deadline)["title"]]

    with recording() as tab:
        assert use(tab) == ["framed", "[1]", "café"]
    with replaying() as (tab, _):
        assert use(tab) == ["framed", "[1]", "café"]


def test_what_was_not_recorded_fails_by_name_and_nothing_gets_out(recording, replaying, web, fails, deadline):
    web.script("*/worker.js", "fetch('/from-worker')")
    page = web.page(
        "https://shop.test/list?page=1", "<script>navigator.serviceWorker.register('/worker.js')</script>"
    )
    with recording() as tab:
        tab.navigate(page, deadline)
        web.wait_for_request("*/from-worker")
    with replaying() as (tab, replayer):
        tab.navigate(page, deadline)
        for url in ("https://shop.test/list?page=2", f"http://127.0.0.1:{web.port}/"):
            with fails("navigation_failed"):
                tab.navigate(url, deadline)
            assert replayer.missed[-1] == {"method": "GET", "url": url}
        with fails("navigation_failed"):
            tab.closing.close()
            tab.navigate(f"http://127.0.0.1:{web.port}/", deadline)


@pytest.mark.parametrize(
    ("name", "url", "text"),
    [
        ("chrome", "https://mitmproxy.org/", "interactive HTTPS proxy"),
        ("firefox", "https://mitmproxy.org/", "interactive HTTPS proxy"),
        ("playwright-redirects", "https://theverge.com/", "hello"),
    ],
)
def test_recordings_of_other_tools_replay(replaying, corpus, deadline, name, url, text):
    with replaying(corpus / "har" / f"{name}.har") as (tab, replayer):
        tab.navigate(url, deadline)
        assert text in tab.run_script("return document.body.innerText", None, deadline)
        assert replayer.now.year in (2022, 2023)


@pytest.mark.parametrize(
    "content",
    ["", "[]", '{"log": {}}', '{"log": {"entries": [7]}}', '{"log": {"_otto": {"version": 2}}}', None],
)
def test_a_file_that_is_not_a_recording_is_refused(tmp_path, fails, content):
    if content is not None:
        (tmp_path / "run.har").write_text(content)
    with fails("invalid_recording") as error:
        Replayer(tmp_path / "run.har")
    assert "run.har" in error.value.message
