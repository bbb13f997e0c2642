"""Wagtail's admin and Django's, over one table. The tests run in order, and the first signs in."""

import csv
import html
import re
from pathlib import Path

from tests.apps.desk import SITE, sign_in
from tests.apps.records import PASSWORD, SEEDED, Record, new_records

APP = "wagtail"
WAGTAIL_LIST = "/admin/snippets/expenses/expense/"
DJANGO_LIST = "/django-admin/expenses/expense/"


def stored(app, where="1", *values):
    rows = app.query(
        "select title, department, amount, due, paid, username, note from expenses_expense e"
        f" left join auth_user u on u.id = owner_id where {where} order by e.id",
        *values,
    )
    return [
        Record(title, department, f"{amount:.2f}", due, bool(paid), owner, note or None)
        for title, department, amount, due, paid, owner, note in rows
    ]


def last_id(app):
    return app.query("select max(id) from expenses_expense")[0][0]


def without_markup(note):
    return note and html.unescape(re.sub("<[^>]*>", "", note))


def titles_with(app, word):
    return [
        {"title": each.title, "department": each.department} for each in stored(app) if word in each.title
    ]


def test_sign_in_and_record_a_search(app, desk):
    with desk.recording(app.url + WAGTAIL_LIST, "search") as person:
        sign_in(person, {"label": "Username"}, {"label": "Password"})
        person.waits_for("table")
        person.sees("otto is recording")
        person.type("#id_q", "late")
        person.waits_for({"contains": "matches"})
        person.makes_input("late", "words")
        person.picks_columns(
            title={"css": "tbody .title a", "nth": 1}, department={"css": "tbody td", "nth": 3}
        )

    assert PASSWORD not in "".join(each.read_text() for each in desk.home.glob("commands/*/*.yaml"))
    assert "search" in [each["id"] for each in desk("commands", "list", "--site", SITE).value["commands"]]
    assert desk.result_of("search", words="Kettle")["rows"] == titles_with(app, "Kettle")
    # The recording had one page of hits, and this has three.
    assert desk.result_of("search", words="T0")["rows"] == titles_with(app, "T0")
    assert desk.result_of("search", words="T007")["rows"] == titles_with(app, "T007")
    assert desk.result_of("search", words="no such thing")["rows"] == []


def test_add_a_check_and_replay_it(app, desk):
    assert desk.add_and_replay_check("search", words="Badge")["rows"] == titles_with(app, "Badge")


def test_learn_a_paged_list_with_a_detail_field(app, desk):
    first = SEEDED[0]
    rows = desk.learn(
        app.url + WAGTAIL_LIST, "expenses", title=first.title, amount=first.amount, note=first.note
    )
    assert [(row["title"], row["amount"], row["note"]) for row in rows] == [
        (each.title, float(each.amount), without_markup(each.note)) for each in stored(app)
    ]


def test_download_a_file(app, desk):
    with desk.recording(app.url + WAGTAIL_LIST, "export") as person:
        person.click({"role": "button", "name": "Actions"})
        person.click({"text": "Download CSV"})
        person.sees("Download “")
    with Path(desk.folder, desk.result_of("export")["file"]).open(encoding="utf-8-sig") as file:
        assert [row["Title"] for row in csv.DictReader(file)] == [each.title for each in stored(app)]


def test_record_a_form_and_run_ten_rows(app, desk):
    with desk.recording(app.url + WAGTAIL_LIST, "addExpense") as person:
        person.follows({"role": "link", "name": "Add expense"}, "Add expense")
        person.type("#id_title", f"Example {last_id(app)}")
        person.chooses("#id_department", "S")
        person.type("#id_amount", "12.50")
        person.click("#id_due")
        person.click({"css": "td", "text": "15"})
        person.click("#id_paid")
        person.chooses("#id_owner", "b")
        person.type("[contenteditable=true]", "By hand")
        for words in ("Title", "Department", "Amount", "Due", "Paid", "Owner", "By hand"):
            person.makes_input(words, "note" if words == "By hand" else None)
        person.click({"role": "button", "name": "Save"})
        person.sees("check that the page says")

    before = last_id(app)
    records = new_records(before + 100)
    results = desk.batch("addExpense", [each._asdict() for each in records])
    assert [
        each._replace(note=without_markup(each.note)) for each in stored(app, "e.id > ?", before)
    ] == records
    assert stored(app, "e.id = ?", before)[0].note.endswith("By hand</p>")
    assert all(record.title in result["message"] for record, result in zip(records, results, strict=True))


def test_django_record_a_form_and_run_ten_rows(app, desk):
    with desk.recording(f"{app.url}{DJANGO_LIST}add/", "djangoAdd") as person:
        person.type("#id_title", f"Example {last_id(app)}")
        person.chooses("#id_department", "L")
        person.type("#id_amount", "3")
        person.click({"css": "a[id^=calendarlink]"})
        person.click({"css": "td a", "text": "15"})
        person.click({"text": "Paid"})
        person.click("span[role=combobox]")
        person.keys("car")
        person.click({"role": "option", "name": "carol"})
        person.type("#id_note", "By hand")
        for words in ("Title", "Department", "Amount", "Due", "Paid", "Owner", "Note"):
            person.makes_input(words)
        person.presses("Move left")
        person.click("[name=_save]")
        person.sees("check that the page says")

    before = last_id(app)
    records = new_records(before + 200)
    desk.batch("djangoAdd", [each._asdict() for each in records])
    assert stored(app, "e.id > ?", before) == records


def test_django_search_for_a_record_and_change_it(app, desk):
    with desk.recording(app.url + DJANGO_LIST, "setAmount") as person:
        person.type("#searchbar", "T011\n")
        person.waits_for({"contains": "1 result"})
        person.makes_input("T011", "code")
        person.follows({"css": "tbody a", "contains": "T011"}, "follows the input code")
        person.click("#id_amount")
        person.press("Control+a")
        person.keys("1.00")
        person.makes_input("Amount")
        person.click("[name=_save]")
        person.sees("check that the page says")

    amounts = {f"T{number:03}": f"{number}.{last_id(app) % 100:02}" for number in (20, 21, 22)}
    expected = [each._replace(amount=amounts.get(each.title[-4:], each.amount)) for each in stored(app)]
    desk.batch("setAmount", [{"code": code, "amount": amount} for code, amount in amounts.items()])
    assert stored(app) == expected


def test_django_record_a_search_with_pages(app, desk):
    with desk.recording(app.url + DJANGO_LIST, "djangoSearch") as person:
        person.type("#searchbar", "T0")
        person.click({"role": "button", "name": "Search"})
        person.waits_for({"contains": "results"})
        person.makes_input("T0", "words")
        person.picks_columns(
            title={"css": ".field-title a", "nth": 1}, department={"css": ".field-department", "nth": 1}
        )
        person.presses("All pages")

    for words in ("T", "Chair", "no such thing"):
        expected = [row for row in titles_with(app, "") if words.lower() in row["title"].lower()]
        assert desk.result_of("djangoSearch", words=words)["rows"] == expected[::-1]
