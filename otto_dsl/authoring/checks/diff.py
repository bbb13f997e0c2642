"""How a result differs from the expected one, in words."""

import json
import operator
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile, zip_longest
from typing import Any

_MAX_SHOWN_LENGTH = 100


def differences(expected: Any, actual: Any, path: str = "") -> Iterator[str]:
    """A sentence for each. Rows count from 1."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in expected | actual:
            inner = f"{path}.{key}" if path else key
            if key not in actual:
                yield f"{inner} is missing; it was {shown(expected[key])}"
            elif key not in expected:
                yield f"{inner} is new: {shown(actual[key])}"
            else:
                yield from differences(expected[key], actual[key], inner)
    elif isinstance(expected, list) and isinstance(actual, list):
        yield from _in_rows(expected, actual, path)
    elif expected != actual or isinstance(expected, bool) != isinstance(actual, bool):
        expected, actual = _from_first_difference(expected, actual)
        yield f"{path or 'The result'} is {shown(actual)}, not {shown(expected)}"


def shown(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _MAX_SHOWN_LENGTH else f"{text[:_MAX_SHOWN_LENGTH]}…"


def _in_rows(expected: list[Any], actual: list[Any], path: str) -> Iterator[str]:
    """Rows are lined up first, so that one lost row is one difference."""
    before, after = ([json.dumps(row, sort_keys=True) for row in rows] for rows in (expected, actual))
    if before == after:
        return
    if len(before) != len(after):
        yield f"{path or 'The result'} has {len(after)} rows, not {len(before)}"
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        pairs = zip_longest(range(old_start, old_end), range(new_start, new_end))
        for old, new in pairs if change != "equal" else ():
            if new is None:
                yield f"{path}[{old + 1}] is missing; it was {shown(expected[old])}"
            elif old is None:
                yield f"{path}[{new + 1}] is new: {shown(actual[new])}"
            else:
                yield from differences(expected[old], actual[new], f"{path}[{new + 1}]")


def _from_first_difference(expected: Any, actual: Any) -> tuple[Any, Any]:
    if isinstance(expected, str) and isinstance(actual, str):
        alike = takewhile(bool, map(operator.eq, expected, actual))
        skipped = sum(alike) - _MAX_SHOWN_LENGTH // 2
        if skipped > 0:
            return f"…{expected[skipped:]}", f"…{actual[skipped:]}"
    return expected, actual
