import socket
import threading

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.support.ui import running_ui
from tests.support.web import Reply

MARKUP = "<img src=x onerror=alert(1)> `${a}` {{ 7*7 }} </script>"
LIST = """description: The plants.
inputFields:
  - {name: kind, type: string}
steps:
  - navigate: /plants
    query: {kind: "${{ input.kind }}"}
  - extract: li
    timeout: 1s
    fields: {name: b, price: {css: i, type: number}}
"""
NOTE = """description: Leave a note.
inputFields:
  - {name: note, type: string}
steps:
  - navigate: /form
  - fill: {label: Note}
    with: ${{ input.note }}
  - click: {text: Send}
    commit: true
"""


@pytest.fixture
def notes(web, ui_otto):
    """The notes that the site has received."""
    ui_otto.write("site.yaml", "pace: 1ms")
    web.page("*/form", "<form method=post action=/save><label>Note <input name=note></label><button>Send")
    web.page("*/save", "Thank you")
    return lambda: [each.form["note"] for each in web.requests_to("*/save", "POST")]


def sheet(tmp_path, *values, name="rows.csv"):
    (tmp_path / name).write_text("\n".join(values), "utf-8-sig")
    return tmp_path / name


def test_a_command_is_found_and_run_by_keyboard_and_its_table_sorted_and_saved(person, ui_otto, web):
    ui_otto.write("findPlants.yaml", LIST.replace("The plants.", repr(f"Ferns {MARKUP}")))
    rows = [("Fern", 10), (MARKUP, 9), ("=1+1", 100)]
    web.page("*/plants", "".join(f"<li><b>{name.replace('<', '&lt;')}</b> <i>{n}</i>" for name, n in rows))
    person.reloads()
    assert person.accessibility_problems() == []
    person.fills("Search commands", "FERNS shop")
    expect(person.page.locator(".list-item")).to_have_count(1)
    person.sees(MARKUP)
    person.page.locator(".list-item").press("Enter")
    person.sees("No result yet")
    person.wait_until_connected()
    person.field("kind").press("Enter")
    person.sees('"kind"')
    person.fills("kind", "green")
    person.field("kind").press("Enter")
    expect(person.column(0)).to_have_text([name for name, _ in rows])
    assert web.requests_to("*/plants")[0].query == {"kind": "green"}
    person.page.get_by_role("columnheader", name="price").press("Enter")
    expect(person.page.locator("[row-index='0'] [col-id='1']")).to_have_text("9")
    assert list(openpyxl.load_workbook(person.downloads("Download for Excel")).active.values)[1:] == rows
    assert person.downloads("Download CSV").read_bytes().startswith(b"\xef\xbb\xbfname,price\r\nFern,10")
    assert person.accessibility_problems() == []


def test_a_write_asks_first_and_a_reload_neither_repeats_nor_loses_it(person, ui_otto, web, notes):
    ui_otto.write("leaveNote.yaml", NOTE)
    answered = threading.Event()
    web.route("*/save", lambda request: Reply("Thank you") if answered.wait(90) else None)
    person.opens("command/shop.test/leaveNote/run")
    person.fills("note", "Hello")
    person.presses("Run…")
    person.sees("Type ‹note› into the field “Note”")
    assert web.requests == []
    person.answers("Dry run")
    person.sees("It stopped before this step: Click “Send”")
    person.presses("Run…")
    person.answers("Go ahead")
    web.wait_for_request("*/save", timeout=90)
    person.reloads()
    expect(person.button("Run…")).to_be_disabled()
    answered.set()
    person.sees("The command finished")
    assert notes() == ["Hello"]


def test_a_double_click_does_not_send_twice(person, ui_otto, notes):
    ui_otto.write("clickedTwice.yaml", NOTE)
    person.opens("command/shop.test/clickedTwice/run")
    person.fills("note", "Once")
    person.button("Run…").evaluate("button => { button.click(); button.click() }")
    expect(person.page.locator(".dialog")).to_have_count(2)
    person.presses("Go ahead")
    person.sees("The command finished")
    person.presses("Go ahead")
    expect(person.page.locator(".dialog")).to_have_count(0)
    expect(person.button("Run…")).to_be_enabled()
    assert notes() == ["Once"]


def test_a_write_that_the_steps_do_not_show_is_held_back_until_it_is_allowed(person, ui_otto, web, notes):
    ui_otto.write("hovering.yaml", "description: Look.\nsteps:\n  - navigate: /tip\n  - hover: p")
    sends = "fetch('/save', {method: 'POST', body: 'note=seen'})"
    # Away from where an earlier test may have left the mouse.
    web.page("*/tip", f'<p style="margin: 437px 0 0 613px; width: 30px" onmouseover="{sends}">Tip')
    person.opens("command/shop.test/hovering/run")
    person.presses("Run")
    person.sees("Nothing was sent")
    assert notes() == []
    person.presses("Run and allow the change…")
    person.answers("Go ahead")
    person.sees("The command finished")
    assert notes() == ["seen"]


def test_a_run_is_cancelled(person, ui_otto, web):
    ui_otto.write("slow.yaml", "description: Slow.\nsteps:\n  - navigate: /\n  - wait: 5m\n    name: Dozing")
    person.opens("command/shop.test/slow/run")
    person.presses("Run")
    person.sees("Dozing")
    person.presses("Cancel")
    person.sees("The run was cancelled")


