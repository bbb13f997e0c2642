"""What needs otto's own window, which a person uses with a real mouse and keyboard."""

import shutil
import subprocess
import time

import pytest
from playwright.sync_api import expect

from tests.support.ui import running_ui

# Wherever the window is, its upper part is the field, and below that is the button.
FORM = """<title>Notes</title><form method=post action=/save>
<input name=note aria-label=Note style="position:fixed;inset:0;width:100vw;height:250px">
<button style="position:fixed;left:0;top:250px;width:100vw;height:100vh">Send</button></form>"""
FIELD, BUTTON = (200, 250), (200, 600)


class Desktop:
    def __init__(self, display):
        self.env = {"DISPLAY": display, "OTTO_HEADLESS": "0"}

    def do(self, *words):
        return subprocess.run(
            [shutil.which("xdotool"), *map(str, words)], env=self.env, timeout=90
        ).returncode

    def focus(self, title):
        # The search fails if any window goes away meanwhile.
        search = (
            "search",
            "--sync",
            "--onlyvisible",
            "--name",
            title,
            "windowraise",
            "windowfocus",
            "--sync",
        )
        assert any(self.do(*search) == 0 for _ in range(5))

    def click(self, place):
        self.do("mousemove", *place, "sleep", 0.2, "click", 1)

    def close(self, title):
        self.focus(title)
        self.do("key", "ctrl+shift+w")


@pytest.fixture
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("Xvfb or xdotool is not installed")
    arguments = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        yield Desktop(f":{int(screen.stdout.readline())}")
        screen.terminate()


@pytest.fixture
def person(desktop, own_otto, visit, web):
    # The page tells the test when otto has begun to draw on it.
    tells = """<script>
        new MutationObserver(() => fetch("/drawn")).observe(document.documentElement, {childList: true})
    </script>"""
    web.page("https://shop.test/form", FORM + tells)
    web.page("*/save", "<title>Notes</title><p role=status>Thank you, it is saved.</p>" + tells)
    with running_ui(own_otto, env=desktop.env) as (_, url):
        yield visit(url)


def wait_for_overlay(desktop, web, times):
    web.wait_for_request("*/drawn", times, timeout=120)
    desktop.focus("Notes")
    time.sleep(1)


def test_a_form_is_recorded_and_run_for_each_row(person, desktop, web, own_otto, tmp_path):
    own_otto.write("site.yaml", "pace: 1ms")
    person.follows("New command")
    person.fills("Address of the page", "https://shop.test/form")
    person.presses("Record")
    wait_for_overlay(desktop, web, 1)
    desktop.click(FIELD)
    desktop.do("type", "first")
    desktop.click(BUTTON)
    wait_for_overlay(desktop, web, 2)
    desktop.close("Notes")
    expect(person.page.get_by_role("checkbox", name="Ask for “first” at each run")).to_be_checked()
    person.presses("Save")
    person.sees("No result yet")
    person.follows("Spreadsheet")
    (tmp_path / "notes.csv").write_text("note\nsecond\nthird")
    person.gives_file(tmp_path / "notes.csv")
    person.presses("Run 2 rows…")
    person.answers("Send 2 rows")
    person.sees("2 rows: 2 done")
    assert [each.form["note"] for each in web.requests_to("*/save")] == ["first", "second", "third"]


def test_a_target_is_pointed_at_and_a_step_recorded_again(person, desktop, web, own_otto):
    steps = "  - navigate: /form  # stays\n  - fill: .old\n    with: x\n  - click: .gone\n"
    file = own_otto.write("old.yaml", f"description: Old.\nsteps:\n{steps}")
    person.opens("command/shop.test/old/edit")
    person.presses("More for step 2")
    person.page.get_by_role("menuitem", name="Record this step again").click()
    wait_for_overlay(desktop, web, 1)
    desktop.click(FIELD)
    desktop.do("type", "new\t")
    time.sleep(2)
    desktop.close("Notes")
    person.sees("into the field “Note”")

    drawn = len(web.requests_to("*/drawn"))
    person.presses("Change step 3")
    person.presses("Point at it: Click")
    wait_for_overlay(desktop, web, drawn + 1)
    desktop.click(BUTTON)
    expect(person.field("Click")).to_have_value("Send")
    person.answers("Done")
    person.presses("Save")
    person.sees("All changes are saved")
    assert "# stays" in file.read_text()
    assert ".old" not in file.read_text()
    assert web.requests_to("*/save") == []


def test_signing_in_opens_the_site_and_then_checks(person, desktop, web, own_otto):
    web.page(
        "https://shop.test/login", "<title>Welcome</title>", headers={"set-cookie": "who=ann; Max-Age=999"}
    )
    own_otto.write("gotoLogin.yaml", "description: Go.\nsteps:\n  - navigate: https://shop.test/login")
    check = "  - read: {cookie: who}\n    as: who\n  - return:\n      authenticated: ${{ who is not none }}"
    own_otto.write("checkLogin.yaml", f"description: Check.\nsteps:\n{check}")
    own_otto.write("list.yaml", "description: List.\nsteps:\n  - extract: li")
    person.reloads()
    person.presses("Sign in to shop.test")
    web.wait_for_request("*/login", timeout=120)
    desktop.close("Welcome")
    person.sees("Signed in")
