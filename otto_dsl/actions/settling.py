"""Waiting, before a whole page is read or pictured, for the scripts that are still filling it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from otto_dsl.actions.call import Call
from otto_dsl.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.tab import Tab

_MOST_SECONDS = 5
_LOOK_AGAIN_SECONDS = 0.02


@contextmanager
def settled_page(call: Call) -> Iterator[Tab]:
    """As `Call.page`. Only for a page that it opens can it know which requests are under way."""
    from otto_dsl.browser.rows_traffic import Traffic

    def visit(tab: Tab, url: str) -> None:
        with Traffic(tab, lambda host: False, call.deadline) as traffic:
            traffic.begin()
            call.visit(tab, url)
            settle(call, tab, lambda: traffic.pending)

    with call.page(visit) as tab:
        if call.payload["url"] is None:
            settle(call, tab)
        yield tab


def settle(call: Call, tab: Tab, is_fetching: Callable[[], bool] = lambda: False) -> None:
    from otto_dsl.browser.dom import Page
    from otto_dsl.browser.obstacles import NotYet

    page, patience = Page(tab, []), call.deadline.within(min(_MOST_SECONDS, call.deadline.remaining / 2))

    def attempt() -> bool:
        was_fetching = is_fetching()
        state = page.enter({}, call.deadline).call("settling.drawn", patience.remaining * 1000)
        # A page that is full already may well keep a request open for good.
        awaits_answer = state["sparse"] and (was_fetching or is_fetching())
        if awaits_answer and not patience.expired:
            raise NotYet(CommandError("command_timed_out", "The page did not load."), _LOOK_AGAIN_SECONDS)
        return not (awaits_answer or state["loading"])

    if not page.wait(attempt, call.deadline):
        call.caller.warn("The page still seemed to be loading.")
