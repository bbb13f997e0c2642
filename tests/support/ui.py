"""`otto ui` as a real process, and a person who uses it in a browser of their own."""

import json
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from otto_dsl.browser.process.discovery import find_browser

_AXE = Path(__file__).parents[2] / "node_modules/axe-core/axe.min.js"
_TIMEOUT_MS = 60_000


@contextmanager
def running_ui(otto, *arguments, **options):
    """Gives the process and its address. Whatever it prints as an error fails the test."""
    with otto.start("ui", "--no-open", "--output", "ndjson", *arguments, **options) as process:
        try:
            started = json.loads(process.stdout.readline() or "{}")
            assert started.get("status") == "started", (started, process.stderr.read())
            yield process, started["value"]["url"]
        finally:
            process.terminate()
            _, errors = process.communicate(timeout=60)
    assert "Traceback" not in errors, errors


@contextmanager
def everyday_browser(choice=None):
    expect.set_options(timeout=_TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_browser(choice, print))


class Visitor:
    def __init__(self, context, url):
        self.page = page = context.new_page()
        self.errors, self.requests = [], []
        page.set_default_timeout(_TIMEOUT_MS)
        page.on("pageerror", lambda error: self.errors.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)
        self.sees("Each command does one thing")
        self.home = page.url
        self.wait_until_connected()

    def wait_until_connected(self):
        self.page.wait_for_function("window.did_handshake")

    def opens(self, path):
        self.page.goto(self.home + path)
        self.wait_until_connected()

    def reloads(self):
        self.page.reload()
        self.wait_until_connected()

    def follows(self, link):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=link).first.click()
        self.wait_until_connected()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def presses(self, name):
        self.button(name).click()

    def answers(self, name):
        """Presses a button of the open dialog, and waits until that has closed."""
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
        expect(self.page.get_by_role("dialog")).to_have_count(0)

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True).last

    def fills(self, label, text):
        self.field(label).fill(text)

    def chooses(self, label, option):
        self.page.get_by_role("combobox", name=label).last.click()
        self.page.get_by_role("option", name=option).first.click()

    def sees(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def gives_file(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.presses("Choose a file")
        chooser.value.set_files(path)

    def downloads(self, name, role="link"):
        with self.page.expect_download() as download:
            self.page.get_by_role(role, name=name).click()
        path = Path(download.value.path())
        return path.rename(path.with_name(f"{path.name}-{download.value.suggested_filename}"))

    def column(self, number):
        """The cells in view of a column of the grid."""
        return self.page.locator(f".ag-row [col-id='{number}']").filter(visible=True)

    def accessibility_problems(self):
        self.page.wait_for_function(
            "document.getAnimations().every((each) => each.effect.getTiming().iterations === Infinity)"
        )
        self.page.evaluate(_AXE.read_text("utf-8"))
        return [
            (each["id"], [(node["html"], node["failureSummary"]) for node in each["nodes"]])
            for each in self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
            if each["impact"] in ("serious", "critical")
        ]
