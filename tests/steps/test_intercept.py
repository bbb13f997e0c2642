import pytest

from otto_dsl import CommandError
from tests.support.web import Reply


@pytest.fixture(autouse=True)
def prices(web):
    web.page(
        "shop.test/",
        "<script>fetch('/api/1').then(() => fetch('/other')).then(() => fetch('/api/2'))</script>",
    )
    web.route("shop.test/api/*", lambda request: {"price": int(request.path[-1])})


def test_intercept_listens_before_its_steps_and_waits_for_the_count(run):
    responses = run('- intercept: "*/api/*"\n  count: 2\n  do:\n    - navigate: /')
    assert [(each["status"], each["json"]) for each in responses] == [
        (200, {"price": 1}),
        (200, {"price": 2}),
    ]


def test_too_few_responses_are_an_error(run):
    with pytest.raises(CommandError) as caught:
        run('- navigate: /\n- intercept: "*/never/*"\n  timeout: 300ms')
    assert caught.value.code == "response_not_seen"


SENDING = """
- navigate: /write
- intercept: "*"
  sending: Thé & "cake"
  count: 0
  do:
    - click: button
  timeout: {timeout}
"""


@pytest.fixture
def writing(web):
    web.page(
        "shop.test/write",
        """<button>Send</button><script>document.querySelector('button').onclick = () => {
          fetch('/statistics', {method: 'POST', body: 'clicked'})
          fetch('/notes', {method: 'POST', body: new URLSearchParams({text: 'Thé & "cake"'})})
        }</script>""",
    )


def test_sending_picks_the_write_with_that_text_and_waits_for_it(run, web, writing):
    web.route("shop.test/notes", lambda request: web.pause(0.3) or Reply("No", 403))

    responses = run(SENDING.format(timeout="30s"))

    assert [(each["url"], each["ok"]) for each in responses] == [("https://shop.test/notes", False)]


def test_a_write_that_is_never_answered_is_an_error(run, web, writing):
    web.route("shop.test/notes", lambda request: web.pause())

    with pytest.raises(CommandError) as caught:
        run(SENDING.format(timeout="300ms"))
    assert caught.value.code == "response_not_seen"


def test_until_ends_the_wait(run, web):
    web.page(
        "shop.test/late",
        "<script>setTimeout(() => document.body.innerHTML = '<b>Sold out</b>', 200)</script>",
    )

    assert run('- navigate: /late\n- intercept: "*/never/*"\n  until: {text: Sold out}') == []
