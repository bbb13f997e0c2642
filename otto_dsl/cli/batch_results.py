"""A batch's results beside their inputs, in the file's order, read from the journal one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from otto_dsl.batch.journal import DONE, UNCONFIRMED, Journal
from otto_dsl.batch.rows import Row
from otto_dsl.cli.flatten import records_of
from otto_dsl.errors import CommandError

_OWN_COLUMNS = ("row", "status", "error")
_CUT_OFF = CommandError(
    "cancelled",
    "The batch was stopped while this row was being sent.",
    hint="Look at the site to see whether it arrived.",
    retryable=False,
    committed=True,
)


class Results:
    """For tables, `flat` gives a record for each row of each result, and repeats the inputs."""

    def __init__(self, rows: list[Row], journal: Journal, flat: bool) -> None:
        self._rows, self._journal, self._flat = rows, journal, flat

    def __iter__(self) -> Iterator[dict[str, Any]]:
        entries = self._journal.entries([row.key for row in self._rows])
        for row, entry in zip(self._rows, entries, strict=True):
            status = entry["status"]
            error = entry.get("error") or (_CUT_OFF.to_json() if status == UNCONFIRMED else None)
            if self._flat:
                yield from _flat(row, status, entry["result"] if status == DONE else None, error)
            else:
                known = {"row": row.number, "input": row.shown, "status": status}
                yield known | {"result": entry.get("result"), "error": error}


def _flat(row: Row, status: str, result: Any, error: dict[str, Any] | None) -> Iterator[dict[str, Any]]:
    inputs = {f"input.{name}" if name in _OWN_COLUMNS else name: cell for name, cell in row.shown.items()}
    problem = f"{error['code']}: {error['message']}" if error else None
    known = {"row": row.number, **inputs, "status": status, "error": problem}
    for record in records_of(result) or [{}]:
        yield known | {f"result.{name}" if name in known else name: cell for name, cell in record.items()}
