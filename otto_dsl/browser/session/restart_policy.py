"""When to restart the browser. It and its driver keep a little memory from each run, and never free it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from otto_dsl.core.deadline import Deadline

MAX_USES = 1000
# New runs wait for the others to end, but not for one that is older than this, such as a stream.
_SHORT_USE_SECONDS = 10


class RestartPolicy:
    """Counts the uses of a browser, and calls `restart` at a moment when there is none."""

    def __init__(self, restart: Callable[[Deadline], object]) -> None:
        self._restart = restart
        self._uses = 0
        self._began: list[float] = []  # of the uses under way, oldest first
        self._changed = threading.Condition()

    @property
    def is_in_use(self) -> bool:
        return bool(self._began)

    @contextmanager
    def use(self, deadline: Deadline, *, may_restart: bool) -> Iterator[None]:
        with self._changed:
            if may_restart:
                self._restart_if_due(deadline)
            self._uses += 1
            self._began.append(began := time.monotonic())
        try:
            yield
        finally:
            with self._changed:
                self._began.remove(began)
                self._changed.notify_all()

    def _restart_if_due(self, deadline: Deadline) -> None:
        # The wait must leave the run most of its own time.
        waiting_ends = time.monotonic() + deadline.remaining / 4
        while self._uses >= MAX_USES:
            if not self._began:
                self._uses = 0
                self._restart(deadline)
                return
            seconds = min(waiting_ends, self._began[0] + _SHORT_USE_SECONDS) - time.monotonic()
            if seconds <= 0:
                return
            self._changed.wait(seconds)
