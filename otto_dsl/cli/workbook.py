"""Records as an Excel workbook in which text stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, time
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from otto_dsl import limits
from otto_dsl.cli.flatten import Columns, Record
from otto_dsl.excel import LARGEST_EXACT

_MOST_ROWS, _MOST_COLUMNS, _CELL_CHARACTERS = 1_048_575, 16_384, 32_767
_NARROWEST, _WIDEST = 8, 60
# Excel shows a number from here up as 1E+11 unless told otherwise.
_SCIENTIFIC_FROM = 10**11
# As `type: date` gives it. Any other date is the page's own text. Excel's calendar is right from 1901.
_OTTOS_DATE = re.compile(r"(19(?!00)|2\d)\d\d-\d\d-\d\dT\d\d:\d\d:\d\dZ")
# What XML cannot hold, and text that looks like the way Excel writes it.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(records: Iterable[Record], file: IO[bytes]) -> None:
    columns = Columns(records)
    widths, spans = _measure(columns, records)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Results")
    sheet.freeze_panes = "A2"
    header = []
    for name, width, span in zip(columns.names, widths, spans, strict=True):
        for part in range(1, span + 1):
            header.append(_cell(sheet, _pieces(name if part == 1 else f"{name} (part {part})")[0]))
            header[-1].font = Font(bold=True)
            sheet.column_dimensions[get_column_letter(len(header))].width = width + 2
    sheet.append(header)
    for record in records:
        row = []
        for value, span in zip(columns.cells(record), spans, strict=True):
            pieces = _pieces(value)
            row += [_cell(sheet, piece) for piece in pieces] + [None] * (span - len(pieces))
        sheet.append(row)
    book.save(file)


def _measure(columns: Columns, records: Iterable[Record]) -> tuple[list[int], list[int]]:
    """How wide each column is, and how many cells its longest text takes."""
    widths = [max(_NARROWEST, len(name)) for name in columns.names]
    spans = [1] * len(widths)
    for number, record in enumerate(records, 1):
        if number > _MOST_ROWS:
            raise limits.exceeded("An Excel sheet of this result", _MOST_ROWS, "rows")
        for index, value in enumerate(columns.cells(record)):
            widths[index] = max(widths[index], len(str(value)))
            spans[index] = max(spans[index], len(_pieces(value)))
    if sum(spans) > _MOST_COLUMNS:
        raise limits.exceeded("An Excel sheet of this result", _MOST_COLUMNS, "columns")
    return [min(width, _WIDEST) for width in widths], spans


def _pieces(value: Any) -> list[Any]:
    """The value as Excel can hold it: text that is too long for one cell goes on in the next."""
    if isinstance(value, int) and abs(value) > LARGEST_EXACT:
        return [str(value)]
    if not isinstance(value, str):
        return [value]
    coded = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    # Excel counts an emoji as two characters.
    if len(coded.encode("utf-16-le")) <= 2 * _CELL_CHARACTERS:
        return [coded]
    half = len(value) // 2
    return _pieces(value[:half]) + _pieces(value[half:])


def _moment(text: str) -> datetime | None:
    if _OTTOS_DATE.fullmatch(text):
        with suppress(ValueError):
            return datetime.fromisoformat(text[:-1])
    return None


def _cell(sheet: Any, value: Any) -> Any:
    if isinstance(value, str) and (moment := _moment(value)):
        cell = WriteOnlyCell(sheet, moment)
        cell.number_format = "yyyy-mm-dd" if moment.time() == time() else "yyyy-mm-dd hh:mm:ss"
        return cell
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, value)
        cell.data_type = "s"
        if value.startswith(("=", "+", "-", "@")) or value.isdigit():
            cell.number_format = "@"  # so that it is still text after someone edits it
        return cell
    if isinstance(value, int) and abs(value) >= _SCIENTIFIC_FROM:
        cell = WriteOnlyCell(sheet, value)
        cell.number_format = "0"
        return cell
    return value
