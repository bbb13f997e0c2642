"""A run that lands on a sign-in page says so, with or without `requiresAuth`."""

import pytest

from tests.support.web import redirect

PASSWORD = "<form><input name=user><input type=password><button>Sign in</button></form>"


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("/accounts/login/?next=/orders", f"<h1>Welcome</h1>{PASSWORD}"),
        ("/start", f"<h1>Log in to Shop</h1>{PASSWORD}"),
        ("https://other.test/sso/", "<h1>Sign in</h1><input type=email>"),
    ],
)
@pytest.mark.parametrize("step", ["extract: h1", "deep-query: .balance", "click: .order"])
def test_a_redirect_to_a_sign_in_page_is_named(web, run, fails, address, page, step):
    web.page("*/*", page)
    web.route("shop.test/orders", lambda request: redirect(address))
    with fails("manual_login_required") as caught:
        run(f"- navigate: /orders\n- {step}")
    assert "otto login shop.test" in caught.value.hint


def test_an_application_that_draws_its_sign_in_form_is_named(web, run, fails):
    web.page(
        "shop.test/",
        f"<body><script>fetch('/me').then(() => document.body.innerHTML = '{PASSWORD}')</script>",
    )
    with fails("manual_login_required"):
        run("- extract: .order")


def test_a_sign_in_box_beside_the_content_and_a_page_that_was_asked_for_are_read(web, run):
    web.page("shop.test/", f"<header>{PASSWORD}</header><h1>Plants</h1>")
    web.page("shop.test/login", f"<h1>Sign in</h1>{PASSWORD}")
    assert (run("- extract: h1"), run("- navigate: /login\n- extract: h1")) == (["Plants"], ["Sign in"])


@pytest.mark.parametrize("form", ["<form id=captcha></form>", "<body hidden><form id=captcha>Tick</form>"])
def test_a_captcha_that_is_not_drawn_yet_is_a_block_page(web, run, fails, form):
    run.write("site.yaml", "blockedWhen: ['#captcha']")
    web.page("shop.test/", form)
    with fails("site_blocked"):
        run("- extract: .order\n  timeout: 300ms")


def test_a_captcha_that_a_page_keeps_hidden_for_later_is_none(web, run):
    run.write("site.yaml", "blockedWhen: ['#captcha']")
    web.page("shop.test/", "<h1>Plants</h1><form id=captcha hidden></form>")
    assert run("- extract: h1") == ["Plants"]
