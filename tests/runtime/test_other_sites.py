import time

import pytest

from otto_dsl.language.library import descriptor_cache
from otto_dsl.runtime.writes.commits import commits
from otto_dsl.steps.registry import VERBS
from tests.support.running import whole_file
from tests.support.web import Reply

LIST = """
    - navigate: /
    - extract: li
      fields:
        name: b
        price:
          do:
            - call: prices.test/lookup
              with: {name: "${{ name }}"}
      parallel: 2
      as: rows
    - return: {rows: "${{ rows }}", title: "${{ page.title }}"}
"""
LOOKUP = """
    - navigate: /${{ input.name }}
    - extract: p
      fields: {price: {css: i, type: number}}
      one: true
      as: found
    - return: ${{ found.price }}
"""


@pytest.fixture
def other(run, web):
    """Writes a command of prices.test."""
    web.page("https://shop.test/", "<title>Shop</title><li><b>fern</b><li><b>ivy</b><li><b>moss</b>")
    web.route("https://prices.test/*", lambda request: f"<p><i>1.{len(request.path)}00</i>")
    return lambda name, text: run.write(f"{name}.yaml", whole_file(text), "prices.test")


def test_a_list_looks_up_a_column_on_another_site_in_that_sites_locale(run, other):
    other("lookup", LOOKUP)
    run.write("site.yaml", "locale: de", "prices.test")
    result = run(LIST)
    assert [row["price"] for row in result["rows"]] == [1500, 1400, 1500]
    assert result["title"] == "Shop"


def test_each_site_keeps_its_own_headers_and_hosts(run, web, other, fails):
    run.write("site.yaml", "headers: {x-shop: a}")
    run.write("site.yaml", "headers: {x-prices: b}", "prices.test")
    other("lookup", "- fetch: ${{ input.url }}")
    call = "- call: prices.test/lookup\n  with: {url: '${{ input.url }}'}\n"
    run(call * 3, url="/api")
    assert [name for name in web.requests_to("*/api")[0].headers if name.startswith("x-")] == ["x-prices"]
    assert len(web.requests_to("https://prices.test/")) == 1, "the page to fetch from is loaded once"
    with fails("site_mismatch"):
        run(call, url="https://shop.test/api")


def test_the_other_sites_login_is_checked_once_and_named_when_it_is_missing(run, web, other, fails):
    other("lookup", "requiresAuth: true\nsteps:\n- return: 1")
    other("checkLogin", "- fetch: /me")
    other("gotoLogin", "- navigate: /login")
    web.json("https://prices.test/me", {"authenticated": True})
    assert len(run(LIST)["rows"]) == 3
    assert len(web.requests_to("https://prices.test/me")) == 1

    web.json("https://prices.test/me", {"authenticated": False})
    with fails("manual_login_required") as caught:
        run(LIST)
    assert "otto login prices.test" in caught.value.hint


def test_calls_keep_the_other_sites_pace(run, other):
    run.write("site.yaml", "pace: 300ms", "prices.test")
    other("lookup", "- emit: called")
    called = []
    run.on_event = lambda event: event["type"] == "stream" and called.append(time.monotonic())
    started = time.monotonic()
    run("- call: prices.test/lookup\n" * 3)
    assert [at - started >= 0.3 * number for number, at in enumerate(called)] == [True] * 3


def test_the_other_sites_block_page_stops_the_run(run, web, other, fails):
    run.write("site.yaml", "blockedWhen: {text: Are you human}", "prices.test")
    other("lookup", LOOKUP)
    web.page("https://prices.test/fern", "Are you human")
    with fails("site_blocked"):
        run(LIST)


def test_a_write_on_the_other_site_is_a_commit(run, web, other, fails):
    other("order", "- navigate: /form\n- click: button\n  commit: true")
    web.page("https://prices.test/form", "<form method=post action=/order><button>Order</button></form>")
    web.route("https://prices.test/order", lambda request: Reply("No", 422))
    steps = "- call: prices.test/order\n- fetch: /after"
    assert run.options(dry_run=True)(steps)["dryRun"]
    with fails("write_refused"):
        run(steps)
    assert (len(web.requests_to("*/order")), web.requests_to("*/after")) == (1, [])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("price.test/lookup", 'Did you mean "prices.test"?'),
        ("prices.test/lokup", 'Did you mean "lookup"?'),
        ("prices.test/_inner", "is private"),
        ("prices.test/back", "call each other without end"),
        ("prices.test/lookup", 'needs the input "name"'),
    ],
)
def test_a_wrong_call_is_found_before_the_run(run, other, fails, name, words):
    other("lookup", "inputFields: [{name: name, type: string}]\nsteps:\n- return: 1")
    other("_inner", "- return: 1")
    other("back", "- call: shop.test/example")
    with fails("invalid_command") as caught:
        run(f"- call: {name}")
    assert words in f"{caught.value.message} {caught.value.hint}"


def test_the_list_of_commands_notices_that_a_called_command_now_writes(run, other):
    def writes():
        cache, more = run.folder / "cache.json", lambda command: {"commits": commits(command)}
        return descriptor_cache.descriptors([run.commands], cache, lambda: VERBS, "shop.test", more)[0][
            "commits"
        ]

    run.write("example.yaml", whole_file("- call: prices.test/lookup"))
    other("lookup", "- return: 1")
    assert not writes()
    other("lookup", "- fetch: /\n  method: POST")
    assert writes()


def test_what_another_site_shows_does_not_confirm_a_commit(run, other, web, fails):
    other("look", "- navigate: /fern\n- wait: i")
    web.page("https://shop.test/", "<button>Order</button>")
    with fails("write_unconfirmed"):
        run("- click: button\n  commit: true\n- call: prices.test/look")
