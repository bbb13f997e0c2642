"""A spreadsheet's cell as the text of an input."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from otto_dsl.formats.sheet import Formatted, Unreadable
from otto_dsl.language.model.descriptor import InputField
from otto_dsl.language.values.conversions import to_text
from otto_dsl.language.values.numbers import to_number

POINT, COMMA = "point", "comma"
_SPREADSHEET_ERROR = re.compile(r"#(N/A|(DIV/0|NULL|NUM|REF|VALUE|SPILL|CALC)!|NAME\?)")
_SHORTENED_ID = re.compile(r"\d[.,]\d{1,14}E\+[1-9]\d")
_WRITTEN_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d+|[ '’]\d{3})*")
# Most cells, which have one reading and need no locale. The group is a fraction other than zero.
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.00?|(\.[0-9][0-9]?))?")


class UnclearCell(Exception):
    """Its message follows the column's name in a sentence."""


def text_of(cell: Any, field: InputField, decimal: str | None) -> str:
    input_type = field["type"]
    if isinstance(cell, Formatted):
        cell = cell.text if input_type == "string" else cell.value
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
    if input_type == "number":
        return _number(cell, decimal)
    # Spreadsheets and phones capitalise what is typed.
    choices = [str(each) for each in field.get("enum", ()) if str(each).casefold() == cell.casefold()]
    return choices[0] if len(choices) == 1 else cell


def decimal_mark(numbers: Iterable[Any], commas_separate: bool) -> str | None:
    """The mark that a file's plain cases, such as 19.99 or 1.234,5, agree on. It decides what 1,500 means."""
    marks, is_unclear_comma = set(), False
    for cell in {each for each in numbers if isinstance(each, str)}:
        readings, last = _readings(cell), re.search(r"[.,](?=\d+$)", cell)
        if readings and last and readings[POINT] != readings[COMMA]:
            is_unclear_comma |= last[0] == ","
        elif readings and last:
            groups = cell.count(last[0]) > 1
            marks.add(POINT if (last[0] == ".") != groups else COMMA)
    if not marks and commas_separate and not is_unclear_comma:
        return POINT
    return marks.pop() if len(marks) == 1 else None


def _number(cell: str, decimal: str | None) -> str:
    """What is not a number stays as it is, for the check of inputs to refuse."""
    readings = _readings(cell)
    if not readings:
        return cell
    if decimal or readings[POINT] == readings[COMMA]:
        return str(readings[decimal or POINT])
    raise UnclearCell(
        f"is {cell}, which is {readings[POINT]} with a decimal point and {readings[COMMA]} with a decimal "
        "comma; add --decimal point or --decimal comma"
    )


def _readings(cell: str) -> dict[str, float | None] | None:
    if plain := _PLAIN_NUMBER.fullmatch(cell):
        return dict.fromkeys((POINT, COMMA), float(cell) if plain[1] else int(cell.partition(".")[0]))
    text = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if not _WRITTEN_NUMBER.fullmatch(text):
        return None
    readings = {POINT: to_number(text, "en"), COMMA: to_number(text, "de")}
    return None if None in readings.values() else readings
