"""Someone who uses a site with real input events, while the recorder watches."""

from otto_dsl.browser.elements import input_events, keyboard
from otto_dsl.browser.elements.page import Page
from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

PANEL = "otto-recorder"


class Person:
    def __init__(self, tab, deadline, patience=30):
        self.tab = tab
        self.page = Page(tab)
        self.deadline = deadline
        self._patience = patience

    def click(self, target, **options):
        self.page.click(normalise(target), self.deadline.within(self._patience), **options)

    def follows(self, target, words):
        """Click through to another page. No person is quicker than the panel."""
        self.click(target)
        self.sees(words)

    def type(self, target, text):
        self.click(target)
        self.keys(text)

    def chooses(self, target, letter):
        """In the browser's own drop-down list, which the mouse cannot reach."""
        self.page.press(letter, normalise(target), self.deadline.within(self._patience))

    def keys(self, text):
        for character in text:
            self.press("Enter" if character == "\n" else character)

    def press(self, key):
        input_events.press(self.tab, keyboard.codes(key), self.deadline)

    def waits_for(self, target):
        patience = self.deadline.within(self._patience)
        while True:
            try:
                return self.page.wait_for_any([{"target": normalise(target)}], patience)
            except CommandError as error:
                # A page does not answer while it is being replaced.
                if error.code != "command_timed_out" or patience.expired:
                    raise

    def sees(self, words):
        """In the panel."""
        self.waits_for({"contains": words, "in": PANEL})

    def presses(self, name, beside=None):
        """A button of the panel."""
        place = {"css": "li", "contains": beside, "in": PANEL} if beside else PANEL
        self.click({"role": "button", "name": name, "in": place})

    def makes_input(self, beside, name=None):
        self.presses("Input", beside)
        field = {"css": "input", "in": {"css": "li", "contains": beside, "in": PANEL}}
        self.waits_for(field)
        if name:
            self._rename(field, name)

    def picks(self, target, column):
        self.click(target)
        self.sees(column)

    def picks_columns(self, **targets):
        """Each keyword is the name that the column gets."""
        self.presses("Pick columns")
        self.sees("Stop picking")
        for number, (name, target) in enumerate(targets.items(), 1):
            self.click(target)
            self._rename({"label": f"Column {number}", "in": PANEL}, name)
        self.presses("Stop picking")
        self.sees("Use the site")

    def _rename(self, field, name):
        self.click(field)
        self.press("Control+a")
        self.keys(name)
