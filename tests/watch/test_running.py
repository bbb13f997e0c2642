import csv
import json
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest
from filelock import FileLock

import otto_dsl
from otto_dsl.watch import history, reading
from tests.support.running import whole_file, write_text
from tests.support.watching import changes

FERN, IVY, MOSS, OAK = (
    {"id": name[0], "name": name, "price": price}
    for name, price in (("fern", 10), ("ivy", 5), ("moss", 2), ("oak", 90))
)


def ids_in(file):
    with open(file, encoding="utf-8-sig", newline="") as lines:
        return [row["id"] for row in csv.DictReader(lines)]


def test_the_first_run_is_the_baseline_and_later_ones_give_the_changes(desk):
    desk.add()
    first = desk.run([FERN, IVY])
    assert (first["baseline"], first["key"], first["rows"], changes(first)) == (True, ["id"], 2, ([], [], []))
    assert "by its id" in first["notes"][0]

    second = desk.run([MOSS, FERN | {"price": 8}])
    assert (second["added"], second["removed"], second["notes"]) == ([MOSS], [IVY], [])
    assert second["changed"] == [
        {"key": {"id": "f"}, "fields": {"price": {"old": 10, "new": 8}}, "row": FERN | {"price": 8}}
    ]
    assert changes(desk.watches.run("w")) == ([], [], [])
    assert [each["status"] for each in desk.watches.history("w")] == ["baseline", "changed", "unchanged"]
    assert [each["change"] for each in desk.watches.export("w")][1:] == [
        "baseline",
        "added",
        "changed",
        "removed",
    ]


def test_a_single_record_needs_no_key(desk):
    desk.add()
    desk.run({"name": "fern", "price": 10, "tags": []})
    [changed] = desk.run({"name": "Fern", "price": 10, "tags": ["sale"]})["changed"]
    assert list(changed["fields"]) == ["name", "tags"]


def test_a_list_inside_a_result_may_start_and_end_empty(desk):
    desk.add()
    desk.run({"plants": [], "total": 0})
    assert changes(desk.run({"plants": [FERN], "total": 1})) == (["f"], [], [])
    assert changes(desk.run({"plants": [], "total": 0})) == ([], [], ["f"])


def test_a_row_that_slides_past_the_limit_and_back_is_never_new_or_removed(desk):
    desk.add()
    desk.run([FERN, IVY, MOSS], limit=2)
    assert changes(desk.run([OAK, FERN, IVY, MOSS], limit=2)) == (["o"], [], [])
    assert changes(desk.run([FERN, IVY | {"price": 4}, MOSS], limit=2)) == ([], ["i"], ["o"])


def test_a_date_that_was_read_from_a_relative_time_is_not_a_change(desk):
    def run(age, due):
        rows = json.dumps([{"age": age, "due": due}])
        fields = ", ".join(
            f"{name}: {{value: '${{{{ item.{name} }}}}', type: date}}" for name in ("age", "due")
        )
        desk.write(f"- each: {rows}\n  fields: {{id: a, {fields}}}")
        return [name for each in desk.watches.run("w")["changed"] for name in each["fields"]]

    desk.add()
    run("3 hours ago", "2026-01-01 10:00")
    assert run("4 hours ago", "2026-01-01 11:00") == ["due"]
    assert run("2026-01-01 09:00", "2026-01-01 11:00") == []


def test_a_field_that_is_added_to_the_command_is_not_a_change(desk):
    desk.add()
    desk.run([FERN, IVY])
    assert changes(desk.run([FERN | {"pot": 9}, IVY | {"pot": 9, "price": 4}])) == ([], ["i"], [])


def test_when_chooses_what_is_reported_but_the_history_keeps_everything(desk):
    desk.add(when="new.price < old.price")
    desk.run([FERN, IVY, MOSS, {"id": "x", "price": None}])
    result = desk.run([FERN | {"price": 9}, IVY | {"price": 6}, OAK, {"id": "x", "price": 1}])
    assert changes(result) == ([], ["f"], [])
    assert changes(desk.watches.history("w")[-1]) == (["o"], ["f", "i", "x"], ["m"])


