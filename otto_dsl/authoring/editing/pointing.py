"""Letting a person click an element, and giving a target for it."""

from contextlib import suppress

from otto_dsl.browser.elements.frames import Place
from otto_dsl.browser.elements.targets import Target, in_frame
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.steps.targets import normalise

_LOOK_SECONDS = 0.1
_CALL_SECONDS = 10


def wait_for_click(tab: Tab, deadline: Deadline, *, wants_rows: bool) -> Target:
    """The click never reaches the page. With `wants_rows`, the target is for all rows of its list."""
    while tab.is_open:
        if picked := _picked(Place(tab, deadline.within(_CALL_SECONDS), {}), None, wants_rows):
            return picked
        deadline.sleep(_LOOK_SECONDS)
    raise CommandError("cancelled", "The window was closed before anything was clicked.")


def _picked(place: Place, frame: Target | None, wants_rows: bool) -> Target | None:
    # A frame may load or go away at any time.
    with suppress(CommandError):
        state = place.call("pointing.poll", wants_rows)
        if state["target"]:
            return in_frame(normalise(state["target"]), frame)
        for inner in state["frames"]:
            context = place.context_of_frame(inner["ref"])
            inside = Place(place.tab, place.deadline, {}, context)
            if context and (
                picked := _picked(inside, in_frame(normalise(inner["target"]), frame), wants_rows)
            ):
                return picked
    return None
