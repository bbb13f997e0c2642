"""Reading an Excel workbook: the values that its cells show."""

from __future__ import annotations

import datetime
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from otto_dsl import limits
from otto_dsl.batch.sheet import (
    HEADER_WITHIN,
    Line,
    Sheet,
    Unreadable,
    fit,
    header_of,
    sheet_of,
    tidy,
    unreadable_file,
)
from otto_dsl.errors import CommandError
from otto_dsl.excel import LARGEST_EXACT

# A workbook is compressed XML, which is about this many times the size of the same table as CSV.
_UNPACKED_BYTES = 5 * limits.BATCH_FILE_BYTES
_UNCALCULATED = Unreadable(
    "is a formula that was saved without its value; open the file in Excel and save it"
)
_ROUNDED = Unreadable(
    "is a number too long for Excel, which has rounded it; format it as Text and type it again"
)


def read_xlsx(path: Path, inputs: Collection[str], sheet_name: str | None) -> Sheet:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _UNPACKED_BYTES:
                raise limits.exceeded(f"{path.name}, unpacked,", _UNPACKED_BYTES, "bytes")
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            return _read(file, inputs, sheet_name)
    except CommandError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise unreadable_file(
            f"{path.name} is not an Excel workbook that can be read: it is damaged, has a password, "
            "or is another kind of file.",
            "Open it in Excel, and save it as an Excel Workbook (.xlsx) with no password.",
        ) from error


def _read(file: Any, inputs: Collection[str], sheet_name: str | None) -> Sheet:
    with closing(load_workbook(file, read_only=True, data_only=True)) as book:
        sheet = _chosen(list(book.worksheets), inputs, sheet_name)
        lines = list(islice(_lines(sheet), limits.BATCH_ROWS + HEADER_WITHIN + 1))
        # A read-only sheet does not tell of merged cells or formulas, so they are read from its XML.
        with sheet._get_source() as source:
            xml = source.read()
    by_number = {line.number: line for line in lines}
    for place in re.findall(
        rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>', xml
    ):
        column, number, _, _ = _bounds(place)
        _put(by_number.setdefault(number, Line(number, [])), column, _UNCALCULATED)
    for area in re.findall(rb'<mergeCell ref="(\w+:\w+)"', xml):
        _fill_down(by_number, *_bounds(area))
    return sheet_of(sorted(by_number.values(), key=lambda line: line.number), inputs)


def _chosen(sheets: list[Any], inputs: Collection[str], name: str | None) -> Any:
    if name is not None:
        fitting = [each for each in sheets if each.title.casefold() == name.casefold()]
    else:
        shown = [each for each in sheets if each.sheet_state == "visible"] or sheets
        headers = [header_of(islice(_lines(each), HEADER_WITHIN), inputs) for each in shown]
        fits = [(fit(header, inputs)[0], bool(header.cells)) for header in headers]
        fitting = [each for each, its_fit in zip(shown, fits, strict=True) if its_fit == max(fits)]
        if not max(fits)[0] and (inputs or not max(fits)[1]):
            return fitting[0]  # to be refused for what it lacks
    if len(fitting) == 1:
        return fitting[0]
    titles = ", ".join(f'"{each.title}"' for each in fitting or sheets)
    problem = (
        "Several sheets have the command's columns" if fitting else f'No sheet is called "{name}". There are'
    )
    raise unreadable_file(f"{problem}: {titles}.", "Choose one with --sheet NAME.")


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [_value(cell) for cell in cells]
        if any(value is not None for value in values):
            yield Line(number, values)


def _value(cell: Any) -> Any:
    match value := cell.value:
        case str():
            return tidy(unescape(value).replace("\r\n", "\n"))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return str(value)
        case bool() | None:
            return value
    if abs(value) > LARGEST_EXACT:
        return _ROUNDED
    if value != int(value):
        return float(f"{value:.15g}")  # as Excel shows 0.1 + 0.2
    if re.fullmatch("00+", cell.number_format):
        return str(int(value)).zfill(len(cell.number_format))  # a postcode, shown with its zeros
    return int(value)


def _bounds(reference: bytes) -> tuple[int, int, int, int]:
    left, top, right, bottom = (each or 0 for each in range_boundaries(reference.decode()))
    return left, top, right, bottom


def _fill_down(lines: dict[int, Line], left: int, top: int, right: int, bottom: int) -> None:
    """A cell that is merged over several rows is meant for each of them."""
    if top in lines and len(lines[top].cells) >= left:
        for number in range(top + 1, min(bottom, top + len(lines)) + 1):
            if number in lines:
                _put(lines[number], left, lines[top].cells[left - 1])


def _put(line: Line, column: int, value: Any) -> None:
    line.cells.extend([None] * (column - len(line.cells)))
    line.cells[column - 1] = value
