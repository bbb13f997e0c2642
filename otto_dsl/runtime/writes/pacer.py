"""A site's pace: the pause between its writes, and between the rows of a batch."""

import threading
import time

from otto_dsl.core.deadline import Deadline
from otto_dsl.language.model.program import Site

# Between the rows of a batch that writes, unless the site has a `pace`.
DEFAULT_WRITE_SECONDS = 3.0
FIRST_BACKOFF_SECONDS, MIN_BACKOFF_SECONDS, MAX_BACKOFF_SECONDS = 0.25, 0.02, 60.0
# Each success shortens the backoff by this factor.
_RECOVERY = 0.9


def pace_of_writes(site: Site) -> float:
    return DEFAULT_WRITE_SECONDS if site.pace is None else site.pace


class Pace:
    """The pause between turns. It grows while the site says "too many requests". Callers do the locking."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._backoff = self._free_at = self._slowed_at = 0.0

    @property
    def wait(self) -> float:
        return max(0.0, self._free_at - time.monotonic())

    @property
    def is_slowed(self) -> bool:
        return self._backoff > self.seconds

    def take_turn(self) -> float:
        """Start a turn and return 0, or return the seconds until one may start."""
        if not (wait := self.wait):
            self._hold(max(self.seconds, self._backoff))
        return wait

    def end_turn(self, was_slowed: bool = False) -> None:
        """The pause also counts from the end of a turn."""
        self._hold(self.seconds)
        if not was_slowed:
            self._backoff = self._backoff * _RECOVERY if self._backoff > MIN_BACKOFF_SECONDS else 0.0

    def slow_down(self, seconds: float, turn_started_at: float) -> None:
        # Turns that were already running all hit the same rate limit, which counts once.
        if turn_started_at >= self._slowed_at:
            self._slowed_at = time.monotonic()
            doubled = max(2 * self._backoff, 2 * self.seconds, FIRST_BACKOFF_SECONDS)
            self._backoff = min(doubled, MAX_BACKOFF_SECONDS)
        self._hold(max(seconds, self._backoff))

    def _hold(self, seconds: float) -> None:
        self._free_at = max(self._free_at, time.monotonic() + seconds)


class Pacer:
    """Keeps each site's `pace` between writes, over all runs."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._paces: dict[str, Pace] = {}

    def wait_for_turn(self, site: Site, deadline: Deadline) -> None:
        while site.pace:
            with self._lock:
                if not (pause := self._pace_of(site).take_turn()):
                    return
            deadline.sleep(pause)

    def note_write(self, site: Site) -> None:
        with self._lock:
            self._pace_of(site).end_turn()

    def _pace_of(self, site: Site) -> Pace:
        pace = self._paces.setdefault(site.name, Pace(0))
        pace.seconds = site.pace or 0  # site.yaml may have been edited
        return pace
