"""Sending a write once, and seeing it off.

When a server drops a connection that has been used before, the browser sends the request again, a POST too,
and tells nobody. On a new connection it never does. So idle connections are closed before each write.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from otto_dsl.browser import network
from otto_dsl.browser.connection import Json
from otto_dsl.browser.tab import Tab
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

_CLOSING_SECONDS = 30
# A write that is still on its way when its tab closes may never arrive.
_SEEING_OFF_SECONDS = 3


@contextmanager
def guarding(tab: Tab, deadline: Deadline) -> Iterator[None]:
    """For the part of a run from its commit on."""
    writes = _Writes(tab)
    tab.browser.close_idle_connections(deadline)
    handlers = {f"network.{name}": writes.settle for name in ("responseStarted", "fetchError")}
    with (
        tab.network.watching(dict(handlers), deadline),
        tab.network.holding("beforeRequestSent", writes.hold, deadline, last=True),
    ):
        yield
        with suppress(CommandError):
            tab.window.wait_until(lambda: not writes.unanswered, deadline.renewed(writes.patience.remaining))


class _Writes:
    def __init__(self, tab: Tab) -> None:
        self.unanswered: set[str] = set()
        self.patience = Deadline(0)
        self._tab = tab

    def hold(self, event: Json) -> bool:
        if event["request"]["method"] in network.READING_METHODS:
            return False
        self.unanswered.add(network.request_id(event))
        self.patience = Deadline(_SEEING_OFF_SECONDS)
        threading.Thread(target=self._send, args=(event,), name="otto-write", daemon=True).start()
        return True

    def settle(self, event: Json) -> None:
        self.unanswered.discard(network.request_id(event))

    def _send(self, event: Json) -> None:
        with suppress(CommandError):
            self._tab.browser.close_idle_connections(Deadline(_CLOSING_SECONDS))
        self._tab.network.go_on("beforeRequestSent", event)
