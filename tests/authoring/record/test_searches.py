import pytest

PLANTS = ["Fern", "Ivy", "Moss", "Mint", "Rose", "Sage", "Thyme"]


def results(request, shortest):
    words, page = request.query.get("q", ""), int(request.query.get("page", 0))
    hits = [name for name in PLANTS if words.lower() in f"{name} in a pot".lower() and len(words) >= shortest]
    rows = "".join(f'<li class="plant"><b>{name}</b> in a pot' for name in hits[page * 3 : page * 3 + 3])
    onward = f'<a href="?q={words}&page={page + 1}">Next</a>' * (len(hits) > page * 3 + 3)
    nothing = f'<li class="plant"><b>No plants match “{words}”.</b>'
    form = '<meta charset="utf-8"><form><input name="q" aria-label="Search"></form>'
    return f"{form}<ul>{rows or nothing}</ul>{onward}"


@pytest.mark.parametrize("shortest", [0, pytest.param(2, marks=pytest.mark.slow)])
def test_a_search_with_one_page_of_hits_also_works_with_none_and_with_many(person, web, shortest):
    web.route("https://shop.test/", lambda request: results(request, shortest))
    person.start("https://shop.test/")
    person.type({"label": "Search"}, "os\n")
    person.page.wait_for_any([{"url": "q=os"}], person.deadline)
    person.makes_input("“os”")
    person.picks_columns(name={"text": "Moss"})

    assert person.finish_with_trial()["dryRun"]["message"] == "The dry run worked."
    for words, names in {"cactus": [], "pot": PLANTS}.items():
        assert [row["name"] for row in person.runs_it(search=words)["rows"]] == names
    assert person.runs_it()["rows"] == [{"name": "Moss"}, {"name": "Rose"}]
