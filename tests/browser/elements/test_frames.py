import pytest

FORM = """<label>Card <input></label><div style="height: 600px"></div>
  <button onclick="this.textContent = event.isTrusted ? 'Paid' : 'Fake'">Pay</button>"""


@pytest.mark.parametrize("origin", ["https://shop.test", "https://bank.test"])
def test_steps_reach_into_a_frame_below_the_fold_and_leave_the_parent_alone(browser, web, origin):
    web.page(f"{origin}/pay", FORM)
    browser.show(f"""<button id="decoy">Pay</button><div style="height: 3000px"></div>
      <iframe src="{origin}/pay" style="border: 20px solid; padding: 10px"></iframe>""")
    browser.fill({"label": "Card", "frame": "iframe"}, "4242")
    browser.click({"text": "Pay", "frame": "iframe"})
    assert browser.text({"css": "button", "frame": "iframe"}) == "Paid"
    assert browser.text({"css": "input", "frame": "iframe"}) == "4242"
    assert browser.received == []


def test_an_element_saved_from_a_nested_frame_keeps_its_frame(browser, web):
    web.page("https://bank.test/pay", FORM)
    web.page("https://other.test/outer", '<p>Outer</p><iframe src="https://bank.test/pay"></iframe>')
    browser.show('<iframe src="https://other.test/outer" width="600" height="400"></iframe>')
    frame = {"css": "iframe", "frame": "iframe"}
    browser.wait(
        {"anyOf": ["#absent", {"css": "button", "frame": "#absent"}, {"css": "button", "frame": frame}]}
    )
    [body] = browser.all({"css": "body", "frame": frame})
    browser.click({"text": "Pay", "in": body})
    assert browser.text({"css": "button", "in": body}) == "Paid"


def test_what_covers_a_frame_is_named(browser, web):
    web.page("https://bank.test/pay", "<button>Pay</button>")
    browser.show("""<iframe src="https://bank.test/pay"></iframe>
      <div id="veil" style="position: fixed; inset: 0"></div>""")
    browser.wait({"css": "button", "frame": "iframe"})
    assert (
        'covered by <div id="veil">'
        in browser.failure(browser.click, {"css": "button", "frame": "iframe"}).message
    )


def test_a_link_in_a_frame_is_followed_before_the_next_step(browser, web):
    web.page("https://bank.test/one", '<h1>One</h1><a href="/two">Next</a>')
    web.route("https://bank.test/two", lambda request: web.pause(0.2) or "<h1>Two</h1>")
    browser.show('<iframe src="https://bank.test/one"></iframe>')
    browser.click({"text": "Next", "frame": "iframe"})
    assert browser.text({"css": "h1", "frame": "iframe"}) == "Two"


def test_a_missing_frame_is_named_and_what_it_held_counts_as_hidden(browser):
    browser.show("")
    assert "#payment" in browser.failure(browser.wait, {"css": "button", "frame": "#payment"}).message
    browser.wait({"css": "button", "frame": "#payment"}, "hidden")
    assert browser.all({"css": "button", "frame": "#payment"}) == []


def test_a_target_that_forgets_its_frame_is_told_which(browser):
    browser.show('<iframe name="payment" srcdoc="<button>Pay</button>"></iframe>')
    browser.wait({"text": "Pay", "frame": "iframe"})
    assert (
        browser.failure(browser.click, {"text": "Pay"}).hint == 'Write {text: Pay, frame: "[name=payment]"}.'
    )
