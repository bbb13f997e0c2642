"""The time and memory that one expression may use. Each thread evaluates one at a time."""

import threading
import time
from typing import Any

from otto_dsl.core import limits

_BYTES_OF_ITEM = 32


class _Meter(threading.local):
    ends_at = float("inf")
    bytes_made = 0


_meter = _Meter()


def start() -> None:
    _meter.ends_at = time.monotonic() + limits.EXPRESSION_SECONDS
    _meter.bytes_made = 0


def check_time() -> None:
    if time.monotonic() > _meter.ends_at:
        raise limits.exceeded("The expression", limits.EXPRESSION_SECONDS, "seconds")


def check_size(size: int, of_text: bool) -> None:
    """Call this before making a value of that size."""
    if of_text and size > limits.TEXT_CHARACTERS:
        raise limits.exceeded("The text", limits.TEXT_CHARACTERS, "characters")
    if not of_text and size > limits.EXPRESSION_ITEMS:
        raise limits.exceeded("The list", limits.EXPRESSION_ITEMS, "items")


def charged(value: Any) -> Any:
    """The value, counted as newly made: many that are each within the limits must not fill the memory."""
    check_time()
    if isinstance(value, str | list):
        _meter.bytes_made += len(value) * (1 if isinstance(value, str) else _BYTES_OF_ITEM)
        if _meter.bytes_made > limits.EXPRESSION_BYTES:
            raise limits.exceeded("All that the expression makes", limits.EXPRESSION_BYTES, "bytes")
    return value
