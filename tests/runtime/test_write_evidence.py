"""A write succeeds only on evidence."""

import pytest

from tests.support.web import Reply, drop, redirect

SEND = "- fill: {label: Name}\n  with: Ada\n- click: button\n  commit: true\n"
FORM = "<form method=post action=/save><label>Name <input name=name></label><button>Send</button></form>"
SIGN_IN = "<h1>Sign in</h1><form><input name=user><input type=password></form>"


def app(on_click):
    return f"""<label>Name <input id=field></label><button id=button>Send</button><p id=note></p><script>
      const post = (to) => fetch(to, {{method: 'POST', body: field.value}})
      button.onclick = async () => {{ {on_click} }}</script>"""


@pytest.fixture
def site(web):
    def serve(page, reply="Saved"):
        web.page("shop.test/", page)
        web.page("shop.test/login", SIGN_IN)
        web.route("shop.test/save", reply if callable(reply) else lambda request: reply)
        return lambda: len(web.requests_to("shop.test/save"))

    return serve


@pytest.mark.parametrize(
    "page",
    [
        FORM,
        app("await fetch('/'); setTimeout(post, 2000, '/save')"),
        app("post('https://other.test/collect'); fetch('/telemetry', {method: 'POST'}); post('/save')"),
        app("navigator.sendBeacon('/save', field.value)"),
        FORM.replace("post", "get"),
        app("post('/save'); location = '/'"),
        app("let left = 2; const id = setInterval(() => --left || (clearInterval(id), post('/save')), 550)"),
        app("indexedDB.open(Math.random()).onsuccess = () => post('/save')"),
    ],
    ids=["form", "late", "beside trackers that fail", "beacon", "read", "leaving", "countdown", "database"],
)
def test_a_write_that_the_site_takes_arrives_once(site, run, page):
    count = site(page)
    run(SEND)
    assert count() == 1


def test_a_query_that_finds_nothing_does_not_confirm_a_commit(site, run, fails):
    site(app(""))
    with fails("write_unconfirmed"):
        run(f"{SEND}- deep-query: .receipt\n  all: true")


@pytest.mark.parametrize(
    ("page", "reply"),
    [
        (FORM, Reply("<h1>Name is taken</h1>", 422)),
        (FORM, FORM + "<ul class=errorlist><li>Name is taken</ul>"),
        (app("post('/save')"), Reply({"detail": "Name is taken"}, 409)),
        (app("post('/save')"), {"data": None, "errors": [{"message": "Name is taken"}]}),
        (app("post('/save')"), {"data": {"create": {"userErrors": [{"message": "Name is taken"}]}}}),
        (app("post('/save')"), {"success": False, "message": "Name is taken"}),
        (app("await post('/save'); note.role = 'alert'; note.textContent = 'Name is taken'"), {}),
    ],
)
def test_a_refusal_quotes_the_site_at_the_step_that_sent(site, run, fails, page, reply):
    count = site(page, reply)
    with fails("write_refused") as caught:
        run(f"{SEND}- wait: {{text: Thanks}}")
    error = caught.value
    assert ("Name is taken" in error.message, error.committed, error.source.line, count()) == (
        True,
        True,
        4,
        1,
    )


@pytest.mark.parametrize(
    ("page", "reply"),
    [
        (FORM, FORM + "<p style='color: #dc2626'>Name vergeben"),
        (FORM, FORM + "<p style='color: oklch(57.7% 0.245 27.3)'>Name vergeben"),
        (FORM, FORM + "<p class='alert alert-warning'>Name vergeben"),
        (app("await post('/save'); note.textContent = 'Could not save: Name vergeben'"), {}),
        (app("await post('/save'); alert('Error: Name vergeben')"), {}),
    ],
    ids=["red", "red in oklch", "warning", "words", "alert"],
)
def test_a_new_line_that_looks_like_an_error_leaves_the_write_unconfirmed(site, run, fails, page, reply):
    site(page, reply)
    with fails("write_unconfirmed") as caught:
        run(SEND)
    assert "Name vergeben" in caught.value.message


def test_a_red_line_that_was_there_before_is_no_error(site, run):
    page = FORM + "<p style='color: red'>Fill in every field"
    count = site(page, page)
    run(SEND)
    assert count() == 1


def test_a_write_that_the_page_cancels_is_unconfirmed(site, web, run, fails):
    cancelled = "const c = new AbortController; setTimeout(() => c.abort(), 300);"
    site(app(cancelled + "fetch('/save', {method: 'POST', signal: c.signal})"), lambda request: web.pause())
    with fails("write_unconfirmed"):
        run(SEND)


