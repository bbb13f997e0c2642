"""When a batch's next row may start."""

from __future__ import annotations

import time

from otto_dsl.language.model.program import Site

# Between the rows of a command that commits, unless its site has a `pace`.
HUMAN_SECONDS = 3.0
_FIRST_BACKOFF, _LONGEST_BACKOFF, _NEGLIGIBLE = 0.25, 60.0, 0.02
_RECOVERY = 0.9


def pace_of_writes(site: Site) -> float:
    return HUMAN_SECONDS if site.pace is None else site.pace


class Pace:
    """The site's own pace, and a wider gap for as long as it keeps saying "too many requests"."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._backoff = 0.0
        self._free_at = 0.0
        self._slowed_at = 0.0

    @property
    def wait(self) -> float:
        return max(0.0, self._free_at - time.monotonic())

    @property
    def is_slowed(self) -> bool:
        return self._backoff > self.seconds

    def row_started(self) -> None:
        self._hold(max(self.seconds, self._backoff))

    def row_ended(self, was_slowed: bool) -> None:
        self._hold(self.seconds)
        if not was_slowed:
            self._backoff = self._backoff * _RECOVERY if self._backoff > _NEGLIGIBLE else 0.0

    def slow_down(self, seconds: float, row_started_at: float) -> None:
        # Rows that were already under way all meet the same limit, which counts once.
        if row_started_at >= self._slowed_at:
            self._slowed_at = time.monotonic()
            self._backoff = min(max(2 * self._backoff, 2 * self.seconds, _FIRST_BACKOFF), _LONGEST_BACKOFF)
        self._hold(max(seconds, self._backoff))

    def _hold(self, seconds: float) -> None:
        self._free_at = max(self._free_at, time.monotonic() + seconds)
