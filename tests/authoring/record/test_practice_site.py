import pytest

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.practice import shop
from otto_dsl.core.errors import CommandError


def test_a_search_with_paging_and_three_columns_runs_with_another_term(person, practice_site):
    person.start(f"{practice_site.url}/plants")
    person.type({"label": "Search plants"}, "a\n")
    person.page.wait_for_any([{"url": "q=a"}], person.deadline)
    person.sees("Press Enter")
    person.makes_input("Type “a”")
    person.presses("Pick columns")
    person.sees("Stop picking")
    person.picks({"css": ".plant a", "nth": 1}, "Read name")
    person.picks({"css": ".species", "nth": 1}, "species")
    person.picks({"css": ".price", "nth": 1}, "price")
    person.presses("Stop picking")
    person.sees("Use the site")
    person.click({"text": "Next"})
    command = person.finish()

    assert command["readOnly"]
    assert [next(iter(step)) for step in command["steps"]] == [
        "navigate",
        "fill",
        "press",
        "extract",
        "return",
    ]
    expected = [
        {"name": each.name, "species": each.species, "price": each.price} for each in shop.search("er")
    ]
    assert len(expected) > person.transcript.last.gesture["count"]
    assert person.runs_it(searchPlants="er") == {"rows": expected}


def test_a_form_in_shadow_dom_is_recorded_with_its_commit(person, practice_site):
    person.start(f"{practice_site.url}/contact")
    person.type({"label": "Your name"}, "Ada")
    person.press("Tab")
    person.press("ArrowDown")
    person.type({"label": "Message"}, "Hi\n${{x}}")
    person.click({"text": "I would like a reply"})
    person.click({"text": "Send"})
    person.sees("check that the page says")
    command = person.finish()

    assert command["steps"][1:6] == [
        {"fill": {"label": "Your name"}, "with": "Ada"},
        {"select": {"label": "Topic"}, "with": "An order"},
        {"fill": {"label": "Message"}, "with": "Hi\n${{x}}"},
        {"check": {"label": "I would like a reply"}},
        {"click": {"role": "button", "name": "Send"}, "commit": True},
    ]
    assert "readOnly" not in command
    said = person.runs_it()["message"]
    by_hand, by_otto = practice_site.pages.messages
    assert said.startswith("Thank you")
    assert {**by_hand, "reference": None} == {**by_otto, "reference": None}


def test_a_login_becomes_requires_auth_and_nothing_typed_in_it_is_kept(person, practice_site, run):
    person.start(f"{practice_site.url}/plants")
    person.follows({"text": "Sign in"}, "Click “Sign in”")
    person.type({"label": "Name"}, "adaL")
    person.type({"label": "Password"}, "hunter2\n")
    person.page.wait_for_any([{"target": {"text": "Sign out"}}], person.deadline)
    person.sees("not recorded")
    person.follows({"text": "Invoices", "in": "nav"}, "Click “Invoices”")
    person.presses("Pick columns")
    person.sees("Stop picking")
    person.picks({"css": "td", "nth": 1}, "Read invoice")
    command = person.finish()
    pair = {name: yaml_writer.to_yaml(each) for name, each in person.script.auth_pair().items()}

    assert command["requiresAuth"]
    assert "hunter2" not in str(person.transcript.entries)
    assert "adaL" not in person.yaml + str(pair)
    for name, text in pair.items():
        run.write(f"{name}.yaml", text, site=command["site"])
    assert person.runs_it()["rows"][0].keys() == {"invoice"}
    person.tab.send("storage.deleteCookies", {}, person.deadline.renewed(30))
    with pytest.raises(CommandError) as caught:
        person.runs_it()
    assert caught.value.code == "manual_login_required"
