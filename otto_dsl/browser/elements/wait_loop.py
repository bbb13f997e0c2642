"""The one wait loop, and the conditions that it waits for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from otto_dsl.browser.bidi.page_rpc import DocumentChanged, despite_navigation
from otto_dsl.browser.elements import frames
from otto_dsl.browser.elements.actionability import NotYet
from otto_dsl.browser.elements.observer import Observer
from otto_dsl.browser.elements.targets import Condition, show
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import conversions

T = TypeVar("T")

# Some changes give no sign: a style sheet's, a field's value, a new shadow root, the address.
_POLL_SECONDS = 0.1
_STILL_LOADING = "The page kept reloading while otto was looking at it."


class Watcher:
    """Waits on a tab. A wait ends with `site_blocked` as soon as one of `blocked_when` holds."""

    def __init__(
        self, tab: Tab, blocked_when: Sequence[Condition] = (), observer: Observer | None = None
    ) -> None:
        self.tab = tab
        self.blocked_when = blocked_when
        self.observer = observer or Observer()

    def wait(self, attempt: Callable[[], T], deadline: Deadline) -> T:
        """Make the attempt, at least once, until it stops raising NotYet. Navigations do not end the wait."""
        while True:
            try:
                return attempt()
            except NotYet as not_yet:
                last = not_yet
            except DocumentChanged:
                last = NotYet(CommandError("target_not_found", _STILL_LOADING))
            self.raise_if_blocked(deadline)
            self.observer.waiting()
            if deadline.expired:
                try:
                    raise last.error()
                except DocumentChanged:
                    raise CommandError("target_not_found", _STILL_LOADING) from None
            if last.look_again_in != 0:
                try:
                    self.wait_for_change(deadline.within(last.look_again_in or _POLL_SECONDS), last.context)
                except CommandError as error:
                    # A page that is too busy to answer one poll still has the rest of the wait.
                    if error.code != "command_timed_out" or deadline.expired:
                        raise
                self.tab.reaction.invalidate()

    def wait_for_change(self, deadline: Deadline, context: str | None = None) -> None:
        """Return when the page may have changed since the last call, and by the deadline at the latest."""
        deadline.raise_if_cancelled()
        milliseconds = 1000 * min(deadline.remaining, _POLL_SECONDS)
        with suppress(DocumentChanged):
            frames.Place(self.tab, deadline, {}, context).call("mutations.changeSinceLastAsked", milliseconds)

    def wait_for_any(self, conditions: Sequence[Condition], deadline: Deadline) -> int:
        """The index of the first condition that holds, once one does."""
        return self.wait(lambda: self._first_holding(conditions, deadline), deadline)

    def first_holding(self, conditions: Sequence[Condition], deadline: Deadline) -> int | None:
        try:
            return despite_navigation(lambda: self._first_holding(conditions, deadline), deadline)
        except NotYet:
            return None

    def raise_if_blocked(self, deadline: Deadline) -> None:
        index = self.first_holding(self.blocked_when, deadline) if self.blocked_when else None
        if index is not None:
            sign = self.blocked_when[index]
            raise CommandError(
                "site_blocked",
                "The site shows a block page, or a check that only a person can pass.",
                details={"blockedWhen": show(sign.get("target", sign))},
            )

    def _first_holding(self, conditions: Sequence[Condition], deadline: Deadline) -> int:
        absences = []
        for index, condition in enumerate(conditions):
            try:
                self._require(condition, deadline)
            except NotYet as absence:
                absences.append(absence)
            else:
                return index
        raise absences[0] if len(absences) == 1 else NotYet(lambda: _none_held(absences))

    def _require(self, condition: Condition, deadline: Deadline) -> None:
        if "url" in condition:
            url = frames.Place(self.tab, deadline, {}).call("document.address")["url"]
            if not conversions.search(condition["url"], url):
                message = f"The page's address is {url}, which does not match {condition['url']}."
                hint = r"`url` is a regular expression: write \? for a question mark, and .* for anything."
                details = {"reason": "url", "url": url}
                raise NotYet(CommandError("target_not_found", message, hint=hint, details=details))
            return
        state = condition.get("state", "visible")
        try:
            place = frames.enter(self.tab, condition["target"], deadline)
        except NotYet:
            # What is in a frame that has gone is hidden.
            if state != "hidden":
                raise
        else:
            place.ask("conditions.obstacle", state)


def _none_held(absences: list[NotYet]) -> CommandError:
    errors = [absence.error() for absence in absences]
    return CommandError(
        "target_not_found",
        " ".join(["None of the conditions came true.", *(error.message for error in errors)]),
        details={"conditions": [error.details for error in errors]},
    )
