from otto_dsl.browser.elements.page import Page

HOSTILE = """<!doctype html><link rel="stylesheet" href="/hostile.css"><p>Only this</p>"""
STYLE = """html { zoom: 1.5 }
  *:not(html, body, p) { display: none !important; color: white !important; zoom: 5 !important }"""


def steps_of(command):
    return command["steps"][1:-1]


def test_the_overlay_stands_up_to_styles_and_policy_and_is_never_extracted(person, web):
    policy = "default-src 'none'; style-src 'self'; require-trusted-types-for 'script'"
    web.page("https://shop.test/hostile.css", STYLE, headers={"content-type": "text/css"})
    person.start(web.page("https://shop.test/", HOSTILE, headers={"content-security-policy": policy}))
    panel = Page(person.tab).box({"css": ".panel", "in": {"css": "otto-recorder"}}, person.deadline)
    seen_by_page = person.tab.run_script("return document.documentElement.innerText", {}, person.deadline)
    assert (round(panel["width"]), seen_by_page) == (380, "Only this")
    assert steps_of(person.finish()) == []


def test_frames_hover_menus_and_typed_addresses_are_followed(person, web):
    web.page("https://bank.test/pay", "<label>Note <input></label>")
    web.page("https://shop.test/help", "<h1>Help</h1>")
    web.page(
        "https://shop.test/",
        """<style>li:not(:hover) ul { display: none }</style><iframe title="Bank" src="https://bank.test/pay"></iframe>
          <ul><li><a href="#">Account</a><ul><li><button>Orders</button></ul></ul><p>Elsewhere</p>""",
    )
    person.start("https://shop.test/")
    person.type({"label": "Note", "frame": "iframe"}, "hi")
    person.page.hover({"text": "Elsewhere"}, person.deadline)
    person.page.hover({"text": "Account"}, person.deadline)
    person.click({"text": "Orders"})
    person.sees("Click “Orders”")
    person.tab.navigate("https://shop.test/help", person.deadline)
    person.sees("/help")
    assert steps_of(person.finish()) == [
        {"fill": {"label": "Note", "frame": "iframe"}, "with": "hi"},
        {"hover": {"role": "link", "name": "Account"}},
        {"click": {"role": "button", "name": "Orders"}},
        {"navigate": "https://shop.test/help"},
    ]


def test_a_press_that_opens_or_closes_something_is_a_click_on_what_was_pressed(person, web):
    html = """<button onmousedown="menu.hidden = false">Country</button>
      <ul id="menu" hidden style="position: fixed; inset: -20px"><li style="margin: 99px" role="menuitem"
        onmouseup="menu.remove()">France</ul>"""
    person.start(web.page("https://shop.test/", html))
    person.click({"text": "Country"})
    person.click({"text": "France"})
    person.sees("France")
    assert steps_of(person.finish()) == [
        {"click": {"role": "button", "name": "Country"}},
        {"click": {"role": "menuitem", "name": "France"}},
    ]


def test_typing_in_a_rich_editor_is_one_fill(person, editors):
    person.start(editors.page("lexical"))
    person.type(editors.TARGET, "ab")
    person.sees("Type “ab”")
    [step] = steps_of(person.finish())
    assert step["with"] == "ab"


def test_a_shown_password_and_a_card_number_are_never_kept(person, web):
    html = """<form><label>Card <input autocomplete="cc-number"></label></form>
      <form><input id="p" type="password" onfocus="type = 'text'"></form>"""
    person.start(web.page("https://shop.test/", html))
    person.type({"label": "Card"}, "4242")
    person.type("#p", "hunter2")
    person.sees("not recorded")
    command = person.finish()
    assert command["inputFields"] == [
        {"name": "card", "type": "string", "description": "Card", "notBlank": True, "secret": True}
    ]
    assert "hunter2" not in str(person.transcript.entries)
    assert "4242" not in str(person.transcript.entries)


def test_a_popup_is_followed_and_closing_the_window_keeps_the_steps(person, web):
    web.page("https://shop.test/receipt", "<button>Print</button>")
    person.start(web.page("https://shop.test/", '<a href="/receipt" target="_blank">Receipt</a>'))
    opener = person.tab.window
    person.click("a")
    opener.wait_until(lambda: person.tab.window is not opener, person.deadline.within(5))
    person.sees("Receipt")
    person.click({"text": "Print"})
    person.sees("Print")
    person.tab.close()
    assert steps_of(person.command()) == [
        {"click": {"role": "link", "name": "Receipt"}, "popup": True, "readOnly": True},
        {"click": {"role": "button", "name": "Print"}},
    ]


def test_recording_without_a_window_is_refused(otto):
    assert otto("record", "https://shop.test/").error["code"] == "no_display"
