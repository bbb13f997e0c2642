"""Keeping Excel from changing a CSV file's values, and reading such a file back."""

import re
from typing import Any

# Excel keeps 15 digits of a number.
MAX_EXACT_NUMBER = 10**15 - 1
# Excel has no time zones, so otto writes a time's zone at the end of its cell's format.
ZONE_IN_FORMAT = re.compile(r' "(UTC|[-+]\d\d:\d\d)"$')

# Text that Excel would take for a number or a date, and change: 007, a long id, 12e3, +4930123, 3-1, 1/2.
_NUMBER_LIKE = re.compile(
    r"0\d{1,250}|-?\d{12,250}|\d{1,99}[eE]\d{1,99}|[+-]\d[\d .()-]{0,99}|\d{1,2}[-/]\d{1,2}"
)
_FORMULA_LIKE = re.compile(r"'*\s*[=+\-@]")


def escape_for_excel(value: Any) -> Any:
    if isinstance(value, int) and abs(value) > MAX_EXACT_NUMBER:
        value = str(value)
    if not isinstance(value, str):
        return value
    if _NUMBER_LIKE.fullmatch(value):
        return f'="{value}"'
    return f"'{value}" if _FORMULA_LIKE.match(value) else value


def unescape_from_excel(text: str) -> str:
    if text.startswith("=") and (quoted := re.fullmatch(r'="([^"]*)"', text)):
        return quoted[1]
    return text[1:] if text.startswith("'") and _FORMULA_LIKE.match(text) else text
