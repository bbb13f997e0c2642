import pytest

from otto_dsl.browser.bidi import cdp
from otto_dsl.core.errors import CommandError
from tests.support.web import Reply, redirect


def test_clicks_are_real_events(browser):
    browser.show('<button id="b" onclick="received.push(event.isTrusted)">Go</button>')
    browser.click("button")
    assert browser.received == ["click:b", True]


def test_two_clicks_are_no_double_click_unless_asked(browser):
    browser.show('<p id="b" oncontextmenu="return false">Go</p>')
    browser.click("p")
    browser.click("p")
    assert browser.received == ["click:b", "click:b"]
    browser.click("p", count=2)
    browser.click("p", button="right")
    assert browser.received[2:] == ["click:b", "click:b", "dblclick:b", "contextmenu:b"]


def test_a_click_waits_for_an_overlay_to_go_and_the_button_to_be_enabled(browser):
    browser.show("""<button id="b" disabled>Go</button><div id="veil" style="position: fixed; inset: 0"></div>
      <script>setTimeout(() => veil.remove(), 80); setTimeout(() => b.disabled = false, 160)</script>""")
    browser.click("button")
    assert browser.received == ["click:b"]


def test_a_sticky_bar_does_not_take_the_click(browser):
    browser.show("""<div id="bar" style="position: fixed; inset: 0 0 30% 0; background: red"></div>
      <div style="height: 3000px"></div><button id="b">Go</button><div style="height: 3000px"></div>""")
    browser.click("button")
    assert browser.received == ["click:b"]


def test_an_element_is_scrolled_to_inside_its_own_box(browser):
    browser.show("""<div style="height: 50px; overflow: auto; scroll-behavior: smooth">
      <div style="height: 200px"></div><button id="b">Go</button></div><p style="height: 400px">Below</p>""")
    browser.click("button")
    assert browser.received == ["click:b"]


def test_an_element_that_has_no_size_until_scrolled_to_is_clicked(browser):
    browser.show("""<div style="height: 5000px"></div><div id="b"></div><script>
      new IntersectionObserver(([seen]) => { if (seen.isIntersecting) b.textContent = "Go" }).observe(b)
      </script>""")
    browser.click("#b")
    assert browser.received == ["click:b"]


def test_a_button_that_pulses_is_still_enough(browser):
    browser.show("""<style>@keyframes pulse { to { scale: 1.2 } }</style>
      <button id="b" style="animation: pulse 1s infinite">Go</button>""")
    browser.click("button")
    assert browser.received == ["click:b"]


def test_a_page_that_keeps_drawing_itself_gets_each_click_once(browser):
    browser.show("""<div id="list"></div><script>count = 0;
      setInterval(() => list.innerHTML = '<button onclick="count++">Go</button>', 25)</script>""")
    for _ in range(8):
        browser.click("button")
    assert browser.script("return count") == 8


def test_what_slips_under_the_pointer_at_the_last_moment_is_not_clicked(browser):
    browser.show("""<script>pressed = []</script><div onclick="pressed.push(event.target.id)">
      <button id="erase" hidden>Erase all</button><button id="keep">Keep</button></div>""")
    browser.page.observer.sending = lambda before: browser.script("erase.hidden = false")
    browser.click("#keep")
    assert browser.script("return pressed") == ["keep"]


def test_a_target_that_its_own_press_replaces_a_moment_later_is_clicked_once(browser):
    # The busy loop lets the timer come due before the button is released.
    replace = (
        "setTimeout(() => this.outerHTML = '<i>Opened'); for (const t = Date.now(); Date.now() < t + 30;);"
    )
    browser.show(f'<p role=button tabindex=0 onfocus="{replace}">Open</p>')
    browser.seconds = 3
    browser.click("[role=button]")
    assert browser.text("i") == "Opened"


def test_nothing_is_announced_for_a_missing_target_and_a_dry_run_leaves_the_page_usable(browser):
    def stop(before):
        raise CommandError("stopped", "A dry run ends here.")

    browser.show('<button id="a">A</button><button id="b">B</button>')
    browser.page.observer.sending = stop
    assert browser.failure(browser.click, "#absent").code == "target_not_found"
    assert browser.failure(browser.click, "#a").code == "stopped"
    assert browser.call("guard.release")["verdict"] == "unseen"
    assert browser.received == []


