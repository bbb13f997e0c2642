"""The current batch: its rows, and their entries in the ledger."""

import os
import time
from collections import Counter
from collections.abc import Collection

from otto_dsl.batch.identity import content_of, identify
from otto_dsl.batch.inputs.rows import Row, Rows
from otto_dsl.batch.ledger import CommandKey, Entry, Ledger, Outcome
from otto_dsl.batch.secret_inputs import SecretInputs
from otto_dsl.language.model.program import Command


class Batch:
    """`entries` is filled by `resume.begin`."""

    def __init__(self, ledger: Ledger, command: Command, read: Rows) -> None:
        self.ledger = ledger
        self.command = command
        self.command_key = CommandKey(command.site.name, command.id, content_of(command))
        self.rows = read.rows
        self.source = read.source
        self.identities = identify(read, command, ledger.salt)
        self.secrets = SecretInputs(command, read.rows)
        self.entries: dict[Row, Entry] = {}

    def status(self, row: Row) -> str:
        return self.entries[row].status

    def outcome(self, row: Row) -> Outcome:
        return self.ledger.outcome(self.entries[row])

    def with_same_inputs(self, rows: list[Row]) -> list[Row]:
        """Those of the rows whose inputs another of them has too."""
        inputs = {row: self.identities[row].key.partition("-")[0] for row in rows}
        times = Counter(inputs.values())
        return [row for row in rows if times[inputs[row]] > 1]

    def record(self, row: Row, status: str, outcome: Outcome, *, is_sent: bool) -> None:
        """Once this returns for a row that is sent, a power cut does not lose it."""
        entry = self.entries[row]._replace(
            status=status,
            sent_at=time.time() if is_sent else None,
            sent_from=file_name(self.source) if is_sent else None,
            is_appended=False,
        )
        with self.ledger.transaction(durable=is_sent):
            self.ledger.update(entry, self.without_secrets(row, outcome))
        self.entries[row] = entry

    def mark_appended(self, rows: Collection[Row]) -> None:
        with self.ledger.transaction():
            self.ledger.mark_appended([self.entries[row] for row in rows])

    def without_secrets(self, row: Row, outcome: Outcome) -> Outcome:
        result, error = outcome
        if error:
            message, details = self.secrets.hide(row, [error["message"], error.get("details")])
            error = error | {"message": message, "details": details}
        return Outcome(self.secrets.hide(row, result), error)


def file_name(source: str) -> str:
    return os.path.basename(source).encode(errors="replace").decode()
