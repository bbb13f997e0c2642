import pytest

from otto_dsl.browser.elements import forms
from otto_dsl.browser.elements.page import Page
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

# Every event that a page gets is kept in `received`, as "click:id".
LISTENER = """<script>
  received = [];
  for (const type of ["click", "dblclick", "contextmenu", "change", "submit"])
    addEventListener(type, (e) => received.push(`${type}:${e.composedPath().find((n) => n.id)?.id}`), true);
</script>"""


class Browser:
    """A page under test, driven with targets as a command writes them."""

    def __init__(self, tab, web):
        self.tab = tab
        self.web = web
        self.page = Page(tab)
        self.seconds = 30

    @property
    def deadline(self):
        return Deadline(self.seconds)

    def show(self, html, headers=None):
        self.open(
            self.web.page("https://shop.test/", f"<!doctype html>{LISTENER}<body>{html}", headers=headers)
        )

    def open(self, url):
        self.tab.navigate(url, Deadline(30))

    def script(self, body):
        return self.tab.run_script(body, {}, Deadline(30))

    def call(self, function, *arguments):
        return self.tab.call(function, *arguments, deadline=Deadline(30))

    @property
    def received(self):
        return self.script("return received")

    def all(self, target):
        return self.page.query(normalise(target), self.deadline, all=True)

    def ids(self, target):
        return [element["attributes"].get("id") for element in self.all(target)]

    def text(self, target):
        return self.all(target)[0]["text"]

    def wait(self, target, state="visible"):
        self.page.wait_for_any([{"target": normalise(target), "state": state}], self.deadline)

    def click(self, target, **options):
        self.page.click(normalise(target), self.deadline, Deadline(30), **options)

    def hover(self, target):
        self.page.hover(normalise(target), self.deadline)

    def press(self, chord, on=None):
        self.page.press(chord, on and normalise(on), self.deadline, Deadline(30))

    def fill(self, target, text):
        forms.fill(self.page, normalise(target), text, self.deadline, Deadline(30))

    def select(self, target, *options):
        forms.select(self.page, normalise(target), list(options), self.deadline, Deadline(30))

    def check(self, target, wanted=True):
        forms.check(self.page, normalise(target), wanted, self.deadline, Deadline(30))

    def before_input(self, script):
        """Run the script each time that a target is ready, just before the input is sent."""
        self.page.observer.needs_notice = lambda: True
        self.page.observer.sending = lambda before=None: self.script(script)

    def failure(self, action, *arguments):
        """The error that an action ends with, given next to no time."""
        self.seconds = 0.05
        with pytest.raises(CommandError) as caught:
            action(*arguments)
        self.seconds = 30
        return caught.value


@pytest.fixture(scope="module")
def module_tab(shared_session):
    tab = shared_session.open_tab(Deadline(60))
    yield tab
    tab.close()


@pytest.fixture
def browser(module_tab, web):
    return Browser(module_tab, web)
