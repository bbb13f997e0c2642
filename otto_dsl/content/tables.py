"""Telling tables of data from tables that lay out a page, and reading them as a grid."""

from __future__ import annotations

from collections.abc import Callable

from otto_dsl.content.tree import HEADINGS, Element, is_within, length_of

_LONGEST_UNHEADED_CELL = 500
_WIDEST_SPAN = 100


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
        and all(length_of(cell) <= _LONGEST_UNHEADED_CELL for cells in rows for cell in cells)
    )


def grid_of(table: Element, write: Callable[[Element], str]) -> list[list[str]]:
    """One header row, which may be blank, then the body. A cell that spans rows is repeated in each."""
    rows = [cells for cells in _rows_of(table) if cells]
    headers = next((number for number, cells in enumerate(rows) if not _is_header(cells)), 1)
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in grid[number]:
                column += 1
            text, across = write(cell), min(_span(cell, "colspan"), _WIDEST_SPAN)
            for spanned in grid[number : number + _span(cell, "rowspan")]:
                for offset in range(across):
                    spanned[column + offset] = text if offset == 0 or number < headers else ""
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


def _span(cell: Element, name: str) -> int:
    given = cell.get(name)
    return max(1, int(given)) if given and given.isdecimal() and len(given) < 6 else 1
