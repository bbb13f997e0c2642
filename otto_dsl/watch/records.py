"""The data that a watch keeps, and gives to its callers."""

from typing import Any, Literal, NamedTuple, TypedDict

from otto_dsl.core.errors import ErrorJson
from otto_dsl.formats.flatten import Record

# Where a list that was read up to a limit may have more rows.
Cut = Literal["start", "end", "either"]


class Snapshot(NamedTuple):
    """What one run has read."""

    rows: list[Record]
    read_at: float = 0
    # The result is a single record, such as a product, and not a list. It needs no key.
    is_record: bool = False
    cut: Cut | None = None
    # The dates among its values that were worked out from text such as "3 hours ago".
    relative_times: tuple[str, ...] = ()
    key: tuple[str, ...] = ()
    # It differs for another command, other inputs or another profile, whose rows are not comparable.
    subject: str = ""
    # It differs after the command's file was edited.
    command_hash: str = ""


class AbsentRow(NamedTuple):
    """A row that an earlier run has seen, and the last one has not."""

    row: Record
    # Otherwise it has only slid past the limit.
    is_removed: bool
    id: int | None = None


class FieldChange(TypedDict):
    old: Any
    new: Any


class ChangedRow(TypedDict):
    key: Record
    fields: dict[str, FieldChange]  # a field inside a field is written author.name
    row: Record  # as it is now


class Changes(TypedDict):
    added: list[Record]
    changed: list[ChangedRow]
    removed: list[Record]


class RunResult(Changes):
    name: str
    baseline: bool
    key: list[str]
    rows: int
    # What could not be delivered yet, and is kept.
    unsentMessages: int
    unsavedRows: int
    notes: list[str]
    warnings: list[str]
    error: ErrorJson | None


class PastRun(Changes):
    """A run in the history, with all its changes, whatever `when` said. A baseline's rows are `added`."""

    time: str
    status: Literal["baseline", "changed", "unchanged", "failed"]
    rows: int | None
    error: ErrorJson | None


class Summary(TypedDict):
    name: str
    file: str
    command: str | None
    schedule: str
    paused: bool
    nextRun: str | None
    lastRun: str | None
    runs: int
    out: str | None
    notify: list[str]  # the services' names, never their addresses
    unsentMessages: int
    unsavedRows: int
    # A mistake in the watch's file, or else the failure of its last run.
    error: ErrorJson | None


class Message(NamedTuple):
    """A notification, before it is written for a service. Only `title` is free of text from the page."""

    kind: Literal["info", "success", "failure"]
    title: str
    lines: list[str]
    # The first changes. Each has its kind, its row's name, and the details.
    table: list[list[str]]
    changes: int = 0


def no_changes() -> Changes:
    return {"added": [], "changed": [], "removed": []}


def counts_of(changes: Changes) -> dict[str, int]:
    """Those that are not zero, by the word for them in a message."""
    counts = {
        "new": len(changes["added"]),
        "changed": len(changes["changed"]),
        "removed": len(changes["removed"]),
    }
    return {word: count for word, count in counts.items() if count}
