"""Results that the page may fetch, for as long as something still holds them."""

from __future__ import annotations

import secrets
from collections.abc import Iterator
from itertools import islice
from weakref import WeakValueDictionary

from otto_dsl.core import json_text
from otto_dsl.formats.flatten import Columns, Record

# JavaScript would round a larger whole number.
_MAX_EXACT = 2**53
_ROWS_PER_PIECE = 2000

TABLES: WeakValueDictionary[str, Table] = WeakValueDictionary()


class Table:
    def __init__(self, name: str, records: list[Record]) -> None:
        self.id = secrets.token_hex(8)
        self.name = name
        self.records = records
        self.columns = Columns(records)
        TABLES[self.id] = self

    def json_pieces(self) -> Iterator[bytes]:
        """A list of rows, each a list of cells."""
        rows = (list(map(_exact, self.columns.cells(record))) for record in self.records)
        separator = b""
        yield b"["
        while piece := list(islice(rows, _ROWS_PER_PIECE)):
            yield separator + json_text.encode(piece)[1:-1]
            separator = b","
        yield b"]"


def _exact(cell: object) -> object:
    return str(cell) if isinstance(cell, int) and abs(cell) > _MAX_EXACT else cell
