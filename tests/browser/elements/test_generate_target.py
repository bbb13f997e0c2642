import pytest

from otto_dsl.browser.elements.actionability import show

PAGE = """
<header><a href="/" class="css-1x9f3k"><img alt="Home" width="9" height="9"></a></header>
<form><label>Email * <input id=":r1:"></label><input placeholder="Coupon"><input name="q">
  <button data-testid="cart" class="p-2 flex"><svg width="9" height="9"></svg></button>
  <button class="Menu_toggle__3xYz9 is-open" style="width: 9px; height: 9px"></button></form>
<table><tr><td>Alice<td><button>Delete</button><tr><td>Bob<td><button>Delete</button></table>
<x-chat><template shadowrootmode="open"><button>Send</button></template></x-chat>
<footer><button>Send</button><button hidden>Unseen</button></footer>
"""


def test_inspect_names_each_control_as_a_person_would(browser):
    browser.show(PAGE)
    assert [show(each["target"]) for each in browser.call("inspect.interactiveElements")["elements"]] == [
        "{role: link, name: Home}",
        "{label: Email}",
        "{placeholder: Coupon}",
        "[name=q]",
        "{testId: cart}",
        "[class*=Menu_toggle__]",
        "{role: button, name: Delete, in: {css: tr, has: {text: Alice}}}",
        "{role: button, name: Delete, in: {css: tr, has: {text: Bob}}}",
        "{role: button, name: Send, in: x-chat}",
        "{role: button, name: Send, in: footer}",
    ]


def test_generated_names_are_told_from_chosen_ones(browser):
    browser.show("")
    chosen = ["price", "titleline", "product-card__title", "searchBox", "btn", "h2-title"]
    generated = ["css-1x9f3k", "yuRUbf", "LC20lb", "ember482", "sc-bdVaJa", "_3xYz9", "a8f3c2d1", ":r1:"]
    assert [name for name in chosen + generated if browser.call("selectors.isMeaningful", name)] == chosen


@pytest.mark.parametrize("capture", ["hackernews/jobs.html", "google/en-stuff-consent.html"])
def test_on_real_pages_every_target_finds_its_own_element(browser, corpus, capture):
    html = (corpus / capture).read_text("utf-8")
    browser.open(
        browser.web.page("https://shop.test/", html, headers={"content-security-policy": "script-src 'none'"})
    )
    elements = browser.call("inspect.interactiveElements", 40)["elements"]
    listings = [browser.call("near_misses.matches", each["target"]) for each in elements]
    assert [listing["count"] for listing in listings] == [1] * 40
    assert [listing["matches"][0]["target"] for listing in listings] == [each["target"] for each in elements]
