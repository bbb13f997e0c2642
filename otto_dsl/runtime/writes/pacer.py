"""Keeping each site's `pace` between writes, over all runs."""

from __future__ import annotations

import threading
import time
from collections import defaultdict

from otto_dsl.core.deadline import Deadline
from otto_dsl.language.model.program import Site


class Pacer:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at: dict[str, float] = defaultdict(float)

    def wait_for_turn(self, site: Site, deadline: Deadline) -> None:
        while site.pace and (pause := self._take(site.name, site.pace)) > 0:
            deadline.sleep(pause)

    def note_write(self, site: Site) -> None:
        """The pause counts from the end of a write."""
        if site.pace:
            with self._lock:
                self._free_at[site.name] = time.monotonic() + site.pace

    def _take(self, site: str, pace: float) -> float:
        """Take the site's turn and give 0, or give the seconds until it is free."""
        with self._lock:
            now = time.monotonic()
            if now < self._free_at[site]:
                return self._free_at[site] - now
            self._free_at[site] = now + pace
            return 0
