"""Reading an Excel workbook: the values that its cells show."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from otto_dsl.batch.inputs.number_formats import UnsupportedFormat, format_duration, format_number
from otto_dsl.batch.inputs.xlsx_layout import Area, read_layout
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.formats.excel import MAX_EXACT_NUMBER, ZONE_IN_FORMAT
from otto_dsl.formats.sheet import (
    HEADER_WITHIN,
    Formatted,
    Line,
    Sheet,
    Unreadable,
    clean_text,
    fit,
    header_of,
    sheet_of,
    unreadable_file,
)

# A workbook is compressed XML, which is about this many times the size of the same table as CSV.
MAX_UNPACKED_BYTES = 5 * limits.BATCH_FILE_BYTES
_UNCALCULATED = Unreadable(
    "is a formula that was saved without its value; open the file in Excel and save it"
)
_ROUNDED = Unreadable(
    "is a number too long for Excel, which has rounded it; format it as Text and type it again"
)


def read_xlsx(path: Path, inputs: Collection[str], sheet_name: str | None) -> Sheet:
    try:
        with path.open("rb") as file, zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise limits.exceeded(f"{path.name}, unpacked,", MAX_UNPACKED_BYTES, "bytes")
            with warnings.catch_warnings(action="ignore"):
                return _read(file, archive, inputs, sheet_name)
    except CommandError:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise unreadable_file(
            f"{path.name} is not an Excel workbook that can be read: it is damaged, has a password, "
            "or is another kind of file.",
            "Open it in Excel, and save it as an Excel Workbook (.xlsx) with no password.",
        ) from error


def _read(file: Any, archive: zipfile.ZipFile, inputs: Collection[str], sheet_name: str | None) -> Sheet:
    with closing(load_workbook(file, read_only=True, data_only=True)) as book:
        chosen = _chosen(list(book.worksheets), inputs, sheet_name)
        lines = {each.number: each for each in islice(_lines(chosen), limits.BATCH_ROWS + HEADER_WITHIN + 1)}
    layout = read_layout(archive, chosen.title)
    for cell in layout.uncalculated:
        _put(lines.setdefault(cell.top, Line(cell.top, [])), cell.left, _UNCALCULATED)
    for area in layout.merged:
        _fill_down(lines, area)
    marked = [
        Line(number, lines[number].cells, number in layout.hidden_rows, number in layout.total_rows)
        for number in sorted(lines)
    ]
    sheet = sheet_of(marked, inputs)
    sheet.title = chosen.title
    return sheet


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
            return clean_text(unescape(value).replace("\r\n", "\n"))
        case bool() | None:
            return value
        case datetime.datetime() if zone := ZONE_IN_FORMAT.search(cell.number_format):
            return Formatted(value.isoformat(), value.isoformat() + zone[1].replace("UTC", "Z"))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case datetime.date():
            return value.isoformat()
        case datetime.time():
            return Formatted(value.isoformat(), _time(value, cell.number_format))
        case datetime.timedelta():
            return Formatted(str(value), _shown(format_duration, value, cell.number_format))
    if abs(value) > MAX_EXACT_NUMBER:
        return _ROUNDED
    number = int(value) if value == int(value) else float(f"{value:.15g}")  # as Excel shows 0.1 + 0.2
    if cell.number_format.lower() in ("general", "@"):
        return number
    text = _shown(format_number, number, cell.number_format)
    # Some formats show a zero as a dash, or as nothing.
    is_blank = isinstance(text, str) and not any(map(str.isalnum, text))
    return number if is_blank or text == str(number) else Formatted(number, text)


def _time(time: datetime.time, code: str) -> str | Unreadable:
    """A time of day is written as `fill` takes it. Seconds without hours show a duration."""
    letters = set(re.sub(r'"[^"]*"|\[[^]]*]', "", code.lower()))
    if "h" in letters or "s" not in letters:
        return time.isoformat("auto" if "s" in letters else "minutes")
    since_midnight = datetime.datetime.combine(datetime.date.min, time) - datetime.datetime.min
    return _shown(format_duration, since_midnight, code)


def _shown(formatter: Callable[[Any, str], str], value: Any, code: str) -> str | Unreadable:
    try:
        return formatter(value, code)
    except UnsupportedFormat:
        return Unreadable(
            f"has the format {code}, which otto cannot show; format it as Text and type it again"
        )


def _fill_down(lines: dict[int, Line], area: Area) -> None:
    """A cell that is merged over several rows is meant for each of them."""
    if area.top in lines and len(lines[area.top].cells) >= area.left:
        for number in range(area.top + 1, min(area.bottom, area.top + len(lines)) + 1):
            if number in lines:
                _put(lines[number], area.left, lines[area.top].cells[area.left - 1])


def _put(line: Line, column: int, value: Any) -> None:
    line.cells.extend([None] * (column - len(line.cells)))
    line.cells[column - 1] = value