def test_a_failure_shows_the_step_the_picture_and_the_cause(person, ui_otto, web):
    ui_otto.write("failing.yaml", LIST)
    web.page("*/plants", "<h1>We have moved</h1>")
    person.opens("command/shop.test/failing/run")
    person.fills("kind", "green")
    person.presses("Run")
    person.sees("Read name and price from li")
    expect(person.page.get_by_role("alert")).to_contain_text("li")
    picture = person.page.get_by_role("img", name="The page when the run stopped")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    report = person.page.get_by_role("link", name="Full report").evaluate("link => link.href")
    assert "What otto did" in person.page.request.get(report).text()
    assert person.accessibility_problems() == []


def test_the_sign_in_state_is_checked_on_request(person, ui_otto, web):
    check = "description: Signed in?\nsteps:\n  - return: {authenticated: true}"
    ui_otto.write("checkLogin.yaml", check, "members.test")
    ui_otto.write("list.yaml", LIST, "members.test")
    person.reloads()
    person.presses("Check the sign-in to members.test")
    person.sees("Signed in")


def test_a_batch_is_checked_confirmed_and_never_sent_twice(person, ui_otto, notes, tmp_path):
    ui_otto.write("manyNotes.yaml", NOTE)
    person.opens("command/shop.test/manyNotes/batch")
    person.gives_file(sheet(tmp_path, "remark", "one"))
    person.sees('has no column for "note"')
    person.presses("Use another file")
    person.gives_file(sheet(tmp_path, "Note;Who", "one;Ann", "two;Bo"))
    person.presses("Run 2 rows…")
    person.answers("Send 2 rows")
    person.sees("2 rows: 2 done")
    person.presses("Use another file")
    person.gives_file(sheet(tmp_path, "Note;Who", "one;Ann", "two;Bo", "three;Cy"))
    expect(person.column(1)).to_have_text(["left out: done", "left out: done", "will run"])
    assert notes() == ["one", "two"]


def test_a_command_without_inputs_takes_no_spreadsheet(person, ui_otto):
    ui_otto.write("fixed.yaml", "description: The same each time.\nsteps:\n  - click: {text: Send}")
    person.opens("command/shop.test/fixed/batch")
    person.sees("This command has no inputs")
    expect(person.button("Choose a file")).to_have_count(0)


def test_a_batch_has_a_dry_run_and_is_resumed_after_cancel(person, ui_otto, web, notes, tmp_path):
    ui_otto.write("resumed.yaml", NOTE.replace("/form", "/form?resumed"))
    person.opens("command/shop.test/resumed/batch")
    assert person.accessibility_problems() == []
    assert next(openpyxl.load_workbook(person.downloads("empty sheet")).active.values) == ("note",)
    person.gives_file(sheet(tmp_path, "note", "a", "b", "c"))
    person.presses("Dry run")
    person.sees("3 rows: 3 dry run")
    person.presses("Back to the rows")
    answered = threading.Event()
    web.route("*/save", lambda request: Reply("Thank you") if answered.wait(90) else None)
    person.presses("Run 3 rows…")
    assert person.accessibility_problems() == []
    person.answers("Send 3 rows")
    web.wait_for_request("*/save", timeout=90)
    person.reloads()
    person.presses("Cancel")
    expect(person.button("Cancel")).to_be_disabled()
    answered.set()
    person.sees("3 rows: 2 pending, 1 done")
    person.presses("Resume")
    person.presses("Run 2 rows…")
    person.answers("Send 2 rows")
    person.sees("3 rows: 3 done")
    assert notes() == ["a", "b", "c"]
    assert person.accessibility_problems() == []


def test_rows_that_the_command_line_sent_need_a_choice(person, ui_otto, notes, tmp_path):
    ui_otto.write("shared.yaml", NOTE.replace("/form", "/form?shared"))
    assert ui_otto("batch", "shop.test", "shared", "--inputs", sheet(tmp_path, "note", "x"), "--yes").value
    person.opens("command/shop.test/shared/batch")
    person.gives_file(sheet(tmp_path, "note", "x", "y", name="more.csv"))
    person.sees("Another batch has already sent row 2")
    expect(person.button("Run 1 row…")).to_be_disabled()
    person.page.get_by_role("radio", name="Leave them out").click()
    person.presses("Run 1 row…")
    person.answers("Send 1 row")
    person.sees("2 done")
    assert notes() == ["x", "y"]


def test_a_first_visit_offers_the_practice_site(own_otto, visit):
    with socket.create_server(("127.0.0.1", 0)) as free:
        own_otto.write("site.yaml", f"home: http://localhost:{free.getsockname()[1]}/", "localhost")
    with running_ui(own_otto) as (_, url):
        person = visit(url)
        person.presses("Try the practice site")
        person.sees("No result yet")
        person.wait_until_connected()
        person.presses("Run")
        person.sees("Snake plant")
        # The tutorial's first chapter.
        person.follows("New")
        person.presses("Use a page of the practice site")
        expect(person.field("Address of the page")).not_to_be_empty()
        for name in ("Find lists", "Use list 1", "Save"):
            person.presses(name)
        person.sees("No result yet")
        person.wait_until_connected()
        person.presses("Run")
        person.sees("54 rows")


def test_a_command_is_exported_and_imported_under_another_name(person, ui_otto, notes):
    file = ui_otto.write("toShare.yaml", NOTE)
    person.opens("command/shop.test/toShare/run")
    exported = person.downloads("Export", "button")
    file.write_text(LIST)
    person.follows("Import")
    person.gives_file(exported)
    person.fills("Another name", "received")
    person.presses("Use this name")
    person.sees("It can change things there")
    assert person.accessibility_problems() == []
    received = ui_otto.home / "commands/shop.test/received.yaml"
    assert not received.exists()
    person.presses("Import")
    person.sees("No result yet")
    assert (received.read_text(), file.read_text()) == (NOTE, LIST)
    received.unlink()
