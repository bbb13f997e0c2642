"""Waiting until a list is there, and whole.

A page never says that it has finished drawing. So rows are taken at once only where nothing could add to
them, and otherwise after they have stood still for a time that fits what has been seen of the page.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from otto_dsl.browser import rows
from otto_dsl.browser.dom import Page
from otto_dsl.browser.obstacles import NotYet
from otto_dsl.browser.places import Place
from otto_dsl.browser.rows import Plan, Reading
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

# Seconds of stillness, by what gave cause for doubt.
JUST_LOADED = 0.05
DRAWN_BY_SCRIPT = 0.12
GROWING = 0.4
HELD_BACK = 1.0

# For this long after loading anything, a page may be in the middle of drawing it.
_YOUNG = 1
_STILL_LOADING = "The page was still loading."


class Stillness:
    """How long something that is looked at again and again has stayed the same."""

    def __init__(self) -> None:
        self.changes = -1
        self._state: Hashable = object()
        self._since = 0.0

    def note(self, state: Hashable) -> float:
        if state != self._state:
            self._state, self._since = state, time.monotonic()
            self.changes += 1
        return time.monotonic() - self._since


@dataclass
class Listing:
    """A list on a page, and what the step that reads it allows."""

    page: Page
    plan: Plan
    # The end of a wait that starts now, given how many seconds it would last by default.
    patience: Callable[..., Deadline]
    warn: Callable[[str], None]
    is_empty: Callable[[], bool] = lambda: False
    # How long a page must have been idle for `is_empty` to be believed.
    empty_after: float = GROWING
    # Scrolling comes next, and will find the rows and values that are not there yet.
    scrolls: bool = False
    wants_one: bool = False

    def wait(self, **paging: Any) -> Reading:
        """The list as it is now, or has no rows if it is rightly empty."""
        wait = ListWait(self)

        def attempt() -> Reading:
            reading = wait.look(**paging)
            return wait.accept(reading, wait.doubt_about_first(reading))

        return self.page.wait(attempt, wait.deadline)


class ListWait:
    """One wait for one page of rows. Its methods raise NotYet, for `Page.wait`."""

    def __init__(self, listing: Listing, seconds: float | None = None) -> None:
        self.listing = listing
        self.deadline = listing.patience(seconds) if seconds else listing.patience()
        self._shape = Stillness()
        self._emptiness = Stillness()
        self._had_to_wait = False
        self._place: Place

    @property
    def overdue(self) -> bool:
        """Whether doubts have had their half of the time, and must now give way."""
        return self.deadline.remaining < self.deadline.seconds / 2

    def look(self, **paging: Any) -> Reading:
        self._place = self.listing.page.enter(self.listing.plan.target, self.deadline)
        reading = rows.read(self._place, self.listing.plan, **paging)
        if not reading.parsed and not (self.overdue and reading.values):
            raise self.not_yet(_STILL_LOADING)
        return reading

    def shows_loading(self) -> bool:
        return bool(self._place.call("loading.showsLoading"))

    def not_yet(self, message: str, look_again_in: float | None = None) -> NotYet:
        return NotYet(CommandError("target_not_found", message), look_again_in, self._place.context)

    def doubt_about_first(self, reading: Reading) -> float:
        if self.listing.scrolls:
            return 0
        if self._had_to_wait:
            return DRAWN_BY_SCRIPT
        # More rows may follow a list long after it loads, but nothing adds to one whole record.
        young = DRAWN_BY_SCRIPT if self.listing.wants_one and not reading.gaps else _YOUNG
        return JUST_LOADED if (reading.quiet or 0) < young or self._shape.changes > 0 else 0

    def accept(self, reading: Reading, doubt: float, also: Hashable = None) -> Reading:
        """The reading, once it is sound and has been the same, with `also`, for `doubt` seconds."""
        listing = self.listing
        fault = rows.fault_in(reading, listing.plan, every_field=not listing.scrolls)
        if fault:
            self._had_to_wait = True
            return self._as_empty(reading, fault)
        still = self._shape.note((reading.document, reading.total, reading.gaps, reading.held, also))
        if reading.quiet is None and not reading.held:
            return reading
        if self._shape.changes and doubt:
            doubt = max(doubt, GROWING)
        if reading.held:
            doubt = max(doubt, HELD_BACK)
        if reading.busy or still < doubt or not reading.parsed:
            if not self.overdue:
                raise self.not_yet(
                    _STILL_LOADING, None if reading.busy else min(doubt - still, DRAWN_BY_SCRIPT)
                )
            if reading.busy or self._shape.changes or not reading.parsed:
                listing.warn("The list was still changing when otto read it, so rows may be missing.")
        if reading.held and not listing.scrolls:
            listing.warn(f"The page kept {reading.held} of its rows hidden, and they were left out.")
        return reading

    def _as_empty(self, reading: Reading, fault: CommandError) -> Reading:
        listing, place = self.listing, self._place
        # A block page may lack what `empty` looks for, and a page may say "No results" before it asks.
        if not reading.held and listing.is_empty():
            listing.page.raise_if_blocked(self.deadline)
            idle = max(self._emptiness.note(True), 0 if self._emptiness.changes else reading.quiet or 0)
            if (
                reading.quiet is None
                or self.overdue
                or (idle >= listing.empty_after and not self.shows_loading())
            ):
                return reading.after(len(reading.values))
        else:
            self._emptiness.note(False)
        if fault.details["reason"] != "missing":
            raise NotYet(fault, context=place.context)

        def with_candidates() -> CommandError:
            error = place.nothing_matched()
            error.hint = f"{error.hint}\n{fault.hint}" if error.details["candidates"] else fault.hint
            return error

        raise NotYet(with_candidates, context=place.context)