@pytest.mark.parametrize(
    "html",
    [
        '<a href="/next">Go</a>',
        '<a href="https://other.test/next">Go</a>',
        '<form action="/post" method="post"><button>Go</button></form>',
        """<button onclick="setTimeout(() => location = '/next')">Go</button>""",
    ],
)
def test_after_a_click_that_navigates_the_next_step_sees_the_whole_new_page(browser, web, html):
    def slowly():
        yield "<h1>New</h1>" + " " * 2000
        web.pause(0.1)
        yield "<h1>End</h1>"

    web.route("*/next", lambda request: web.pause(0.1) or Reply(slowly()))
    web.route("*/post", lambda request: redirect("/next", 303))
    browser.show(f"<h1>Old</h1>{html}")
    browser.click({"text": "Go"})
    assert [heading["text"] for heading in browser.all("h1")] == ["New", "End"]


@pytest.mark.parametrize("href", ["#part", "/nothing", "javascript:void 0"])
def test_a_link_that_leaves_the_page_in_place_is_not_waited_for(browser, web, href):
    web.page("https://shop.test/nothing", "", status=204)
    browser.show(f'<a id="a" href="{href}">Go</a>')
    browser.click("a")
    assert browser.received == ["click:a"]


def test_strict_content_security_policy_and_trusted_types_do_not_get_in_the_way(browser):
    policy = "default-src 'none'; require-trusted-types-for 'script'"
    browser.show("<label>Name <input></label><input type=checkbox>", {"content-security-policy": policy})
    browser.fill({"label": "Name"}, "Ada")
    browser.click("[type=checkbox]")
    assert [(each["value"], each["checked"]) for each in browser.all("input")] == [
        ("Ada", None),
        ("on", True),
    ]


def test_a_click_on_a_row_avoids_its_button_and_one_on_a_card_follows_its_link(browser):
    browser.show("""<style>a::after { content: ""; position: absolute; inset: 0 }</style>
      <div id="row" style="text-align: center">Row <button id="delete">Delete it now</button> one</div>
      <div style="position: relative"><h2>Teapot</h2><a id="link" href="#teapot">More</a></div>""")
    browser.click("#row")
    browser.click({"text": "Teapot"})
    assert browser.received == ["click:row", "click:link"]


def test_copies_in_a_closed_drawer_or_behind_a_modal_dialog_are_ignored(browser):
    browser.show("""<nav style="position: fixed; left: -300px"><button>Delete</button></nav>
      <button id="ask" onclick="sure.showModal()">Delete</button>
      <dialog id="sure"><button id="yes">Delete</button></dialog>""")
    browser.click({"text": "Delete"})
    browser.click({"text": "Delete"})
    assert browser.received == ["click:ask", "click:yes"]


def test_the_next_step_sees_what_the_page_draws_a_frame_later(browser):
    browser.show('<button onclick="requestAnimationFrame(() => textContent++)">0</button>')
    for count in range(1, 6):
        browser.click("button")
        assert browser.text("button") == str(count)


def test_a_button_that_a_click_sets_moving_is_waited_for(browser):
    browser.show("""<button id="start">Start</button><button id="b" style="position: relative">Go</button>
      <script>let left = 0;
        const move = () => { b.style.left = `${++left}px`; if (left < 12) requestAnimationFrame(move) };
        start.onclick = () => requestAnimationFrame(move);
        b.onclick = () => (window.clickedAt = left)</script>""")
    browser.click("#start")
    browser.click("#b")
    assert browser.script("return clickedAt") == 12


def test_the_buttons_of_a_banner_in_the_way_are_offered_as_steps(browser):
    browser.show(
        '<a href="#">Buy</a><p style="position: fixed; inset: -20px">Cookies <button>Accept</button>'
    )
    assert browser.failure(browser.click, "a").hint.endswith("- click: {role: button, name: Accept}")


@pytest.mark.parametrize(
    "change", ["veil.hidden = false", "b.style.marginTop = '99px'", "b.outerHTML += ''; b.focus()"]
)
def test_a_click_that_is_lost_while_the_button_is_down_is_known_to_be(browser, change):
    browser.show('<button id="b">Go</button><div id="veil" hidden style="position: fixed; inset: 0"></div>')
    mouse = browser.call("pointer.aimClick", "#b")["point"] | {"button": "left", "clickCount": 1}
    cdp.send(
        browser.tab.window, "Input.dispatchMouseEvent", mouse | {"type": "mousePressed"}, browser.deadline
    )
    browser.script(change)
    cdp.send(
        browser.tab.window, "Input.dispatchMouseEvent", mouse | {"type": "mouseReleased"}, browser.deadline
    )
    assert browser.call("guard.outcome")["verdict"] == "stopped"
    assert "click:b" not in browser.received


@pytest.mark.parametrize("event", ["mousedown", "focus"])
def test_a_press_that_covers_its_own_target_is_not_made_again(browser, event):
    browser.show(f"""<button id="b" on{event}="menu.hidden = false; received.push('opened')">Go</button>
      <div id="menu" hidden style="position: fixed; inset: 0"></div>""")
    browser.click("#b")
    assert browser.received.count("opened") == 1
