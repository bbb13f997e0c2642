"""Regular expressions, with bounded size and time."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    import regex

HINT = r"A pattern is a regular expression: .* matches any text, and \ goes before a real ( [ . ? + or *."

_TOKEN = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*+\]|\{\s*(?P<count>\d+)[\d,\s]*\}|\S", re.DOTALL)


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


@lru_cache(maxsize=256)
def _compiled(pattern: str) -> regex.Pattern[str]:
    import regex

    longest = limits.EXPRESSION_CHARACTERS
    if len(pattern) > longest or _unrolled_size(pattern) > longest:
        raise limits.exceeded("The pattern, with its repeats written out,", longest, "characters")
    try:
        return regex.compile(pattern, cache_pattern=False)
    except Exception as error:  # besides its own error, `regex` lets several built-in ones out
        reason = getattr(error, "msg", "it cannot be read")
        raise CommandError("expression_failed", f"{pattern} is not a valid pattern: {reason}.") from None


def _unrolled_size(pattern: str) -> int:
    """About how large compiling makes it: `regex` writes out counted repeats, with no time limit."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append(0)
        elif token["count"]:
            added = last * max(0, int(token["count"][:12]) - 1)
            groups[-1], last = groups[-1] + added, last + added
        else:
            last = groups.pop() + 1 if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)
