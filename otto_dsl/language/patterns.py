"""Regular expressions, with bounded size and time."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from typing import TYPE_CHECKING

from otto_dsl import limits
from otto_dsl.errors import CommandError

if TYPE_CHECKING:
    import regex

HINT = r"A pattern is a regular expression: .* stands for any text, and \ goes before a real ( [ . ? + or *."

_REPEAT_COUNT = re.compile(r"(\)?)\{(\d+)")


def fault(pattern: str) -> str | None:
    """Why the pattern cannot be used, if it cannot."""
    try:
        _compiled(pattern)
    except CommandError as error:
        return error.message
    return None


def find(pattern: str, text: str) -> regex.Match[str] | None:
    try:
        return _compiled(pattern).search(text, timeout=limits.PATTERN_SECONDS)
    except (TimeoutError, MemoryError):
        raise limits.exceeded(f"Matching the pattern {pattern}", limits.PATTERN_SECONDS, "second") from None


def escape(text: str) -> str:
    """A pattern for exactly this text. Unlike `re.escape`, it is valid in JavaScript too."""
    return re.sub(r"[\\^$.*+?()\[\]{}|/]", r"\\\g<0>", text).replace("-", r"\x2d")


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    if len(pattern) > limits.EXPRESSION_CHARACTERS or _unrolled_size(pattern) > limits.EXPRESSION_ITEMS:
        raise limits.exceeded("The pattern, with its repeats written out,", limits.EXPRESSION_ITEMS, "parts")
    try:
        return regex.compile(pattern)
    except Exception as error:  # besides its own error, `regex` lets several built-in ones out
        reason = error.msg if isinstance(error, regex.error) else "it cannot be read"
        raise CommandError("expression_failed", f"{pattern} is not a valid pattern: {reason}.") from None


def _unrolled_size(pattern: str) -> int:
    """At most how large compiling makes it: `regex` writes out counted repeats, with no time limit."""
    repeats = [(group, int(count[:12]) or 1) for group, count in _REPEAT_COUNT.findall(pattern)]
    of_groups = math.prod(count for group, count in repeats if group)
    return of_groups * (len(pattern) + sum(count for group, count in repeats if not group))
