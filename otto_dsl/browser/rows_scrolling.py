"""Harvesting a list by scrolling: page/harvest.js does the steps, and this tells when the list has ended."""

from __future__ import annotations

import os
from collections.abc import Iterator

from otto_dsl.browser.rows import Reading
from otto_dsl.browser.rows_traffic import Traffic
from otto_dsl.browser.rows_waiting import Listing, ListWait
from otto_dsl.browser.tab import DocumentChanged
from otto_dsl.deadline import Deadline

# Seconds at the end with nothing on its way: of a feed, and of a list that gives some sign of being whole.
END_OF_FEED = 2
END_OF_PAGE = 0.35  # Pages often ask for more 300 ms after the last scroll.
LONGEST_LOAD = 20


class Harvest:
    """`paged` says that the list goes on through `next`, and so is unlikely to load more by itself."""

    def __init__(self, listing: Listing, traffic: Traffic, deadline: Deadline, *, paged: bool) -> None:
        self._listing = listing
        self._traffic = traffic
        self._deadline = deadline
        self._paged = paged
        self._progress = {"id": os.urandom(6).hex(), "begun": False}

    def batches(self, *, scripted: bool, at_once: int) -> Iterator[tuple[Reading, bool]]:
        """Rows in order, each batch with whether the list had to load more to give it.

        The page scrolls on by itself until it has `at_once` rows, or has to wait.
        """
        self._traffic.begin()
        while batches := self._next_batches(scripted, at_once):
            yield from batches

    def _next_batches(self, scripted: bool, at_once: int) -> list[tuple[Reading, bool]] | None:
        listing = self._listing
        wait = ListWait(listing, LONGEST_LOAD)
        until_ended: float = END_OF_FEED
        while True:
            self._deadline.check("scrolling through the list")
            try:
                place = listing.page.enter(listing.plan.target, self._deadline)
                progress = self._progress | {
                    "requesting": self._traffic.pending,
                    "atOnce": at_once,
                    "maxMs": 1000 * until_ended,
                }
                step = place.call("harvest.step", place.target, listing.plan.fields, progress)
            except DocumentChanged:
                continue
            self._progress["begun"] = True
            if batches := step["batches"]:
                if batches[-1]["loaded"]:
                    self._traffic.forget_failures()
                return [
                    (
                        Reading(each["columns"], each["refs"], step["headers"], place.frame_target),
                        each["loaded"],
                    )
                    for each in batches
                ]
            listing.page.raise_if_blocked(self._deadline)
            until_ended = END_OF_FEED
            if (at_end := step["secondsAtEnd"]) is None:
                continue
            if not scripted:
                return None
            if step["loading"] or self._traffic.pending:
                if not wait.overdue:
                    continue
                listing.warn(
                    "The page was still loading when otto stopped scrolling, so rows may be missing."
                )
                return None
            needed = END_OF_PAGE if step["fixedLength"] or self._paged else END_OF_FEED
            until_ended = max(needed - at_end, END_OF_PAGE - self._traffic.idle)
            if until_ended <= 0:
                self._traffic.raise_if_failed()
                return None
