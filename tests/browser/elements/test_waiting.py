import threading

import pytest

from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError


def test_a_wait_sees_an_element_appear_in_a_shadow_root_attached_later(browser):
    browser.show("""<div></div><script>setTimeout(() => {
      document.querySelector("div").attachShadow({mode: "open"}).innerHTML = "<b>Late</b>"
      }, 150)</script>""")
    browser.wait({"text": "Late"})
    assert browser.text("b") == "Late"


def test_a_wait_survives_navigations(browser, web):
    web.page(
        "https://other.test/", "<script>setTimeout(() => location = 'https://shop.test/end', 30)</script>"
    )
    web.page("https://shop.test/end", "<h1>Arrived</h1>")
    browser.show("<script>setTimeout(() => location = 'https://other.test/', 50)</script>")
    browser.wait("h1")
    assert browser.text("h1") == "Arrived"


def test_actions_work_in_a_window_that_draws_no_frames(browser, web):
    web.page("https://shop.test/", '<button onclick="this.textContent = `Done`">Go</button>')
    browser.open("https://shop.test/")
    parameters = {"expression": "requestAnimationFrame = () => 0", "awaitPromise": False}
    target = {"context": browser.tab.context, "sandbox": "otto"}
    browser.tab.send("script.evaluate", {**parameters, "target": target}, browser.deadline)
    browser.click("button")
    assert browser.text("button") == "Done"


def test_states_and_addresses_are_waited_for_together(browser):
    browser.show("""<p>Loading</p><button disabled>Go</button><i hidden></i><script>setTimeout(() => {
      document.querySelector("p").remove(); document.querySelector("button").disabled = false;
      history.pushState(null, "", "/ready") }, 100)</script>""")
    browser.wait("i", "attached")
    assert browser.page.wait_for_any([{"target": {"css": "i"}}, {"url": "/ready$"}], browser.deadline) == 1
    browser.wait("p", "hidden")
    browser.wait("button", "enabled")


@pytest.mark.parametrize(
    ("html", "reason", "words"),
    [
        ("<button hidden>Pay</button>", "hidden", "but hidden"),
        ("<fieldset disabled><button><b>Pay</b></button></fieldset>", "disabled", "is disabled"),
        ('<div role="button" aria-disabled="true">Pay</div>', "disabled", "is disabled"),
        (
            '<button>Pay</button><div id="cookies" style="position: fixed; inset: 0">We use cookies</div>',
            "covered",
            'covered by <div id="cookies"> "We use cookies"',
        ),
        (
            "<style>@keyframes slide { to { translate: 500px } }</style>"
            '<button style="animation: slide 9s linear infinite">Pay</button>',
            "moving",
            "never stopped moving",
        ),
    ],
)
def test_a_timeout_says_what_it_last_saw(browser, html, reason, words):
    browser.show(html)
    error = browser.failure(browser.click, {"text": "Pay"})
    assert (error.code, error.details["reason"]) == ("target_not_found", reason)
    assert words in error.message
    assert browser.received == []


def test_a_timeout_with_no_match_offers_the_nearest(browser):
    browser.show('<button>Add to basket</button><a href="/">Home</a><p class="product-price">3</p>')
    error = browser.failure(browser.click, {"text": "Add to bag"})
    assert error.message == "Nothing on the page matches {text: Add to bag}."
    assert error.hint == "Nearest:\n{role: button, name: Add to basket}"
    assert (
        browser.failure(browser.wait, ".product-prize").details["candidates"][0]["element"].startswith("<p")
    )
    assert (
        "#cart, which the target's `in` names"
        in browser.failure(browser.wait, {"css": "p", "in": "#cart"}).message
    )
    assert "1 would without `has`" in browser.failure(browser.wait, {"css": "p", "has": "img"}).message


def test_several_visible_matches_are_listed_and_none_is_clicked(browser):
    browser.show("""<button hidden>Delete</button><table>
      <tr><td>Alice<td><button>Delete</button><tr><td>Bob<td><button id="bob">Delete</button></table>""")
    error = browser.failure(browser.click, {"text": "Delete"})
    assert (error.code, error.details["count"], browser.received) == ("ambiguous_target", 2, [])
    second = error.details["matches"][1]
    assert browser.ids(second["target"]) == browser.ids({"text": "Delete", "nth": second["nth"]}) == ["bob"]


def test_a_block_page_ends_a_wait_at_once(browser):
    browser.show('<form id="captcha">Are you human?</form>')
    browser.page.blocked_when = [{"target": {"css": "#captcha"}, "state": "visible"}]
    with pytest.raises(CommandError) as caught:
        browser.wait(".results")
    assert caught.value.code == "site_blocked"


def test_cancelling_ends_a_wait(browser):
    browser.show("")
    deadline = Deadline(60)
    threading.Timer(0.05, deadline.cancel).start()
    with pytest.raises(CommandError) as caught:
        browser.page.wait_for_any([{"target": {"css": "h1"}}], deadline)
    assert caught.value.code == "cancelled"


@pytest.mark.slow
def test_a_page_that_is_busy_for_seconds_does_not_end_a_wait(run, web):
    busy = "const end = Date.now() + 4000; while (Date.now() < end); document.body.innerHTML = '<h1>Done'"
    web.page("https://shop.test/", f"<p>Wait<script>setTimeout(() => {{ {busy} }}, 1200)</script>")
    assert run("- wait: h1\n- extract: h1") == ["Done"]
