"""Keeping the service quick while it works, and small while it waits."""

from __future__ import annotations

import gc
import sys
from contextlib import suppress

# Python's default, 700, spends a tenth of the start and of a large result on looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 1, 1)


def give_back() -> None:
    gc.collect()
    if sys.platform == "linux":
        # glibc keeps what a large page or picture needed, unless asked. Other C libraries lack the call.
        with suppress(ImportError, AttributeError):
            import ctypes

            ctypes.CDLL(None).malloc_trim(0)
