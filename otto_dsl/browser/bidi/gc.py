"""Collecting garbage that the browser would let pile up, in reused windows and the driver's hidden page."""

from __future__ import annotations

import threading
from contextlib import suppress

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Connection
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

MESSAGES_BETWEEN_COLLECTIONS = 1000
_ATTACHING_SECONDS = 30
# Sweeping a smaller heap costs the next page more than it saves.
_WINDOW_HEAP_BYTES = 24_000_000


def collect_in_window(window: Window, deadline: Deadline) -> None:
    """The remains of earlier pages can double the time that the next one takes to load."""
    if cdp.heap_bytes(window, deadline) > _WINDOW_HEAP_BYTES:
        cdp.collect_garbage(window)


class DriverGarbageCollector:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._collected_at = 0
        self._session: str | None = None

    def collect_if_due(self) -> None:
        """Never waits, since the heartbeat calls it."""
        if self._connection.messages_received - self._collected_at >= MESSAGES_BETWEEN_COLLECTIONS:
            self._collected_at = self._connection.messages_received
            threading.Thread(target=self._collect, name="otto-gc", daemon=True).start()

    def _collect(self) -> None:
        with suppress(CommandError):
            deadline = Deadline(_ATTACHING_SECONDS)
            self._session = self._session or cdp.attach_to_drivers_page(self._connection, deadline)
            if self._session:
                cdp.collect_drivers_garbage(self._connection, self._session)