def test_a_when_that_could_never_hold_is_an_error_and_loses_no_change(desk, fails):
    desk.add(when="new.prise < 9")
    with fails("invalid_watch") as caught:
        desk.run([FERN])
    assert caught.value.hint == 'Did you mean "price"?'
    desk.add(when="new.name < 9", replace=True)
    desk.run([FERN])
    with fails("expression_failed"):
        desk.run([FERN, IVY])
    desk.add(when="new.price < 9", replace=True)
    assert changes(desk.watches.run("w")) == (["i"], [], [])


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        ("- fail: sold_out", "sold_out"),
        (f"- return: {json.dumps([FERN, FERN | {'price': 1}])}", "duplicate_key"),
        (f"- return: {json.dumps([FERN, {'name': 'no id'}])}", "invalid_watch"),
        (f"- fail: oops\n  optional: true\n- return: {json.dumps([FERN])}", "incomplete_list"),
        ("- clik: a", "invalid_command"),
        (None, "unknown_command"),
    ],
)
def test_a_failed_or_incomplete_run_changes_nothing(desk, fails, steps, code):
    desk.add()
    desk.run([FERN, IVY])
    desk.write(steps) if steps else desk.command.unlink()
    with fails(code):
        desk.watches.run("w")
    assert desk.watches.show("w")["error"]["code"] == code
    assert changes(desk.run([FERN, IVY, MOSS])) == (["m"], [], [])
    assert [each["status"] for each in desk.watches.history("w")] == ["baseline", "failed", "changed"]


def test_a_list_that_turns_into_null_is_a_failure_and_not_a_removal(desk, fails):
    def result_is(expression):
        desk.write("- call: rows")
        write_text(desk.home / "commands/shop.test/rows.yaml", whole_file(f"- return: {expression}"))

    result_is(json.dumps([FERN]))
    desk.add()
    desk.watches.run("w")
    result_is("null")
    with fails("invalid_command_result"):
        desk.watches.run("w")
    result_is(json.dumps([FERN, IVY]))
    assert changes(desk.watches.run("w")) == (["i"], [], [])


def test_each_sign_of_a_gap_is_part_of_a_warning_that_otto_gives():
    package = Path(otto_dsl.__file__).parent
    code = "".join(file.read_text("utf-8") for file in package.glob("[brs]*/**/*.py"))
    assert [sign for sign in reading.SIGNS_OF_GAPS if sign not in code] == []


def test_another_key_keeps_the_baseline_and_other_inputs_start_a_new_one(desk):
    desk.add()
    desk.run([FERN, IVY])
    desk.add(key="name", replace=True)
    assert changes(desk.run([FERN | {"id": "g"}, IVY])) == ([], ["g"], [])
    desk.add(input={"shop": "north"}, replace=True)
    result = desk.run([OAK])
    assert (result["baseline"], changes(result)) == (True, ([], [], []))
    assert len(desk.watches.history("w")) == 3


def test_out_gets_each_new_row_once(desk):
    desk.add(out="new.csv")
    for rows in ([FERN], [FERN, IVY], [FERN | {"price": 1}], [IVY, MOSS], [FERN, IVY, MOSS]):
        last = desk.run(rows)
    assert changes(last) == (["f"], [], [])
    assert ids_in("new.csv") == ["i", "m"]
    assert sorted(file.name for file in desk.path.iterdir()) == ["home", "new.csv", "rows.yaml"]


def test_rows_that_cannot_be_saved_are_kept_until_they_can(desk, webhook):
    desk.add(out="new.xlsx", notify=webhook.address)
    desk.run([])
    desk.run([FERN])
    (book := openpyxl.load_workbook("new.xlsx")).active["E1"] = "my note"
    book.save("new.xlsx")
    desk.run([FERN, IVY])
    result = desk.run([FERN, IVY, MOSS])
    assert result["unsavedRows"] == 2
    assert "otto keeps 2 rows" in result["warnings"][0]

    desk.add(out="new.xlsx", notify=webhook.address, force=True, replace=True)
    assert desk.watches.run("w")["unsavedRows"] == 0
    assert [row[0] for row in openpyxl.load_workbook("new.xlsx").active.values] == ["id", "f", "i", "m"]
    assert [each for each in webhook.titles if "saved" in each] == [
        "w: new rows could not be saved",
        "w: the rows are saved",
    ]


