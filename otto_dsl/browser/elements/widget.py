"""The small actions that one step takes on the parts of a widget."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from otto_dsl.browser.elements import input_events, keyboard
from otto_dsl.browser.elements.frames import Place
from otto_dsl.browser.elements.input_dispatch import InputDispatch
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.elements.targets import Target
from otto_dsl.browser.tabs import reaction
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_QUOTED_CHARACTERS = 200


@dataclass
class Widget:
    """Parts are named by the refs that the page runtime gives. `loading` is for a page that input opens."""

    page: Page
    place: Place
    loading: Deadline

    @property
    def deadline(self) -> Deadline:
        """Each action may wait for its part as long as the step does for its target."""
        return self.place.deadline.renewed(self.place.deadline.seconds)

    def target(self, ref: str) -> Target:
        return self.place.framed({"ref": ref})

    def read(self, function: str, *arguments: Any) -> Any:
        """Ask the page runtime, once the page has reacted to the last input."""
        self.page.tab.reaction.settle(self.loading, reaction.NORMAL, self.place.context)
        return self.place.unless_obstacle(self.place.call(function, *arguments))

    def act(self, function: str, *arguments: Any) -> Any:
        """Call a function of the page runtime that sends input itself."""
        answers = []
        self._dispatch().send(lambda: answers.append(self.place.call(function, *arguments)))
        return answers[0] if answers else None

    def click(self, ref: str) -> None:
        self.page.click(self.target(ref), self.deadline, self.loading)

    def click_aimed(self, function: str, *arguments: Any) -> bool:
        """Click where that function aims. False if it finds nothing to aim at."""

        def attempt() -> bool:
            aim = self.read(function, *arguments)
            if aim and "point" in aim:
                InputDispatch(self.place, self.page.observer, self.loading, aim["errors"]).click(aim["point"])
            return aim is not None

        return self.page.wait(attempt, self.deadline)

    def press(self, *chords: str, on: str | None = None) -> None:
        """Press keys one after another, on that part or else on whatever has the keyboard."""

        def attempt() -> None:
            aim = self.read("keyboard.aimKeys", on and {"ref": on}, True, False)
            dispatch, keys = self._dispatch(), [keyboard.codes(chord) for chord in chords]
            dispatch.send(
                lambda: input_events.press_each(self.page.tab, keys, dispatch.deadline), aim.get("point")
            )

        self.page.wait(attempt, self.deadline)

    def drop_focus(self) -> None:
        self.act("field_commit.dropFocus")

    def _dispatch(self) -> InputDispatch:
        return InputDispatch(self.place, self.page.observer, self.loading)


def not_kept(what: str, holds: str) -> CommandError:
    message = f'{what} did not keep the text: it holds "{holds[:_QUOTED_CHARACTERS]}".'
    return CommandError("fill_failed", message, details={"holds": holds})
