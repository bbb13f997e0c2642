"""Pages and servers that misbehave. After each, the `person` fixture checks that the next command works."""

import pytest

from tests.support.web import Drop, Reply, cut_short, drop, redirect

READ = "readOnly: true\nsteps:\n  - navigate: /page\n  - extract: p\n    one: true"
CLICK = "- navigate: /page\n- click: button\n  commit: true\n- extract: p\n  one: true"
FORM = "<form method=post action=/post><button>Post</button></form>"
SCRIPTED = "<button onclick=\"fetch('/post', {method: 'POST'})\">Post</button>"
POST = "fetch: /post\n  method: POST"


@pytest.mark.parametrize(
    "spinning",
    [
        "<script>for (;;);</script>",
        "<script>onload = () => setTimeout(() => { for (;;); })</script>",
        "<script>for (;;) alert('Again')</script>",
        "<script>location.replace('/page?' + Math.random())</script>",
    ],
)
def test_a_page_that_never_rests_runs_out_of_time(person, web, spinning):
    web.page("*/page", spinning)
    outcome = person.otto.run(READ, "--timeout", 700)
    assert outcome.error["code"] == "command_timed_out"
    assert outcome.envelope["durationMs"] < 15_000


def test_a_page_that_spins_as_it_is_left_holds_up_nobody(person, web):
    web.page("*/page", "<p>Read</p><script>onpagehide = () => { for (;;); }</script>")
    assert person.otto.run(READ).value == "Read"


def test_dialogs_that_no_step_expects_are_dismissed_and_told(person, web):
    page = """<script>alert('Welcome'); onbeforeunload = (event) => event.preventDefault()</script>
      <button onclick="confirm('Delete all?') ? fetch('/post') : (location = '/kept')">Go"""
    web.page("*/page", page)
    web.page("*/kept", "<p>Kept</p>")
    outcome = person.otto.run(CLICK)
    assert outcome.value == "Kept"
    assert [text in str(outcome.envelope["warnings"]) for text in ("Welcome", "Delete all?")] == [True, True]
    assert web.requests_to("*/post") == []


def test_popups_that_no_step_expects_end_with_the_run(person, web):
    advert = """<script>
      fetch('/opened').then(() => opener.postMessage('opened', '*'));
      onpagehide = () => navigator.sendBeacon('/closed');
    </script>"""
    page = """<script>
      let opened = 0;
      onmessage = () => ++opened == 2 && (document.body.innerHTML = '<p>Ours</p>')</script>
      <button onclick="window.open('/advert'); window.open('https://other.test/advert')">Go</button>"""
    web.page("*/advert", advert)
    web.page("*/page", page)
    assert person.otto.run(CLICK).value == "Ours"
    web.wait_for_request("*/closed", 2)


@pytest.mark.parametrize(
    ("step", "code"), [("navigate", "navigation_failed"), ("fetch", "network_error")], ids=["page", "fetch"]
)
@pytest.mark.parametrize(
    ("handler", "cause"),
    [(lambda request: redirect("/bad"), "redirects too many times"), (drop, "dropped the connection")],
    ids=["redirect loop", "reset"],
)
def test_a_server_that_never_gives_the_page_is_named(person, web, step, code, handler, cause):
    web.route("*/bad", handler)
    error = person.otto.run(f"- {step}: /bad").error
    assert error["code"] == code
    assert cause in error["message"]


def test_a_page_that_breaks_off_is_not_taken_for_the_whole(person, web):
    def half():
        yield "<!doctype html><p>First of many</p>" + " " * 2000
        web.pause(0.1)
        raise Drop

    web.route("*/page", lambda request: Reply(half()))
    assert person.otto.run("- navigate: /page\n- extract: p").error["code"] == "navigation_failed"


@pytest.mark.parametrize("sends", ["nothing", "half"])
def test_a_server_that_hangs_runs_out_of_time(person, web, sends):
    def half():
        yield "<!doctype html><p>First of many</p>" + " " * 2000
        web.pause()

    web.route("*/page", lambda request: web.pause() if sends == "nothing" else Reply(half()))
    error = person.otto.run(READ, "--timeout", 500).error
    assert (error["code"], error["committed"]) == ("command_timed_out", False)


@pytest.mark.parametrize(
    ("page", "write", "fault"),
    [
        (FORM, "click: button", "reset"),
        (FORM, "click: button", "cut short"),
        (SCRIPTED, "click: button", "reset"),
        ("", POST, "reset"),
        ("", POST, "cut short"),
        ("", POST, "hang"),
    ],
    ids=["form reset", "form cut short", "script reset", "fetch reset", "fetch cut short", "fetch hang"],
)
def test_a_write_that_gets_no_answer_is_unconfirmed_and_sent_once(person, web, page, write, fault):
    handlers = {
        "reset": drop,
        "cut short": lambda request: cut_short(),
        "hang": lambda request: web.pause(),
    }
    web.page("*/page", page)
    web.route("*/post", handlers[fault])
    steps = f"- navigate: /page\n- {write}\n  commit: true\n  timeout: 2s\n- wait: p\n  timeout: 200ms"
    error = person.otto.run(steps).error
    assert (error["committed"], error["retryable"]) == (True, False)
    assert len(web.requests_to("*/post")) == 1
