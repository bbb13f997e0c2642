"""Reading a list by scrolling. harvest.js does the steps, and this tells when the list has ended."""

import os
from collections.abc import Iterator
from typing import Any, TypedDict

from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.elements.targets import Target
from otto_dsl.browser.lists.reader import Reading
from otto_dsl.browser.lists.stability import Listing, incomplete
from otto_dsl.browser.tabs import reaction
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_MAX_LOAD_SECONDS = 20

_LOOK_SECONDS = 0.05


class _Batch(TypedDict):
    columns: list[list[Any]]
    refs: list[str]
    loaded: bool  # the list had to load more to give these rows


class _Step(TypedDict):
    batches: list[_Batch]
    headers: list[str] | None
    atEnd: bool
    fixedLength: bool
    declared: int | None


class Harvest:
    def __init__(self, listing: Listing, deadline: Deadline, *, scripted: bool) -> None:
        self._listing = listing
        self._deadline = deadline
        self._scripted = scripted
        self._frame: Target | None = None
        self._reaction = listing.page.tab.reaction
        self._progress = {"id": os.urandom(6).hex(), "begun": False}
        # How many rows a grid says that the list has, as of the latest step.
        self.declared: int | None = None

    def batches(self, at_once: int) -> Iterator[tuple[Reading, bool]]:
        """Rows, and whether they had to load. The page scrolls until it has `at_once` rows, or must wait."""
        place = self._listing.page.aim(self._listing.plan.target, self._deadline)
        self._reaction.begin([place.context])
        while step := self._next_step(at_once):
            for each in step["batches"]:
                yield Reading(each["columns"], each["refs"], step["headers"], self._frame), each["loaded"]
        self._reaction.exchanges.raise_if_skipped()

    def scroll_back(self) -> None:
        """Leave the list where it was found, for the steps that follow."""
        place = self._listing.page.enter(self._listing.plan.target, self._deadline)
        place.call("harvest.finish", self._progress["id"])
        self._reaction.invalidate()

    def _next_step(self, at_once: int) -> _Step | None:
        """The list has ended when its end is in view, and the page does nothing more about that."""
        listing = self._listing
        loading = listing.wait_deadline(_MAX_LOAD_SECONDS)
        is_quiet = has_scrolled_again = scrolls_again = False
        tries = 0
        while True:
            self._deadline.check("scrolling through the list")
            try:
                place = listing.page.enter(listing.plan.target, self._deadline)
                progress = self._progress | {"atOnce": at_once, "scrollsAgain": scrolls_again}
                step: _Step = place.call("harvest.step", place.target, listing.plan.fields, progress)
            except DocumentChanged:
                continue
            self._progress["begun"], self._frame, scrolls_again = True, place.frame_target, False
            self.declared = step["declared"]
            self._reaction.invalidate()
            if step["batches"]:
                return step
            listing.page.raise_if_blocked(self._deadline)
            if step["atEnd"] and not self._scripted:
                return None
            if not (step["atEnd"] and is_quiet):
                is_quiet = step["atEnd"] and self._is_quiet(place.context, loading)
                continue
            try:
                listing.raise_if_cut_short(self._deadline)
                if has_scrolled_again or step["fixedLength"]:
                    return None
            except CommandError as error:
                if not listing.wait_out(error, tries):
                    raise
                tries, loading = tries + 1, listing.wait_deadline(_MAX_LOAD_SECONDS)
            is_quiet, has_scrolled_again, scrolls_again = False, True, True

    def _is_quiet(self, context: str | None, loading: Deadline) -> bool:
        is_settled = self._reaction.is_settled(self._deadline, reaction.EXTENDED, context, _LOOK_SECONDS)
        if is_settled and not self._listing.promises_more(self._deadline):
            return True
        if loading.expired:
            hint = "If the list has ended though the page still shows a spinner, say where with `until`."
            raise incomplete("The page was still loading when time ran out.", hint)
        return False
