import threading

import pytest

from tests.support.web import redirect

SEARCH = """
description: Search.
readOnly: true
inputFields:
  - {name: plant, type: string}
steps:
STEPS
  - extract: main b
    one: true
"""
PLANTS = ["fern", "moss", "ivy", "rose", "palm"]
SCRIPT = "<main></main><script>fetch('/results?at=' + Date.now()).then(r => r.text()).then(t => document.body.innerHTML = t)</script>"  # noqa: E501
OPEN = "  - navigate: https://shop.test/search?q=${{ input.plant }}"
FILL = "  - navigate: https://shop.test/form\n  - fill: input\n    with: ${{ input.plant }}\n  - press: Enter"


@pytest.mark.parametrize(
    ("steps", "answer"),
    [(FILL, redirect("/results")), (OPEN, redirect("/results")), (OPEN, SCRIPT)],
    ids=["a form", "a redirect", "a script"],
)
def test_rows_run_one_at_a_time_where_the_session_holds_the_search(shop, web, steps, answer):
    session = {}
    web.page("https://shop.test/form", "<form action=/search><input name=q></form>")
    web.route("https://shop.test/search", lambda request: session.update(request.query) or answer)
    web.route("https://shop.test/results", lambda request: f"<main><b>{session['q']}</b></main>")
    shop.otto.write("search.yaml", SEARCH.replace("STEPS", steps))
    outcome = shop.batch("search", PLANTS[:4])
    assert [row["result"] for row in outcome.value["rows"]] == PLANTS[:4]
    assert "one at a time" in outcome.stderr


def test_detail_pages_run_side_by_side_after_the_first_two(shop, web):
    together = threading.Barrier(3)
    web.json("https://shop.test/api/me", {"name": "Ada"})

    def page(plant):
        if plant in PLANTS[2:]:
            together.wait(60)
        return f"<script>fetch('/api/me')</script><main><b>{plant}</b></main>"

    shop.on_page = page
    assert [row["result"]["price"] for row in shop.batch("price", PLANTS).value["rows"]] == PLANTS


def test_a_site_that_sends_only_later_rows_to_a_common_page_gets_them_one_at_a_time(shop, web):
    session = {}

    def search(request):
        session.update(request.query)
        return f"<main><b>{session['q']}</b></main>" if session["q"] in PLANTS[:2] else redirect("/results")

    web.route("https://shop.test/search", search)
    web.route(
        "https://shop.test/results", lambda request: web.pause(0.1) or f"<main><b>{session['q']}</b></main>"
    )
    shop.otto.write("search.yaml", SEARCH.replace("STEPS", OPEN))
    assert [row["result"] for row in shop.batch("search", PLANTS).value["rows"]] == PLANTS
