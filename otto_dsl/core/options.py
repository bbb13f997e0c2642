"""Options as plain data, so that the thin client can read them without importing click."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The metavar of an option whose value is a whole number.
MILLISECONDS = "MS"


class Option:
    """`usage` is written as in help: "--timeout MS". A flag with no metavar sets `key` to `gives`."""

    def __init__(self, key: str, usage: str, description: str, default: Any = None, gives: Any = True):
        self.key = key
        self.flag, _, metavar = usage.partition(" ")
        self.metavar = metavar or None
        self.description = description
        self.default = default
        self.gives = gives
