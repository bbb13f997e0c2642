"""Rows on the page: a plain table for a few, and a sortable grid for a result of any size."""

import json
from collections.abc import Sequence

from nicegui import ui

from otto_dsl.core import json_text
from otto_dsl.formats.flatten import Columns, Record
from otto_dsl.ui.model.tables import Table
from otto_dsl.ui.widgets.basics import box, link_button, text

MAX_CELL_LENGTH = 200
_ROW_PIXELS = 36
_ROWS_IN_VIEW = 13
_COLUMN = {
    "sortable": True,
    "resizable": True,
    "flex": 1,
    # A column may mix text and numbers.
    "cellDataType": False,
    ":valueFormatter": "cell => String(cell.value ?? '')",
    ":tooltipValueGetter": "cell => String(cell.value ?? '')",
    ":cellClass": "cell => typeof cell.value === 'number' ? 'number' : ''",
    ":comparator": """((order) => (a, b) => typeof a === 'number' && typeof b === 'number'
        ? a - b : order(String(a ?? ''), String(b ?? '')))(new Intl.Collator([], {numeric: true}).compare)""",
}


def plain(records: Sequence[Record], label: str, *, wraps: bool = False) -> None:
    columns = Columns(records)
    with box(f"plain-table {'wraps' * wraps}").props("tabindex=0 role=region") as region, box(tag="table"):
        region.props["aria-label"] = label
        with box(tag="thead"), box(tag="tr"):
            for name in columns.names:
                text(name, tag="th")
        with box(tag="tbody"):
            for record in records:
                with box(tag="tr"):
                    for cell in columns.cells(record):
                        text(cell_text(cell), tag="td")


def cell_text(cell: object) -> str:
    whole = "" if cell is None else cell if isinstance(cell, str) else json_text.dumps(cell)
    return whole if len(whole) <= MAX_CELL_LENGTH else f"{whole[:MAX_CELL_LENGTH]}…"


def grid(table: Table) -> None:
    """The page fetches the rows itself, so the server keeps no second copy of them."""
    address = json.dumps(f"/table/{table.id}")
    sample = [table.columns.cells(record) for record in table.records[:50]]

    def column(at: int, name: str) -> dict[str, object]:
        length = min(40, max(len(name) + 3, *(len(cell_text(row[at])) for row in sample)))
        return {"headerName": name, "field": str(at), "minWidth": min(220, 40 + 8 * length), "flex": length}

    options = {
        "columnDefs": [column(at, name) for at, name in enumerate(table.columns.names)],
        "defaultColDef": _COLUMN,
        "rowHeight": _ROW_PIXELS,
        "headerHeight": _ROW_PIXELS,
        "animateRows": False,
        "enableCellTextSelection": True,
        "tooltipShowMode": "whenTruncated",
        # Tab leaves the grid, and the arrow keys move in it.
        ":tabToNextCell": "() => false",
        ":tabToNextHeader": "() => false",
        ":onGridReady": f"""({{api}}) => fetch(window.path_prefix + {address})
            .then((answer) => answer.json()).then((rows) => api.setGridOption('rowData', rows))
            .catch(console.warn)""",
    }
    height = (min(len(table.records), _ROWS_IN_VIEW) + 1) * _ROW_PIXELS + 20
    ui.aggrid(options, auto_size_columns=False).classes("grid").style(f"height: {height}px")


def downloads(table: Table) -> None:
    link_button("Download for Excel", f"/table/{table.id}/xlsx", icon="download").props["download"] = ""
    link_button("Download CSV", f"/table/{table.id}/csv", icon="download").props["download"] = ""
