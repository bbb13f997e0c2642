"""CSV: exact in a pipe, and in a file written so that Excel shows what was meant."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

from otto_dsl.formats.excel import escape_for_excel
from otto_dsl.formats.flatten import Columns, Record


class _Echo:
    """Makes `writerow` give its line back."""

    def write(self, line: str) -> str:
        return line


def csv_lines(records: Iterable[Record], for_excel: bool) -> Iterator[str]:
    writer = csv.writer(_Echo())

    def line(cells: list[Any]) -> str:
        text: str = writer.writerow(map(cell_for_excel if for_excel else _cell_text, cells))
        return text if for_excel else text.removesuffix("\r\n") + "\n"

    columns = Columns(records)
    if columns.names:
        yield ("\N{BYTE ORDER MARK}" if for_excel else "") + line(columns.names)
        yield from (line(columns.cells(record)) for record in records)


def cell_for_excel(cell: Any) -> Any:
    return escape_for_excel(_cell_text(cell))


def _cell_text(cell: Any) -> Any:
    return str(cell).lower() if isinstance(cell, bool) else cell
