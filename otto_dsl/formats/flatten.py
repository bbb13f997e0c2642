"""Nested results as rows and columns, with nothing left out."""

from __future__ import annotations

from otto_dsl.core import json_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

# A row or an object of the user's own data.
Record = dict[str, "Any"]
KeyPath = tuple[str, ...]


def split(value: Any) -> tuple[list[Record], Record]:
    """A result's rows, and what it says beside them. An object that holds no list of objects is one row."""
    if not isinstance(value, dict):
        items = value if isinstance(value, list) else [] if value is None else [value]
        return [item if isinstance(item, dict) else {"value": item} for item in items], {}
    lists = {key: items for key, items in value.items() if _holds_rows(items)}
    rest = {key: other for key, other in value.items() if key not in lists}
    if len(value) == 1 and isinstance(only := next(iter(value.values())), list):
        return [item if isinstance(item, dict) else dict.fromkeys(value, item) for item in only], {}
    if not any(lists.values()):
        return ([rest] if rest else []), {}
    if len(lists) == 1:
        return next(iter(lists.values())), rest
    label = free_name("list", {key for rows in lists.values() for row in rows for key in row})
    return [{label: key, **row} for key, rows in lists.items() for row in rows], rest


def records_of(value: Any) -> list[Record]:
    """A result's rows, each followed by what the result says beside them."""
    rows, rest = split(value)
    if not rest:
        return rows
    taken = {key for row in rows for key in row}
    rest = {free_name(key, taken | rest.keys()) if key in taken else key: rest[key] for key in rest}
    return [{**row, **rest} for row in rows]


def table_of(value: Any) -> tuple[list[str], list[list[Any]]]:
    """Column names, and rows of text, numbers, booleans and None."""
    records = records_of(value)
    columns = Columns(records)
    return columns.names, [columns.cells(record) for record in records]


def free_name(name: str, taken: set[str]) -> str:
    number, free = 1, name
    while free in taken:
        number += 1
        free = f"{name} ({number})"
    return free


class Columns:
    """Every key of some records in the order first seen; `author.name` stands for a key inside a key."""

    def __init__(self, records: Iterable[Record]) -> None:
        top = _Key()
        for record in records:
            top.learn(record)
        self._paths = list(top.paths(()))
        taken: dict[str, None] = {}
        for path in self._paths:
            name = ".".join(map(str, path))
            taken[free_name(name, set(taken)) if name in taken else name] = None
        self.names = list(taken)

    def cells(self, record: Record) -> list[Any]:
        """Text, numbers, booleans and None. A list becomes its JSON."""
        return [_cell(record, path) for path in self._paths]


class _Key:
    def __init__(self) -> None:
        self.inner: dict[str, _Key] = {}
        self.has_own_value = False

    def learn(self, record: Record) -> None:
        for name, value in record.items():
            key = self.inner.get(name) or self.inner.setdefault(name, _Key())
            if isinstance(value, dict):
                key.learn(value)
            elif value is not None:
                key.has_own_value = True

    def paths(self, path: KeyPath) -> Iterator[KeyPath]:
        for name, key in self.inner.items():
            if key.has_own_value or not key.inner:
                yield (*path, name)
            yield from key.paths((*path, name))


def _holds_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _cell(value: Any, path: KeyPath) -> Any:
    for name in path:
        if not isinstance(value, dict):
            return None
        value = value.get(name)
    if isinstance(value, list):
        return json_text.dumps(value)
    return None if isinstance(value, dict) else value
