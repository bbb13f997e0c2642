"""A result for people: its rows as a table that fits the terminal. A pipe gets every cell whole."""

from __future__ import annotations

import sys

from otto_dsl.cli.ui import terminal
from otto_dsl.core import json_text
from otto_dsl.formats import flatten

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_GAP = "  "
# A column that would be narrower than this is left out.
MIN_WIDTH = 14
# In a pipe, one long cell does not pad all the others past this.
MAX_PADDING = 80
MAX_DECIMALS = 4
_MIDNIGHT = "T00:00:00Z"


def describe(value: Any, bold_headers: bool = False) -> str:
    """Safe text: rows as a table, one object as a line for each key, and text as it is."""
    if not isinstance(value, dict | list):
        return "Done." if value is None else terminal.safe(value) if isinstance(value, str) else _text(value)
    rows, rest = flatten.split(value)
    is_one_record = isinstance(value, dict) and not rest and not _is_list(value)
    if isinstance(value, dict) and is_one_record and (not rows or rows[0].keys() <= value.keys()):
        return pairs(value)
    shown = of_records(rows, bold_headers) if rows else "No rows."
    return f"{pairs(rest)}\n\n{shown}" if rest else shown


def pairs(record: flatten.Record) -> str:
    columns = flatten.Columns([record])
    names = [_text(name) for name in columns.names]
    room = max(map(terminal.width, names), default=0)
    lines = (
        _padded(name, room) + _GAP + _text(cell, keep_lines=True).replace("\n", f"\n{' ' * room}{_GAP}")
        for name, cell in zip(names, columns.cells(record), strict=True)
    )
    return "\n".join(line.rstrip() for line in lines) or "Done."


def of_records(records: list[flatten.Record], bold_headers: bool = False) -> str:
    return table(*flatten.table_of(records), bold_headers)


def table(names: Sequence[str], rows: Sequence[Sequence[Any]], bold_headers: bool = False) -> str:
    room = terminal.columns(sys.stdout)
    columns = [
        [_text(name), *(_aligned(cells) if room else map(_text, cells))]
        for name, *cells in zip(names, *rows, strict=True)
    ]
    lines = list(zip(*columns, strict=True))
    wanted = [max(map(terminal.width, column)) for column in columns]
    widths = _fitted(wanted, room) if room else [min(each, MAX_PADDING) for each in wanted]
    is_numeric = [
        all(type(row[i]) in (int, float) or row[i] is None for row in rows) for i in range(len(names))
    ]

    def line(cells: Sequence[str]) -> str:
        return _GAP.join(
            _padded(_shortened(cell, width) if room else cell, width, to_the_right)
            for cell, width, to_the_right in zip(cells, widths, is_numeric, strict=False)
        ).rstrip()

    if not lines:
        return "No columns."
    header, *body = map(line, lines)
    shown = [terminal.styled(header, "bold", sys.stdout) if bold_headers else header]
    shown += [_GAP.join("─" * width for width in widths), *body]
    if left_out := lines[0][len(widths) :]:
        shown.append(f"\nNo room for {', '.join(left_out)}. Add --output yaml to see everything.")
    return "\n".join(shown)


def _aligned(cells: list[Any]) -> list[str]:
    """A column's numbers get the same decimals, and its dates lose a time that is always midnight."""
    texts = list(map(_text, cells))
    if all(type(cell) in (int, float) or cell is None for cell in cells):
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        if 0 < decimals <= MAX_DECIMALS and not any("e" in text for text in texts):
            parts = (text.partition(".") for text in texts)
            return [whole and f"{whole}.{part.ljust(decimals, '0')}" for whole, _, part in parts]
    if all(not text or text[len("YYYY-MM-DD") :] == _MIDNIGHT for text in texts):
        return [text.removesuffix(_MIDNIGHT) for text in texts]
    return texts


def _shortened(text: str, limit: int) -> str:
    """Addresses and paths differ at their ends, so they lose their starts."""
    if text.startswith(("http://", "https://", "/")) or text[1:3] == ":\\":
        return terminal.shortened(text[::-1], limit)[::-1]
    return terminal.shortened(text, limit)


def _is_list(value: flatten.Record) -> bool:
    return len(value) == 1 and isinstance(next(iter(value.values())), list)


def _fitted(wanted: list[int], room: int) -> list[int]:
    """As many columns as fit, with the widest shortened first."""

    def total(widths: list[int], limit: int) -> int:
        return sum(min(width, limit) for width in widths) + len(_GAP) * (len(widths) - 1)

    count = max(
        [
            1,
            *(n for n in range(1, min(len(wanted), room) + 1) if total(wanted[:n], MIN_WIDTH) <= room),
        ]
    )
    limit = max(
        [
            1,
            *(limit for limit in range(1, room + 1) if total(wanted[:count], limit) <= room),
        ]
    )
    return [min(width, limit) for width in wanted[:count]]


def _text(cell: Any, keep_lines: bool = False) -> str:
    text = "" if cell is None else cell if isinstance(cell, str) else json_text.dumps(cell)
    return terminal.safe(text if keep_lines else " ".join(text.split()))


def _padded(text: str, width: int, to_the_right: bool = False) -> str:
    spaces = " " * (width - terminal.width(text))
    return spaces + text if to_the_right else text + spaces
