"""Turning to the next page of a list, and telling when it has come."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from otto_dsl.browser import obstacles
from otto_dsl.browser.obstacles import Target
from otto_dsl.browser.rows import Reading
from otto_dsl.browser.rows_traffic import Traffic
from otto_dsl.browser.rows_waiting import DRAWN_BY_SCRIPT, GROWING, Listing, ListWait, Stillness
from otto_dsl.browser.tab import DocumentChanged
from otto_dsl.errors import CommandError

# Seconds: for a script to draw or enable `next`; for rows that look like the old ones to prove new;
# for a button to bring something; and for a whole turn.
PAGER = 0.3
MUCH_LIKE_BEFORE = 1.5
NOTHING_NEW = 3
TURN = 20


class Change(NamedTuple):
    """How the list differs from the rows last taken."""

    kind: str  # "none", "added", "replaced", or "doubtful" when it may just have updated itself
    known: int = 0  # how many of the rows read were taken before


def compare(before: Reading, now: Reading) -> Change:
    if not now.values:
        return Change("replaced")
    if set(zip(now.refs, now.prints, strict=True)) <= set(zip(before.refs, before.prints, strict=True)):
        return Change("none")
    is_kept = before.refs[-1] in now.refs
    end = now.refs.index(before.refs[-1]) + 1 if is_kept else before.total - now.start
    old = now.prints[:end] if 0 <= end <= len(now.prints) else []
    alike = sum(a == b for a, b in zip(reversed(before.prints), reversed(old), strict=False))
    if alike * 2 > min(len(before.prints), end if is_kept else len(before.prints)):
        if end < len(now.prints):
            return Change("added", end)
        return Change("none" if alike == len(before.prints) else "doubtful")
    return Change("doubtful" if _keeps_its_names(before, now) else "replaced")


def _keeps_its_names(before: Reading, now: Reading) -> bool:
    """Whether some column of distinct words is as it was, as in a list whose figures tick."""
    return len(now.values) > 1 and any(
        old == new and len(set(map(repr, new))) == len(new) and any(map(str.isalpha, str(new[0] or "")))
        for old, new in zip(before.columns, now.columns, strict=False)
    )


class Pager:
    """Follows `next`. `allowed` gives an address back, or raises if the command may not go there."""

    def __init__(
        self,
        listing: Listing,
        target: Target,
        traffic: Traffic,
        allowed: Callable[[str], str],
        visit: Callable[[str], None],
    ) -> None:
        self._listing = listing
        self._target = {key: value for key, value in target.items() if key != "frame"}
        self._traffic = traffic
        self._allowed = allowed
        self._visit = visit
        self._pages_seen: set[int] = set()

    def first(self) -> Reading:
        reading = self._listing.wait(**self._paging())
        self._pages_seen.add(hash(tuple(reading.prints)))
        return reading

    def before_leaving(self, taken: Reading) -> tuple[Reading, bool]:
        """The page once it offers `next`, or clearly will not; and whether these are more of its rows."""
        wait, absence = ListWait(self._listing, TURN), Stillness()

        def attempt() -> tuple[Reading, bool]:
            now = wait.look(**self._paging(taken))
            change = compare(taken, now)
            if change.kind == "added":
                return wait.accept(now.after(change.known), GROWING), True
            if now.next is None and now.quiet is not None and not wait.overdue:
                left = PAGER - absence.note(None)
                if left > 0 or now.busy or self._traffic.pending or wait.shows_loading():
                    raise wait.not_yet(
                        "The page was still loading.", min(left, PAGER / 3) if left > 0 else None
                    )
            return wait.accept(now.after(max(taken.start - now.start, 0)), 0), False

        return self._listing.page.wait(attempt, wait.deadline)

    def refuse_wrong_target(self) -> None:
        """For a first page with no `next`: the list must not end here if the page plainly goes on."""
        listing = self._listing
        found = listing.page.call_with(
            listing.plan.target,
            "onward.overlookedNext",
            listing.plan.fields,
            self._target,
            deadline=listing.patience(),
        )
        if not found:
            return
        message = f"`next` ({obstacles.show(self._target)}) matches nothing, but the page seems to go on."
        hint = f"Try next: {obstacles.show(found['target'])}"
        if found["isCertain"]:
            raise CommandError(
                "target_not_found", message, hint=hint, details={"reason": "missing", "option": "next"}
            )
        listing.warn(f"{message} {hint}")

    def turn(self, before: Reading) -> Reading | None:
        """The rows that `next` brings, or None if it brings nothing new."""
        assert before.next
        if before.next["href"]:
            self._follow_link(before, self._allowed(before.next["href"]))
        else:
            self._traffic.begin()
            self._click(_saved(before))
        now = self._arrival(before)
        if now is None or not now.values:
            return None
        page = hash(tuple(now.prints))
        if not now.start and page in self._pages_seen:
            return None
        self._pages_seen.add(page)
        return now

    def _click(self, button: Target) -> None:
        listing = self._listing
        try:
            listing.page.click(button, listing.patience(), listing.patience(TURN))
        except CommandError as error:
            name = f"`next` ({obstacles.show(self._target)})"
            error.message = re.sub(f"(?i){obstacles.show({'ref': ''})}", lambda _: name, error.message)
            error.details["option"] = "next"
            raise

    def _follow_link(self, before: Reading, href: str) -> None:
        if before.quiet is None and not before.frame:
            return self._visit(href)
        place = self._listing.page.enter(_saved(before), self._listing.patience())
        with suppress(DocumentChanged):
            if not place.call("paging.offerClick", place.target["ref"], bool(before.frame)):
                self._visit(href)
        return None

    def _arrival(self, before: Reading) -> Reading | None:
        wait, sameness, doubts = ListWait(self._listing, TURN), Stillness(), Stillness()

        def attempt() -> Reading | None:
            now = wait.look(**self._paging(before))
            if now.document != before.document:
                self._allowed(now.url)
            change = compare(before, now)
            if change.kind == "added":
                added = now.after(change.known)
                return wait.accept(added, _doubt_about_size(before, added))
            if now.start and change.kind != "none":
                now = wait.look(**self._paging())
            prints = hash(tuple(now.prints))
            if change.kind == "replaced" or now.document != before.document:
                if now.document == before.document and not set(before.prints).isdisjoint(now.prints):
                    return wait.accept(now, GROWING, prints)
                return wait.accept(now, _doubt_about_size(before, now))
            if change.kind == "doubtful" and not before.start:
                still = doubts.note(prints)
                if doubts.changes < 2:
                    if still < MUCH_LIKE_BEFORE or (self._traffic.pending and not wait.overdue):
                        raise wait.not_yet("`next` did not bring another page.")
                    return wait.accept(now, 0)
            return self._unless_still_coming(wait, before, sameness.note(None))

        return self._listing.page.wait(attempt, wait.deadline)

    def _unless_still_coming(self, wait: ListWait, before: Reading, waited: float) -> Reading | None:
        # A link to another address is the site's word that there is more.
        if before.next and before.next["href"]:
            raise wait.not_yet(f"The link to {before.next['href']} did not bring another page.")
        if not wait.overdue and (waited < NOTHING_NEW or self._traffic.pending or wait.shows_loading()):
            raise wait.not_yet("`next` did not bring another page.")
        self._traffic.raise_if_failed()
        if self._traffic.pending or wait.shows_loading():
            raise wait.not_yet("The next page was still loading when time ran out.")
        return None

    def _paging(self, taken: Reading | None = None) -> dict[str, Any]:
        known = {"from": taken.refs[0]} if taken and taken.start else {}
        return {"paged": True, "next": self._target, **known}


def _doubt_about_size(before: Reading, now: Reading) -> float:
    """A page as full as the one before it is whole."""
    if len(now.values) < len(before.values):
        return GROWING
    return DRAWN_BY_SCRIPT if now.gaps > before.gaps else 0


def _saved(reading: Reading) -> Target:
    assert reading.next
    return {"ref": reading.next["ref"]} | ({"frame": reading.frame} if reading.frame else {})
