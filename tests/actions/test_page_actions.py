import base64
import json

import pytest

from otto_dsl import CommandError
from otto_dsl.api import OttoWarning

PAGE = """<title>Kettles</title><script>var noise = 1</script>
<main><h1 onclick="noise++">Kettles</h1><p id="about">They <a href="/boil">boil</a> water.</p></main>"""
NOISE = """<body style="margin:0"><canvas width=600 height=2000 style="display:block"></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
for (let i = 0; i < 12000; i++) {
  pen.fillStyle = `hsl(${(i * i) % 359} 80% 50%)`;
  pen.fillRect((i % 60) * 10, Math.floor(i / 60) * 10, 10, 10);
}</script>"""


def test_each_extraction_gives_its_own_form_of_the_page(api, web):
    with api.tab(web.page("https://shop.test/", PAGE)) as tab:
        got = {
            name: tab.action(f"primitive.dom.extract_{name}")
            for name in ("text", "html", "clean_html", "distilled_html", "markdown")
        }
    assert "They boil water." in got["text"]["text"]
    assert "var noise" in got["html"]["content"]
    assert 'id="about"' in got["clean_html"]["content"]
    assert "noise" not in got["clean_html"]["content"] + got["distilled_html"]["content"]
    markdown = got["markdown"]
    assert "[boil](https://shop.test/boil)" in markdown["content"]
    assert markdown["contentLength"] == len(markdown["content"])
    assert (markdown["title"], markdown["sourceUrl"], markdown["truncated"]) == (
        "Kettles",
        "https://shop.test/",
        False,
    )


def test_extract_content_waits_for_its_selector_and_flags_what_it_cuts(otto, web):
    late = "<body><script>setTimeout(() => document.body.innerHTML = '<p>Twelve words</p>', 200)</script>"
    url = web.page("https://shop.test/", late)
    outcome = otto("extract-content", url, "--format", "text", "--selector", "p", "--max-chars", 6)
    assert (outcome.value["text"], outcome.value["truncated"]) == ("Twelve", True)
    assert "cut off" in outcome.envelope["warnings"][0]


def test_a_screenshot_is_saved_in_the_format_of_its_ending(otto, web):
    url = web.page("https://shop.test/", NOISE)
    value = otto("screenshot", url, "--out", "page.jpg", "--full-page").value
    image = (otto.folder / "page.jpg").read_bytes()
    assert image.startswith(b"\xff\xd8")
    assert (value["mimeType"], value["height"], value["byteLength"]) == ("image/jpeg", 2000, len(image))


def test_a_screenshot_is_scaled_to_fit_and_never_cropped(api, web):
    with api.tab(web.page("https://shop.test/", NOISE)) as tab:
        whole = tab.action("primitive.page.screenshot", mode="full_page", format="jpeg")
        most = whole["byteLength"] // 8
        with pytest.warns(OttoWarning, match="scaled"):
            small = tab.action("primitive.page.screenshot", mode="full_page", format="jpeg", maxBytes=most)
        assert tab.action("primitive.page.screenshot")["height"] < 2000
        with pytest.raises(CommandError) as caught:
            tab.action("primitive.page.screenshot", maxBytes=10)
    assert len(base64.b64decode(small["contentBase64"])) == small["byteLength"] <= most
    assert small["height"] / small["width"] == pytest.approx(whole["height"] / whole["width"], rel=0.02)
    assert caught.value.code == "screenshot_too_large"


def test_a_listener_receives_its_own_tab_until_it_is_unsubscribed(otto, api, web):
    web.json("https://shop.test/api/*", {"n": 1})
    web.page(
        "https://shop.test/asks", "<script>fetch('/other'); fetch('/api/count').then(r => r.json())</script>"
    )
    with api.tab("https://shop.test/") as tab:
        subscribed = otto("listener", "subscribe-network", "--tab-session", tab.id, "--pattern", "*/api/*")
        subscription = subscribed.value["subscriptionId"]
        tab.action("primitive.tab.navigate", url="https://shop.test/asks")
        [update] = otto("listener", "updates", subscription, "--wait-ms", 30_000).value["updates"]
        assert (update["updateType"], json.loads(update["data"]["body"])) == ("network.response", {"n": 1})
        assert otto("listener", "unsubscribe", subscription).value == {"unsubscribed": True, "updates": []}


def test_following_a_listener_ends_when_its_tab_closes(otto, api, web):
    with api.tab("https://shop.test/") as tab:
        process = otto.start("listener", "subscribe-network", "--tab-session", tab.id, "--follow", "--json")
        assert json.loads(process.stdout.readline())["status"] == "started"
    *_, detached, last = map(json.loads, process.stdout)
    assert detached["value"]["updateType"] == "network.detached"
    assert (last["status"], process.wait(60)) == ("completed", 0)


@pytest.fixture
def filled_late(web):
    """Serves a page whose script puts "Kettles" in its div, after a slow request."""
    fill = "fetch('/words').then(r => r.json()).then(words => document.querySelector('div').append(words))"
    web.route("https://shop.test/words", lambda request: web.pause(0.3) or '"Kettles"')
    return lambda div: web.page("https://shop.test/", f"<h1>Shop</h1>{div}<script>{fill}</script>")


def test_a_page_opened_for_reading_is_read_once_its_script_has_filled_it(api, filled_late):
    assert "Kettles" in api.action("primitive.dom.extract_text", url=filled_late("<div></div>"))["text"]


def test_an_open_tab_with_an_empty_app_root_is_read_once_that_is_filled(api, filled_late):
    with api.tab(filled_late("<div id=root></div>")) as tab:
        assert "Kettles" in tab.action("primitive.dom.extract_text")["text"]


def test_a_full_page_screenshot_has_the_images_that_wait_to_be_scrolled_to(api, web):
    url = web.page("https://shop.test/", '<img loading=lazy src="/far.png" style="margin-top: 9000px">')
    api.action("primitive.page.screenshot", url=url, mode="full_page", format="jpeg")
    assert web.requests_to("https://shop.test/far.png")
