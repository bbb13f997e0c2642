"""A spreadsheet's cell as the text of an input."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from otto_dsl.batch.sheet import Unreadable
from otto_dsl.language.conversions import to_text
from otto_dsl.language.numbers import to_number

_SPREADSHEET_ERROR = re.compile(r"#(N/A|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!|NAME\?)")
_SHORTENED_ID = re.compile(r"\d[.,]\d{1,14}E\+[1-9]\d")
_WRITTEN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+|[ '’]\d{3})*")


class UnclearCell(Exception):
    """Its message follows the column's name in a sentence."""


def text_of(cell: Any, input_type: str, decimal: str | None, point_is_decimal: bool) -> str:
    if isinstance(cell, Unreadable):
        raise UnclearCell(cell.reason)
    if not isinstance(cell, str):
        return str(to_text(cell))
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise UnclearCell(f"holds the spreadsheet error {cell}")
    if input_type == "string" and _SHORTENED_ID.fullmatch(cell):
        raise UnclearCell(
            f"is {cell}, a long number that Excel has shortened; format it as Text and type it again"
        )
    return _number(cell, decimal, point_is_decimal) if input_type == "number" else cell


def _number(cell: str, decimal: str | None, point_is_decimal: bool) -> str:
    """What is not a number stays as it is, for the check of inputs to refuse."""
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if not _WRITTEN_NUMBER.fullmatch(text):
        return cell
    by_point, by_comma = to_number(text, "en"), to_number(text, "de")
    if by_point is None or by_comma is None:
        return cell
    if decimal == "comma":
        return str(by_comma)
    if by_point == by_comma or decimal == "point" or (point_is_decimal and "," not in text):
        return str(by_point)
    raise UnclearCell(
        f"is {cell}, which is {by_point} with a decimal point and {by_comma} with a decimal comma; "
        "add --decimal point or --decimal comma"
    )
