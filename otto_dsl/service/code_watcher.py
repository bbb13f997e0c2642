"""Noticing that otto's own files have changed, as they do after `git pull` in a clone."""

from __future__ import annotations

import os
import time
from contextlib import suppress

import otto_dsl

_LOOK_EVERY_SECONDS = 2


class OwnCode:
    def __init__(self) -> None:
        self._first: dict[str, int] | None = None
        self._next_look = 0.0

    def has_changed(self) -> bool:
        """Since the first call. Between two looks at the disk, the answer is no."""
        if time.monotonic() < self._next_look:
            return False
        self._next_look = time.monotonic() + _LOOK_EVERY_SECONDS
        now = _modification_times()
        self._first = self._first or now
        return now != self._first


def _modification_times() -> dict[str, int]:
    times = {}
    for folder, inner, names in os.walk(otto_dsl.__path__[0]):
        inner[:] = set(inner) - {"__pycache__"}
        for path in (os.path.join(folder, name) for name in names if name.endswith((".py", ".js"))):
            with suppress(OSError):
                times[path] = os.stat(path).st_mtime_ns
    return times
