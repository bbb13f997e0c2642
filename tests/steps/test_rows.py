import threading

import pytest

from otto_dsl import CommandError

PRODUCTS = [
    {"id": 1, "name": "pot", "price": "1,200 yen"},
    {"id": 2, "name": "Cup", "price": None},
    {"id": 1, "name": "pot again", "price": "5 yen"},
    {"id": 3, "name": "tray", "price": "300 yen"},
]


def test_the_pipeline_runs_in_its_stated_order(run):
    steps = """
        - each: ${{ input.products }}
          fields:
            _id: ${{ item.id }}
            price: {value: ${{ item.price }}, type: number}
            label: ${{ index }}. ${{ item.name }} at ${{ price }}
          where: ${{ item.name != "saucer" }}
          uniqueBy: _id
          skipIfMissing: price
          sortBy: price
          limit: 1
    """
    assert run(steps, products=PRODUCTS) == [{"price": 300, "label": "4. tray at 300"}]


def test_sorting_ignores_case_and_puts_nulls_last_in_both_directions(run):
    steps = "- each: ${{ input.rows }}\n  sortBy: "
    rows = [{"a": "b"}, {"a": None}, {"a": "C"}, {"a": "a"}]
    assert [row["a"] for row in run(steps + "a", rows=rows)] == ["a", "b", "C", None]
    assert [row["a"] for row in run(steps + "-a", rows=rows)] == ["C", "b", "a", None]


def test_keep_keeps_the_items_own_keys(run):
    steps = "- each: [{id: 1, _own: x}]\n  keep: true\n  fields: {_half: 5, twice: ${{ _half * 2 }}}"
    assert run(steps) == [{"id": 1, "_own": "x", "twice": 10}]


def test_rows_of_null_are_an_error(run):
    with pytest.raises(CommandError, match="needs a list, but got null"):
        run("- each: ${{ input.missing }}")


def test_a_field_that_navigates_has_its_own_tab_and_runs_only_for_rows_within_the_limit(run, web):
    web.page("shop.test/", "".join(f'<li><a href="/item/{n}">Item {n}</a></li>' for n in range(5)))
    web.route("shop.test/item/*", lambda request: f"<title>Page {request.path[-1]}</title>")
    steps = """
        - extract: li
          fields:
            title:
              do:
                - navigate: ${{ item.link }}
                - return: ${{ page.title }}
            link: {css: a, attr: href}
            loud: ${{ title | upper }}
          limit: 2
          as: rows
        - return: {rows: ${{ rows }}, url: ${{ page.url }}}
    """
    result = run(steps)
    assert result["url"] == "https://shop.test/"
    assert result["rows"][1] == {"title": "Page 1", "link": "https://shop.test/item/1", "loud": "PAGE 1"}
    assert list(result["rows"][0]) == ["title", "link", "loud"]
    assert len(web.requests_to("shop.test/item/*")) == 2


def test_parallel_rows_run_at_once_and_keep_their_order(run, web):
    all_here = threading.Barrier(3, timeout=20)

    def meet(request):
        all_here.wait()
        return {"n": request.path[-1]}

    web.route("shop.test/api/*", meet)
    steps = "- each: [1, 2, 3]\n  parallel: 3\n  do:\n    - fetch: /api/${{ item }}"
    assert run(steps) == [{"n": "1"}, {"n": "2"}, {"n": "3"}]
    assert len(web.requests_to("shop.test/")) == 1


def test_a_failing_row_keeps_the_rows_before_it(run, web):
    web.json("shop.test/api/1", "first")
    with pytest.raises(CommandError) as caught:
        run("- each: [1, 2]\n  fields:\n    reply:\n      do:\n        - fetch: /api/${{ item }}")
    assert caught.value.details["partial"] == [{"reply": "first"}]


def test_where_cannot_silently_see_null_for_a_field_that_has_not_run(run):
    steps = """
        - each: [1]
          fields:
            late: {do: [{return: 5}]}
          where: ${{ late }}
    """
    with pytest.raises(CommandError, match="late"):
        run(steps)


def test_a_rows_steps_start_from_its_page_and_a_failure_names_the_row(run, web):
    web.page("shop.test/books/", "<li>one</li><li>two</li>")
    web.page("shop.test/books/one", "<h1>First</h1>")
    steps = """
        - navigate: /books/
        - extract: li
          fields:
            name: {css: ":scope"}
            title:
              do:
                - navigate: ./${{ name }}
                - {extract: h1, one: true}
    """
    with pytest.raises(CommandError, match=r"Row 2: .* no such page .*/books/two") as caught:
        run(steps)
    assert caught.value.details["partial"] == [{"name": "one", "title": "First"}]


@pytest.mark.parametrize(
    "option", ["skipIfMissing: idd", "uniqueBy: idd", "sortBy: -idd", "fields: {id: ${{ item.idd }}}"]
)
def test_a_key_that_no_item_has_is_an_error(run, option):
    with pytest.raises(CommandError) as caught:
        run(f"- each: [{{id: 1}}, {{id: 2}}]\n  {option}")
    assert caught.value.code == "invalid_step_value"
