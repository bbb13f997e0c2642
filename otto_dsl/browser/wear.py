"""When a browser should make way for a new one. The driver's hidden page grows with each run, for good."""

from __future__ import annotations

import threading
from collections.abc import Callable

from otto_dsl.deadline import Deadline

USES_OF_A_BROWSER = 300
# New runs wait this long for the others to end. If those go on, the next try comes after so many more uses.
_EMPTYING_SECONDS = 2
_USES_BETWEEN_TRIES = 100


class Wear:
    """Counts the uses of a browser, and calls `renew` at a moment when there is none."""

    def __init__(self, renew: Callable[[Deadline], object]) -> None:
        self._renew = renew
        self._uses = 0
        self._in_use = 0
        self._beginning = threading.Lock()
        self._changed = threading.Condition()

    def begin_use(self, deadline: Deadline, *, may_renew: bool) -> None:
        with self._beginning, self._changed:
            if may_renew and self._uses >= USES_OF_A_BROWSER:
                self._uses = USES_OF_A_BROWSER - _USES_BETWEEN_TRIES
                if self._changed.wait_for(lambda: not self._in_use, _EMPTYING_SECONDS):
                    self._uses = 0
                    self._renew(deadline)
            self._uses += 1
            self._in_use += 1

    def end_use(self) -> None:
        with self._changed:
            self._in_use -= 1
            self._changed.notify_all()