def test_a_command_that_writes_needs_permission_even_if_it_was_edited_later(desk, fails):
    desk.add()
    desk.write("- fetch: /order\n  method: POST")
    with fails("writes_not_allowed"):
        desk.watches.run("w")
    with fails("writes_not_allowed"):
        desk.add("other")
    desk.add("other", allow_writes=True, every="1h")
    assert desk.state("other").due_at > time.time() + 3000


def test_a_watch_never_overlaps_itself(desk, fails):
    desk.add(every="1h")
    with FileLock(desk.folder.lock("w")):
        assert desk.watches.run_due() == []
        with fails("watch_running"):
            desk.watches.run("w")
    assert len(desk.watches.run_due()) == 1


def test_secrets_are_in_one_private_file(desk):
    desk.write(
        "- return: [{id: a, link: '/?t=${{ input.token }}'}]",
        "inputFields: [{name: token, type: string, secret: true}]",
    )
    summary = desk.add(input={"token": "hunter2-hunter2"}, notify="json://127.0.0.1:9/hunter2-hook")
    desk.watches.run("w")
    assert summary["notify"] == ["json"]
    files = [file for file in desk.folder.path.iterdir() if file.is_file()]
    assert [file.name for file in files if b"hunter2" in file.read_bytes()] == ["w.secrets.json"]
    assert {stat.S_IMODE(each.stat().st_mode) & 0o77 for each in (*files, desk.folder.path)} == {0}


def test_history_is_kept_for_as_long_as_the_watch_says(desk):
    desk.add(keep_days=30)
    desk.run([FERN])
    desk.run([FERN, IVY])
    with closing(sqlite3.connect(desk.folder.history)) as database, database:
        database.execute("UPDATE runs SET at = at - 86400 * (32 - 2 * id + 1)")
    assert changes(desk.watches.run("w")) == ([], [], [])
    assert [each["status"] for each in desk.watches.history("w")] == ["changed", "unchanged"]


def test_a_history_that_is_newer_or_damaged_is_refused_and_left_as_it_is(desk, fails):
    desk.add()
    with closing(sqlite3.connect(desk.folder.history)) as database:
        database.execute(f"PRAGMA user_version = {history.VERSION + 1}")
    for content in (desk.folder.history.read_bytes(), b"not a database" * 100):
        desk.folder.history.write_bytes(content)
        with fails("invalid_history"):
            desk.watches.run("w")
        assert desk.folder.history.read_bytes() == content


def test_a_history_of_version_1_opens(desk):
    desk.add()
    desk.folder.history.unlink()
    with closing(sqlite3.connect(desk.folder.history)) as database:
        database.executescript((Path(__file__).parent / "history-1.sql").read_text("utf-8"))
    desk.folder.file("w").write_text(desk.folder.file("w").read_text() + "keepDays: 100000\n")
    assert changes(desk.run([FERN, IVY, MOSS])) == (["i"], [], [])
    assert [each["status"] for each in desk.watches.history("w")] == ["baseline", "changed", "changed"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"name": "../w"}, "invalid_watch"),
        ({"name": "TAKEN"}, "file_exists"),
        ({"every": "often"}, "invalid_schedule"),
        ({"every": "1h", "at": "08:00"}, "invalid_schedule"),
        ({"when": "price < 5"}, "invalid_watch"),
        ({"when": "new.price <"}, "invalid_watch"),
        ({"out": "new.json"}, "invalid_watch"),
        ({"notify": "nonsense"}, "notification_failed"),
        ({"send_test": True}, "invalid_watch"),
    ],
)
def test_a_watch_with_a_mistake_is_not_added(desk, fails, options, code):
    desk.add("taken")
    with fails(code):
        desk.add(**options)
    assert [each["name"] for each in desk.watches.list()] == ["taken"]


def test_removing_a_watch_deletes_its_files_and_history(desk, fails):
    desk.add()
    desk.run([{"id": "remember-me"}])
    desk.watches.remove("w")
    assert [file.name for file in desk.folder.path.glob("*.*") if file.is_file()] == ["history.sqlite"]
    assert b"remember-me" not in desk.folder.history.read_bytes()
    with fails("unknown_watch"):
        desk.watches.run("w")