def test_a_sign_in_page_in_a_scripts_reply_is_a_refusal(site, run, fails):
    site(app("post('/save')"), SIGN_IN)
    with fails("write_refused") as caught:
        run(SEND)
    assert caught.value.details["reason"] == "sign_in"


@pytest.mark.parametrize(
    "reply",
    [
        FORM + "<p role=alert class='alert alert-success'>Saved",
        "<table><tr><td class=text-danger>Overdue</table><a class=btn-danger href=/>Delete</a>" + FORM,
        FORM + "<p style='color: red'>No notes yet</p><p class='alert alert-success'>Saved",
        {"errors": [], "error": None, "id": 7},
    ],
)
def test_what_only_looks_like_an_error_is_none(site, run, reply):
    count = site(FORM if isinstance(reply, str) else app("post('/save')"), reply)
    run(SEND)
    assert count() == 1


@pytest.mark.parametrize("page", [FORM, app("post('/save')")])
def test_a_write_that_is_sent_to_sign_in_is_refused(site, run, fails, page):
    site(page, redirect("/login"))
    with fails("write_refused") as caught:
        run(SEND)
    assert "otto login" in caught.value.hint


@pytest.mark.parametrize("page", [FORM, app("await fetch('/'); post('/save')")])
def test_a_dropped_write_is_unconfirmed_and_is_not_sent_again(site, run, fails, page):
    count = site(page, drop)
    with fails("write_unconfirmed") as caught:
        run(SEND)
    assert (caught.value.committed, count()) == (True, 1)


def test_no_request_is_lost_in_a_long_chain_of_redirects(site, web, run):
    web.route(
        "shop.test/on/*", lambda request: "Saved" if len(request.path) > 20 else redirect(request.path + "x")
    )
    count = site(app("for (const each of 'abcdefgh') await fetch('/on/' + each); post('/save')"))
    run(SEND)
    assert count() == 1


def test_a_write_that_is_half_taken_is_unconfirmed(site, run, fails):
    site(app("await post('/save'); post('/publish')"))
    with fails("write_unconfirmed"):
        run(SEND)


def test_a_write_that_the_page_sends_again_with_a_new_token_is_taken(site, run):
    replies = [Reply({}), Reply({}, 401)]
    count = site(app("(await post('/save')).ok || post('/save')"), lambda request: replies.pop())
    run(SEND)
    assert count() == 2


def test_a_commit_that_sends_nothing_needs_a_check(site, run, fails):
    site(app("note.textContent = 'Kept here'"))
    with fails("write_unconfirmed"):
        run(SEND)
    assert run(f"{SEND}- assert: {{text: Kept here}}\n- return: checked") == "checked"


@pytest.mark.parametrize(
    ("page", "code"),
    [
        (app("confirm('Sure?') && post('/save')"), "write_not_sent"),
        (app("note.className = 'error'; note.textContent = 'Too short'"), "form_invalid"),
        (app("await fetch('/?taken=' + field.value); field.ariaInvalid = true"), "form_invalid"),
        (FORM.replace("<button", "<input required><button"), "form_invalid"),
    ],
)
@pytest.mark.parametrize("steps", [f"{SEND}- extract: label", SEND.replace("  commit: true\n", "")])
def test_a_write_that_never_left_is_not_committed(site, run, fails, page, code, steps):
    count = site(page)
    with fails(code) as caught:
        run(steps)
    assert (caught.value.committed, count()) == (False, 0)


def test_a_command_that_looks_at_the_refusal_keeps_its_own_code(site, run, fails):
    site(FORM, Reply("Name is taken", 422))
    with fails("name_taken"):
        run(f"{SEND}- fail: name_taken\n  if: {{text: Name is taken}}")


def test_a_loop_stops_at_the_row_that_was_refused(site, run, fails):
    replies = [Reply({}, 500), Reply({})]
    count = site(app("post('/save')"), lambda request: replies.pop())
    with fails("write_refused") as caught:
        run("- each: [a, b, c]\n  do:\n    - click: button\n      commit: true")
    assert (caught.value.details["row"], count()) == (2, 2)


def test_a_fetch_whose_reply_nobody_reads_is_judged(site, run, fails):
    site("", {"errors": [{"message": "No such project"}]})
    with fails("write_refused"):
        run("- fetch: /save\n  json: {}")
    assert run("- fetch: /save\n  json: {}\n  as: reply")["errors"]
