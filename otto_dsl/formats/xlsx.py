"""Records as an Excel workbook in which text stays text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import IO, Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from otto_dsl.core import limits
from otto_dsl.formats.excel import MAX_EXACT_NUMBER
from otto_dsl.formats.flatten import Columns, Record

SHEET_NAME = "Results"
MAX_ROWS, MAX_COLUMNS, MAX_CELL_LENGTH = 1_048_575, 16_384, 32_767
MIN_WIDTH, MAX_WIDTH = 8, 60
# Excel shows a number from here up as 1E+11 unless told otherwise.
_SCIENTIFIC_FROM = 10**11
# As `type: date` gives it. Any other date is the page's own text. Excel's calendar is right from 1901.
_OTTOS_DATE = re.compile(r"(?:19(?!00)|2\d)\d\d-\d\d-\d\d(?:T\d\d:\d\d:\d\d(Z|[-+]\d\d:\d\d))?")
# What XML cannot hold, and text that looks like the way Excel writes it.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Table:
    """Records as the cells of a sheet. Text that is too long for one cell continues in extra columns."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records, self._columns = records, Columns(records)
        names = self._columns.names
        widths = [max(MIN_WIDTH, len(name)) for name in names]
        self._spans = [1] * len(names)
        self.length = 0
        for record in records:
            self.length += 1
            for index, value in enumerate(self._columns.cells(record)):
                widths[index] = max(widths[index], len(str(value)))
                self._spans[index] = max(self._spans[index], len(_pieces(value)))
        check_size(self.length, sum(self._spans))
        self.names: list[str] = []
        self.widths: list[int] = []
        for name, width, span in zip(names, widths, self._spans, strict=True):
            self.names += [_pieces(name)[0], *(f"{name} (part {part})" for part in range(2, span + 1))]
            self.widths += [min(width, MAX_WIDTH) + 2] * span

    def __iter__(self) -> Iterator[list[Any]]:
        for record in self._records:
            row = []
            for value, span in zip(self._columns.cells(record), self._spans, strict=True):
                pieces = _pieces(value)
                row += pieces + [None] * (span - len(pieces))
            yield row


def write_workbook(records: Iterable[Record], file: IO[bytes]) -> None:
    table = Table(records)
    book = Workbook(write_only=True)
    sheet = book.create_sheet(SHEET_NAME)
    sheet.freeze_panes = "A2"
    for column, width in enumerate(table.widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.append([fill_heading(WriteOnlyCell(sheet), name) for name in table.names])
    for values in table:
        sheet.append([each if _is_plain(each) else fill(WriteOnlyCell(sheet), each) for each in values])
    book.save(file)


def check_size(rows: int, columns: int) -> None:
    for count, limit, unit in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise limits.exceeded("An Excel sheet of this result", limit, unit)


def fill_heading(cell: Any, name: str) -> Any:
    fill(cell, name).font = Font(bold=True)
    return cell


def fill(cell: Any, value: Any) -> Any:
    if isinstance(value, str) and (moment := _moment(value)):
        cell.value, cell.number_format = moment
        return cell
    cell.value = value
    if isinstance(value, str):
        cell.data_type = "s"
        if value.startswith(("=", "+", "-", "@")) or value.isdigit():
            cell.number_format = "@"  # so that it is still text after someone edits it
    elif not _is_plain(value):
        cell.number_format = "0"
    return cell


def _is_plain(value: Any) -> bool:
    return not isinstance(value, str) and not (isinstance(value, int) and abs(value) >= _SCIENTIFIC_FROM)


def _pieces(value: Any) -> list[Any]:
    """The value as Excel can hold it: text that is too long for one cell continues in the next."""
    if isinstance(value, int) and abs(value) > MAX_EXACT_NUMBER:
        return [str(value)]
    if not isinstance(value, str):
        return [value]
    coded = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
    # Excel counts an emoji as two characters.
    if len(coded.encode("utf-16-le")) <= 2 * MAX_CELL_LENGTH:
        return [coded]
    half = len(value) // 2
    return _pieces(value[:half]) + _pieces(value[half:])


def _moment(text: str) -> tuple[datetime, str] | None:
    """A date, or a time on the clock of its own zone, with the format that shows it and names the zone."""
    if found := _OTTOS_DATE.fullmatch(text):
        format = f'yyyy-mm-dd hh:mm:ss "{found[1].replace("Z", "UTC")}"' if found[1] else "yyyy-mm-dd"
        with suppress(ValueError):
            return datetime.fromisoformat(text).replace(tzinfo=None), format
    return None
