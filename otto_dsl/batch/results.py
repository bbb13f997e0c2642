"""A batch's results beside their inputs, in the file's order, read from the ledger one at a time."""

from collections.abc import Iterator

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.rows import INPUT_PREFIX, RESULT_COLUMNS, Row
from otto_dsl.batch.ledger import DONE, UNCONFIRMED
from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError
from otto_dsl.formats.flatten import Record, records_of

_NESTED_FORMATS = ("json", "ndjson", "yaml")
_INTERRUPTED = CommandError(
    "cancelled",
    "The batch was stopped while this row was being sent.",
    hint="Look at the site to see whether it arrived.",
    retryable=False,
    committed=True,
)


class Results:
    """In a format that is a table, each row of each result is a record, which repeats the inputs."""

    def __init__(self, batch: Batch, rows: list[Row], format: str) -> None:
        self._batch, self._rows, self._format = batch, rows, format

    def __iter__(self) -> Iterator[Record]:
        for row in self._rows:
            status, (result, error) = self._batch.status(row), self._batch.outcome(row)
            error = error or (_INTERRUPTED.to_json() if status == UNCONFIRMED else None)
            shown = self._batch.secrets.hide(row, row.shown)
            if self._format in _NESTED_FORMATS:
                yield {"row": row.number, "input": shown, "status": status, "result": result, "error": error}
                continue
            problem = f"{error['code']}: {error['message']}" if error else None
            known = {"row": row.number, **_as_columns(shown), "status": status, "error": problem}
            for record in records_of(result if status == DONE else None) or [{}]:
                yield known | {f"result.{key}" if key in known else key: cell for key, cell in record.items()}


def _as_columns(inputs: Record) -> Record:
    """As a batch would read them back: an object stays in one cell."""
    return {
        INPUT_PREFIX + name if name in RESULT_COLUMNS else name: (
            json_text.dumps(cell) if isinstance(cell, dict) else cell
        )
        for name, cell in inputs.items()
    }
