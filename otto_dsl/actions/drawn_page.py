"""Looking for something that may not be on the page at all, without waiting out a whole timeout."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from otto_dsl.browser.dom import NotYet, Page
from otto_dsl.browser.rows_waiting import DRAWN_BY_SCRIPT, Stillness
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

T = TypeVar("T")

_WAIT_SECONDS = 15
# How long a page with scripts must stay the same before what it lacks is taken to be absent.
_GIVE_UP_AFTER = 1.5
# A page that changes more often than this has a clock in it, and will never be still.
_RESTLESS = 20


def once_drawn(page: Page, look: Callable[[], T], is_found: Callable[[T], object], deadline: Deadline) -> T:
    """What `look` gives once the page has stopped drawing, and either has the thing or is done loading."""
    patience, stillness = deadline.within(min(_WAIT_SECONDS, deadline.remaining / 2)), Stillness()

    def attempt() -> T:
        state = page.enter({}, deadline).call("loading.progress")
        still = stillness.note(state["size"])
        may_change = state["mayChange"] and not patience.expired
        not_yet = NotYet(CommandError("command_timed_out", "The page did not finish loading."))
        if may_change and still < DRAWN_BY_SCRIPT and stillness.changes < _RESTLESS:
            raise not_yet
        answer = look()
        if may_change and not is_found(answer) and (still < _GIVE_UP_AFTER or state["loading"]):
            raise not_yet
        return answer

    return page.wait(attempt, deadline)
