from contextlib import closing

import pytest

from otto_dsl.browser.bidi import cdp
from otto_dsl.core.deadline import Deadline

LEAVES_TRACES = """<script>
  found = [sessionStorage.length, name, history.length];
  sessionStorage.early = name = 'trace';
  history.pushState(null, '', '#more');
  onpagehide = () => (sessionStorage.late = name = 'trace');
</script>"""


@pytest.mark.parametrize("hosts", [["shop.test"], ["shop.test", "other.test"]])
def test_a_run_finds_nothing_of_the_run_before(session, web, deadline, hosts):
    web.page("*/", LEAVES_TRACES)
    for _ in range(3):
        tab = session.open_tab(deadline)
        for visited, host in enumerate(hosts):
            tab.navigate(f"https://{host}/", deadline)
            stored, name, history = tab.run_script("return found", None, deadline)
            assert stored == 0
            assert visited or (name == "" and history <= 2)
        tab.close()


@pytest.fixture
def after_a_read(session, web, deadline, monkeypatch):
    """A tab in the window that still shows the page of the run before."""
    monkeypatch.setattr("otto_dsl.browser.session.window_pool._OFFER_SECONDS", 30)
    command = object()
    web.page("*", LEAVES_TRACES)
    with closing(session.open_tab(deadline, command=command)) as first:
        first.navigate("https://shop.test/first", deadline)
    while not session._pool(deadline)._offered:
        deadline.sleep(0.01)
        deadline.check()
    monkeypatch.undo()
    with closing(session.open_tab(deadline, command=command)) as tab:
        assert tab.window.earlier_page
        yield tab


@pytest.mark.parametrize("address", ["shop.test/next", "shop.test/first#other", "other.test/"])
def test_a_run_that_goes_straight_on_finds_nothing_of_the_run_before(after_a_read, deadline, address):
    after_a_read.navigate(f"https://{address}", deadline)
    stored, name, history = after_a_read.run_script("return found", None, deadline)
    assert (stored, name, history <= 2) == (0, "", True)
    history = cdp.send(after_a_read.window, "Page.getNavigationHistory", {}, deadline)["entries"]
    assert not any(each["url"].endswith("/first") for each in history)
    if "other.test" in address:
        after_a_read.navigate("https://shop.test/next", deadline)
        assert after_a_read.run_script("return found[0]", None, deadline) == 0


def test_the_page_of_the_run_before_is_never_read(after_a_read, web, deadline, fails):
    web.page("shop.test/nothing", "", 204)
    with fails("navigation_failed"):
        after_a_read.navigate("https://shop.test/nothing", deadline)
    assert after_a_read.location(deadline)["url"] == "about:blank"


def test_a_headless_window_has_no_toolbar(tab, show, script):
    show("<p>Hello")
    assert script("return [outerWidth, outerHeight, screen.width, screen.height]") == [1280, 900, 1280, 900]
    # The bar which says that a program controls the browser stays.
    assert script("return innerHeight") > 820


def test_windows_at_once_are_all_focused_and_draw_frames(session, web, deadline):
    tabs = [session.open_tab(deadline) for _ in range(2)]
    for tab in tabs:
        tab.navigate("https://shop.test/", deadline)
        cdp.emulate_focus(tab.window, deadline)
    for tab in tabs:
        look = "await new Promise(requestAnimationFrame); return [document.hasFocus(), document.hidden]"
        assert tab.run_script(look, None, deadline) == [True, False]
        tab.close()


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        ("'Emulation.setFocusEmulationEnabled' wasn't found", "unavailable"),
        ("Another debugger is already attached", "conflict"),
        ("Not allowed", "permission_denied"),
        ("Session with given id not found.", "attach_failed"),
        ("Internal error", "command_failed"),
    ],
)
def test_each_refusal_of_focus_has_its_code(refusal, cause):
    assert cdp.focus_error_code(refusal) == f"debugger_focus_{cause}"


def test_a_debugger_session_that_has_gone_is_an_attach_failure(tab, fails, deadline):
    tab.window.cdp_session, tab.window.dirty = "gone", True
    with fails("debugger_focus_attach_failed"):
        cdp.emulate_focus(tab.window, deadline)


def test_a_tab_session_lasts_until_its_tab_closes(session, tab, fails):
    tab_id = session.keep(tab)
    assert session.tab(tab_id) is tab
    tab.close()
    with fails("unknown_tab_session"):
        session.tab(tab_id)


def test_dialogs_never_hang_a_run(tab, show, script, deadline):
    show("<script>alert('Hello')</script>")
    assert script("return [confirm('Sure?'), prompt('Name?')]") == [False, None]
    assert ['"Hello"' in warning for warning in tab.take_warnings()] == [True, False, False]
    with tab.dialogs.answering(True, "Ada"):
        assert script("return [confirm('Sure?'), prompt('Name?')]") == [True, "Ada"]
    assert tab.take_warnings() == []


@pytest.mark.parametrize("host", ["shop.test", "other.test"])
def test_a_popup_is_followed_and_left_when_it_closes(tab, web, show, script, deadline, host):
    web.route("*/popup", lambda request: web.pause(0.1) or "<title>Popup</title>")
    show("<title>Opener</title>")
    with tab.following_popup(deadline):
        script("open(args)", f"https://{host}/popup")
    assert tab.location(deadline)["title"] == "Popup"
    popup = tab.window
    script("setTimeout(close, 50)")
    popup.opener.wait_until(lambda: popup.failure, deadline)
    assert tab.location(deadline)["title"] == "Opener"


def test_a_popup_that_never_opens_is_an_error(tab, fails):
    with fails("popup_not_opened"), tab.following_popup(Deadline(0.1)):
        pass


def test_popups_close_with_their_tab(tab, show, script, deadline):
    show()
    opener = tab.window
    script("open('https://other.test/')")
    (popup,) = opener.wait_until(lambda: opener.popups, deadline)
    tab.close()
    while popup in tab.browser.windows:
        deadline.sleep(0.02)
    assert popup.failure


def test_a_run_does_not_find_the_mouse_where_the_last_one_left_it(run, web):
    web.page("https://shop.test/", "<p style='height: 90vh'>Menu")
    for _ in range(3):
        assert run("- hover: p\n- extract: p:hover") == ["Menu"]
    assert run("- wait: 300ms\n- deep-query: p:hover\n  all: true") == []
