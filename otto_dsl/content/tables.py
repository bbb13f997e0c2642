"""Telling tables of data from tables that lay out a page, and reading them as a grid."""

import re
from collections.abc import Callable

from otto_dsl.content.tree import HEADINGS, Element, is_within, length_of

_MAX_UNHEADED_CELL_LENGTH = 500


def holds_data(table: Element) -> bool:
    if table.get("role") in ("presentation", "none"):
        return False
    if next(table.iterdescendants("table", "pre"), None) is not None:
        return False
    rows = [cells for cells in _rows_of(table) if cells]
    if len(rows) < 2 or max(map(len, rows)) < 2:
        return False
    if next(table.iter("th", "thead", "caption"), None) is not None:
        return True
    widths = [len(cells) for cells in rows]
    is_regular = widths.count(max(widths)) > len(widths) * 0.6
    return (
        is_regular
        and next(table.iter(*HEADINGS), None) is None
        and all(length_of(cell) <= _MAX_UNHEADED_CELL_LENGTH for cells in rows for cell in cells)
    )


def grid_of(table: Element, write: Callable[[Element], str]) -> list[list[str]]:
    """One header row, which may be blank, then the body. A cell that spans rows is repeated in each.

    The browser works out spans (page/extract/tables.js), and gives the cells of such a table a `data-area`.
    """
    rows = _rows_of(table)
    places = {
        cell: _area(cell, number, at) for number, cells in enumerate(rows) for at, cell in enumerate(cells)
    }
    tops = (places[cells[0]][0] for cells in rows if cells and not _is_header(cells))
    headers = min(tops, default=1)
    grid: list[dict[int, str]] = [{} for _ in range(max(area[2] for area in places.values()) + 1)]
    for cell, (top, left, bottom, right) in places.items():
        text = write(cell)
        for row in grid[top : bottom + 1]:
            row |= dict.fromkeys(range(left, (right if top < headers else left) + 1), text)
    used = sorted({column for row in grid for column, text in row.items() if text})
    header = [" ".join(dict.fromkeys(filter(None, (row.get(at) for row in grid[:headers])))) for at in used]
    return [header, *([row.get(at, "") for at in used] for row in grid[headers:] if any(row.values()))]


def _rows_of(table: Element) -> list[list[Element]]:
    return [list(row.iter("td", "th")) for row in table.iter("tr")]


def _is_header(cells: list[Element]) -> bool:
    if is_within(cells[0], "thead"):
        return True
    tags = [cell.tag for cell in cells if length_of(cell)]
    return set(tags) == {"th"} and (len(tags) > 1 or cells[-1].tag == "th")


def _area(cell: Element, row: int, column: int) -> tuple[int, ...]:
    """The first row and column, and the last."""
    marked = re.fullmatch(r"(\d{1,6}) (\d{1,4}) (\d{1,6}) (\d{1,4})", cell.get("data-area", ""))
    return tuple(map(int, marked.groups())) if marked else (row, column, row, column)
