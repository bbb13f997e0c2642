"""The driver's collector of request and response bodies, which all tabs share.

When a collector is removed, the driver forgets every request that is under way, in any tab: one that is held
can never be answered. So there is only one, and it stays for as long as any tab watches its requests.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from otto_dsl.browser.process.connection import Connection, Params
from otto_dsl.core import limits
from otto_dsl.core.deadline import Deadline

_WANTED = {"dataTypes": ["request", "response"], "maxEncodedDataSize": limits.RECORDING_BYTES}


class Collector:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._added: Params | None = None
        self._listeners = 0
        self._lock = threading.Lock()
        self._adding = threading.Lock()

    @contextmanager
    def left_in_place(self) -> Iterator[None]:
        with self._lock:
            self._listeners += 1
        try:
            yield
        finally:
            with self._lock:
                self._listeners -= 1
                if self._added and not self._listeners:
                    self._connection.post("network.removeDataCollector", self._added)
                    self._added = None

    def add(self, deadline: Deadline) -> None:
        """Only inside `left_in_place`."""
        with self._adding:
            self._added = self._added or self._connection.send("network.addDataCollector", _WANTED, deadline)
