"""MLflow, a single-page application. It has no sign-in. The tests run in order."""

import csv

from tests.apps.records import SEEDED, new_records

APP = "mlflow"


def experiments(app):
    return sorted(name for (name,) in app.query("select name from experiments"))


def names(result):
    return sorted(row["name"] for row in result["rows"])


def models(app, word):
    return sorted(name for (name,) in app.query("select name from registered_models") if word in name)


def test_record_a_search_behind_a_welcome_dialog(app, desk):
    with desk.recording(f"{app.url}/#/models", "search") as person:
        person.click({"role": "button", "name": "Close", "in": "[role=dialog]"})
        person.type("input[placeholder^=Search]", "Kettle\n")
        person.waits_for({"css": "main, body", "hasNot": {"contains": "Badge"}, "contains": "Kettle"})
        person.makes_input("Kettle", "words")
        person.picks_columns(name={"role": "link", "contains": "Kettle", "nth": 1})

    for words in ("Laptop", "T007", "T0", "no such thing"):
        assert names(desk.result_of("search", words=words)) == models(app, words)


def test_add_a_check_and_replay_it(app, desk):
    assert names(desk.add_and_replay_check("search", words="Badge")) == models(app, "Badge")


def test_learn_a_paged_list_with_a_detail_field(app, desk):
    first = min(SEEDED)
    rows = desk.learn(f"{app.url}/#/models", "models", name=first.title, note=first.note)
    stored = app.query("select name, description from registered_models")
    assert sorted((row["name"], row["note"]) for row in rows) == sorted(stored)


def test_download_a_file(app, desk):
    with desk.recording(f"{app.url}/#/experiments/1/runs", "export") as person:
        person.waits_for({"role": "link", "text": SEEDED[11].title})
        person.click({"role": "button", "name": "More options"})
        person.click({"role": "menuitem", "contains": "Download"})
        person.sees("Download “")
    with (desk.folder / desk.result_of("export")["file"]).open(encoding="utf-8") as file:
        downloaded = [(row["Name"], row["owner"]) for row in csv.DictReader(file)]
    assert sorted(downloaded) == sorted(
        app.query("select name, value from runs join params using (run_uuid)")
    )


def test_record_a_form_and_run_ten_rows(app, desk):
    with desk.recording(f"{app.url}/#/experiments", "create") as person:
        person.click({"testId": "create-experiment-button"})
        person.type({"css": "input", "in": "[role=dialog]", "nth": 1}, f"Example {len(experiments(app))}")
        person.makes_input("Example", "title")
        person.click({"role": "button", "name": "Create", "in": "[role=dialog]"})
        person.sees("Then check")

    before = experiments(app)
    records = new_records(len(before) + 100)
    desk.batch("create", [each._asdict() for each in records])
    assert experiments(app) == sorted([*before, *(each.title for each in records)])
