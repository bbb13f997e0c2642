import pytest

from otto_dsl import CommandError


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
        run('- navigate: /\n- intercept: "*/never/*"\n  timeout: 1s')
    assert caught.value.code == "response_not_seen"
