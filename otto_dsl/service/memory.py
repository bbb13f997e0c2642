"""Keeps the service fast while it works, and small while it is idle."""

import gc
import sys
from contextlib import suppress

# Otherwise glibc spreads the threads of successive runs over many heaps, and memory use grows.
ENVIRONMENT = {"MALLOC_ARENA_MAX": "1"}
_USUAL = gc.get_threshold()
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_rarely() -> None:
    """Garbage collection would take a tenth of the start. Later, rare collections would fragment the heap."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def collect_as_usual() -> None:
    gc.set_threshold(*_USUAL)


def give_back() -> None:
    gc.collect()
    if sys.platform == "linux":
        # glibc keeps what a large page or picture needed, unless asked. Other C libraries lack the call.
        with suppress(ImportError, AttributeError):
            import ctypes

            ctypes.CDLL(None).malloc_trim(0)
