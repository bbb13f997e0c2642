"""`--append`: rows go under the file's own columns, and a column that it lacks is added at the end."""

import csv
import io
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from otto_dsl.core import private_files
from otto_dsl.core.atomic_write import replacing
from otto_dsl.core.errors import CommandError
from otto_dsl.formats import writers, written_files
from otto_dsl.formats.csv import cell_for_excel
from otto_dsl.formats.csv_reader import NO_SEPARATOR, separator_and_header
from otto_dsl.formats.flatten import Columns, Record
from otto_dsl.formats.sheet import HEADER_WITHIN, Line, header_of, plain_name


@contextmanager
def locked(home: str, path: Path) -> Iterator[None]:
    """Two runs that add to one file at once would each write it without the other's rows."""
    lock = written_files.note_on(home, path).with_suffix(".lock")
    private_files.make_folder(lock.parent)
    with FileLock(lock, mode=0o600):
        yield


def check_nothing_is_lost(home: str, path: Path, format: str) -> None:
    if not writers.has_content(path):
        return
    kind, named = written_files.kind_of(home, path), writers.format_of(path)
    is_same_format = named == format if named else kind == written_files.APPENDED
    # Saving a workbook again drops what otto cannot read in it, such as charts.
    if not is_same_format or (format == "xlsx" and not kind):
        raise CommandError(
            "file_exists",
            f"{path} has changed, or is not a {format} file from otto. Adding could damage it.",
            hint="Choose another name, or add --force. A workbook then keeps its cells, but not its charts.",
        )


def append(records: Iterable[Record], format: str, path: Path, save_as: Path | None = None) -> None:
    """With `save_as`, the file itself stays as it is."""
    if not writers.has_content(path):
        writers.write_records(records, format, save_as or path)
    elif any(True for _ in records):
        add = {"csv": _append_csv, "xlsx": _append_xlsx, "ndjson": _append_ndjson}[format]
        add(records, path, save_as or path)


def _append_ndjson(records: Iterable[Record], path: Path, save_as: Path) -> None:
    with replacing(save_as) as file:
        with path.open("rb") as old:
            shutil.copyfileobj(old, file)
            old.seek(-1, io.SEEK_END)
            file.write(b"" if old.read() == b"\n" else b"\n")
        writers.write_records(records, "ndjson", file)


def _append_csv(records: Iterable[Record], path: Path, save_as: Path) -> None:
    columns = Columns(records)
    try:
        text = path.read_bytes().decode()
    except UnicodeError:
        raise _cannot_append(path, "it is not UTF-8 text", 'Save it as "CSV UTF-8".') from None
    body = text.removeprefix("\N{BYTE ORDER MARK}")
    separator, header = separator_and_header(re.sub("\r\n?", "\n", body), columns.names)
    separator = "," if separator == NO_SEPARATOR else separator
    places, added = _places(header, columns.names, path)
    width = len(header.cells) + len(added)
    ending = "\r\n" if "\r\n" in body else "\n"
    lines = io.StringIO()
    writer = csv.writer(lines, delimiter=separator, lineterminator=ending)
    old = list(csv.reader(io.StringIO(body, newline=""), delimiter=separator))
    if added:
        old[header.number - 1] += map(cell_for_excel, added)
        old[header.number :] = [row and row + [""] * (width - len(row)) for row in old[header.number :]]
        writer.writerows(old)
    else:
        lines.write(body if body.endswith(("\n", "\r")) else body + ending)
    has_decimal_comma = separator != "," and any(re.fullmatch(r"-?\d+,\d+", c) for row in old for c in row)
    for record in records:
        row: list[Any] = [None] * width
        for place, cell in zip(places, columns.cells(record), strict=True):
            needs_comma = has_decimal_comma and isinstance(cell, float)
            row[place] = str(cell).replace(".", ",") if needs_comma else cell_for_excel(cell)
        writer.writerow(row)
    with replacing(save_as) as file:
        file.write((text[: len(text) - len(body)] + lines.getvalue()).encode(errors="backslashreplace"))


def _append_xlsx(records: Iterable[Record], path: Path, save_as: Path) -> None:
    from openpyxl import load_workbook

    from otto_dsl.formats import xlsx

    table = xlsx.Table(records)
    try:
        book = load_workbook(io.BytesIO(path.read_bytes()), rich_text=True)
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise _cannot_append(path, "it is not a workbook that can be read", "Choose another name.") from error
    sheet = book[xlsx.SHEET_NAME] if xlsx.SHEET_NAME in book else book.worksheets[0]
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    lines = [Line(number, list(cells)) for number, cells in rows if any(each is not None for each in cells)]
    header = header_of(lines[:HEADER_WITHIN], table.names) if lines else Line(1, [])
    places, added = _places(header, table.names, path)
    for column, name in enumerate(added, len(header.cells) + 1):
        xlsx.fill_heading(sheet.cell(header.number, column), name)
    last = lines[-1].number if lines else header.number
    xlsx.check_size(last - 1 + table.length, len(header.cells) + len(added))
    for number, values in enumerate(table, last + 1):
        for place, value in zip(places, values, strict=True):
            xlsx.fill(sheet.cell(number, place + 1), value)
    with replacing(save_as) as file:
        book.save(file)


def _places(header: Line, names: list[str], path: Path) -> tuple[list[int], list[str]]:
    """Where each column goes, and the columns that the file lacks."""
    free = {place: str(cell) for place, cell in enumerate(header.cells) if cell is not None}
    found: dict[str, int] = {}
    for same in (str, plain_name):
        for name in (each for each in names if each not in found):
            if (place := next((at for at in free if same(free[at]) == same(name)), None)) is not None:
                found[name] = place
                del free[place]
    if free and not found:
        why = f"it has none of the result's columns ({', '.join(names)[:200]})"
        raise _cannot_append(path, why, "Choose another name.")
    added = [name for name in names if name not in found]
    found |= {name: place for place, name in enumerate(added, len(header.cells))}
    return [found[name] for name in names], added


def _cannot_append(path: Path, why: str, hint: str) -> CommandError:
    return CommandError("file_not_written", f"Nothing was added to {path}, because {why}.", hint=hint)
