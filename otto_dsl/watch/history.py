"""The history of all watches, in SQLite.

One transaction stores a run with the messages and rows that it has to deliver. They are removed only once
they are delivered, so a crash at any point loses no change.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

from otto_dsl.core import private_files
from otto_dsl.core.errors import CommandError, ErrorJson
from otto_dsl.formats.flatten import Record
from otto_dsl.watch.records import AbsentRow, Changes, Message, PastRun, Snapshot, counts_of, no_changes

VERSION = 1

_BUSY_SECONDS = 60
_OF_WATCH = "watch TEXT NOT NULL REFERENCES watches ON DELETE CASCADE"
_SCHEMA = (
    """CREATE TABLE watches (
        name TEXT PRIMARY KEY, is_paused INTEGER NOT NULL DEFAULT 0, file_stamp TEXT, schedule TEXT,
        due_at REAL, retry_at REAL, attempts INTEGER NOT NULL DEFAULT 0, deliver_at REAL,
        run_problem TEXT, out_problem TEXT, staged TEXT)""",
    f"CREATE TABLE snapshots ({_OF_WATCH} PRIMARY KEY, json TEXT NOT NULL)",
    f"""CREATE TABLE absent_rows (
        id INTEGER PRIMARY KEY, {_OF_WATCH}, at REAL NOT NULL, is_removed INTEGER NOT NULL,
        json TEXT NOT NULL)""",
    f"""CREATE TABLE runs (
        id INTEGER PRIMARY KEY, {_OF_WATCH}, at REAL NOT NULL, status TEXT NOT NULL, rows INTEGER,
        error TEXT, changes TEXT)""",
    "CREATE INDEX runs_by_time ON runs (watch, at)",
    f"""CREATE TABLE unsent_messages (
        id INTEGER PRIMARY KEY, {_OF_WATCH}, at REAL NOT NULL, sent_to TEXT NOT NULL, json TEXT NOT NULL)""",
    f"CREATE TABLE unsaved_rows (id INTEGER PRIMARY KEY AUTOINCREMENT, {_OF_WATCH}, json TEXT NOT NULL)",
    f"PRAGMA user_version = {VERSION}",
)
_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class State(NamedTuple):
    name: str
    is_paused: bool = False
    # The file as it was when `schedule` was read from it.
    file_stamp: str | None = None
    schedule: str | None = None  # a `Schedule`, as JSON
    due_at: float | None = None
    # When to try again a scheduled run that failed or was killed, and how often it has been tried.
    retry_at: float | None = None
    attempts: int = 0
    # When to try again to deliver messages and rows.
    deliver_at: float | None = None
    # The kind of failure that the user has been told of, and that has not ended.
    run_problem: str | None = None
    out_problem: str | None = None
    staged: str | None = None  # an `out_file.Staged`, as JSON

    @property
    def next_run_at(self) -> float | None:
        return None if self.is_paused else min(filter(None, (self.due_at, self.retry_at)), default=None)

    def must_run(self, now: float) -> bool:
        return (self.next_run_at or float("inf")) <= now

    def must_deliver(self, now: float) -> bool:
        return not self.is_paused and (self.deliver_at or float("inf")) <= now


class StateChanges(TypedDict, total=False):
    is_paused: bool
    file_stamp: str | None
    schedule: str | None
    due_at: float | None
    retry_at: float | None
    attempts: int
    deliver_at: float | None
    run_problem: str | None
    out_problem: str | None
    staged: str | None


class UnsentMessage(NamedTuple):
    id: int
    at: float
    sent_to: list[str]  # hashes of the addresses that have it already
    message: Message


class Backlog(NamedTuple):
    messages: int
    rows: int


@contextmanager
def opened(path: Path) -> Iterator["History"]:
    # Closing a file drops the locks that this process has on it, so an existing one is left to SQLite.
    if not path.exists():
        os.close(private_files.opener(str(path), os.O_CREAT | os.O_RDWR))
    try:
        with closing(sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
            yield History(path, connection)
    except sqlite3.OperationalError as error:
        raise CommandError("file_not_written", f"Could not use the history {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        raise CommandError("invalid_history", f"The history {path} is damaged ({error}).") from error


class History:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._db = connection
        for pragma in ("fullfsync", "foreign_keys", "secure_delete"):
            connection.execute(f"PRAGMA {pragma} = ON")
        if not self._value("PRAGMA user_version"):
            with self.transaction():
                # Another process may have been first.
                for statement in () if self._value("PRAGMA user_version") else _SCHEMA:
                    connection.execute(statement)
        if self._value("PRAGMA user_version") != VERSION:
            message = f"The history {path} was written by a newer otto."
            raise CommandError("invalid_history", message, hint="Upgrade otto.")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def of(self, name: str) -> "WatchHistory":
        return WatchHistory(self, self._db, name)

    def states(self) -> dict[str, State]:
        return {row[0]: State(*row) for row in self._db.execute("SELECT * FROM watches").fetchall()}

    def _value(self, query: str) -> Any:
        return self._db.execute(query).fetchall()[0][0]


class WatchHistory:
    """One watch's part of the history. Outside a `transaction`, each statement is one."""

    def __init__(self, history: History, connection: sqlite3.Connection, name: str) -> None:
        self.name = name
        self.transaction = history.transaction
        self._db = connection

    @property
    def state(self) -> State:
        found = self._query("SELECT * FROM watches WHERE name = ?")
        return State(*found[0]) if found else State(self.name)

    def update(self, **changes: Unpack[StateChanges]) -> None:
        self._query("INSERT OR IGNORE INTO watches (name) VALUES (?)")
        columns = ", ".join(f"{column} = ?{number}" for number, column in enumerate(changes, 2))
        self._query(f"UPDATE watches SET {columns} WHERE name = ?1", *changes.values())

    def remove(self) -> None:
        self._query("DELETE FROM watches WHERE name = ?")

    # Rows

    def snapshot(self) -> Snapshot | None:
        found = self._query("SELECT json FROM snapshots WHERE watch = ?")
        return Snapshot(**json.loads(found[0][0])) if found else None

    def save_snapshot(self, snapshot: Snapshot) -> None:
        self._query("REPLACE INTO snapshots VALUES (?, ?)", _dumps(snapshot._asdict()))

    def absent_rows(self) -> list[AbsentRow]:
        found = self._query("SELECT json, is_removed, id FROM absent_rows WHERE watch = ? ORDER BY id")
        return [AbsentRow(json.loads(row), bool(is_removed), id) for row, is_removed, id in found]

    def update_absent_rows(self, at: float, gone: Iterable[AbsentRow], back: Iterable[AbsentRow]) -> None:
        self._db.executemany("DELETE FROM absent_rows WHERE id = ?", ([each.id] for each in back))
        self._db.executemany(
            "INSERT INTO absent_rows VALUES (NULL, ?, ?, ?, ?)",
            ((self.name, at, each.is_removed, _dumps(each.row)) for each in gone),
        )

    # Runs

    def add_baseline(self, at: float, rows: list[Record]) -> None:
        self._query("DELETE FROM absent_rows WHERE watch = ?")
        self._add_run(at, "baseline", len(rows), None, _dumps({"added": rows}))

    def add_run(self, at: float, rows: int, changes: Changes) -> None:
        stored = _dumps(changes) if counts_of(changes) else None
        self._add_run(at, "changed" if stored else "unchanged", rows, None, stored)

    def add_failure(self, at: float, error: CommandError) -> None:
        # The details can hold every row that was read.
        self._add_run(at, "failed", None, _dumps(error.to_json() | {"details": {}}), None)

    def runs(self, last: int | None = None, *, with_unchanged: bool = True) -> list[PastRun]:
        """Oldest first."""
        found = self._query(
            """SELECT at, status, rows, error, changes FROM runs
            WHERE watch = ? AND (? OR status != 'unchanged') ORDER BY id DESC LIMIT ?""",
            with_unchanged,
            -1 if last is None else last,
        )
        return [_past_run(*each) for each in reversed(found)]

    def last_run(self) -> tuple[int, float | None, ErrorJson | None]:
        """The number of runs, and the time and the error of the last."""
        count, last = self._query("SELECT count(*), max(id) FROM runs WHERE watch = ?")[0]
        found = self._query("SELECT at, error FROM runs WHERE watch = ? AND id = ?", last)
        at, error = found[0] if found else (None, None)
        return count, at, error and json.loads(error)

    def forget_before(self, at: float) -> None:
        for table in ("runs", "absent_rows"):
            self._query(f"DELETE FROM {table} WHERE watch = ? AND at < ?", at)

    # What is still to be delivered

    @property
    def backlog(self) -> Backlog:
        tables = ("unsent_messages", "unsaved_rows")
        return Backlog(
            *(self._query(f"SELECT count(*) FROM {each} WHERE watch = ?")[0][0] for each in tables)
        )

    def add_message(self, at: float, message: Message) -> None:
        self._query("INSERT INTO unsent_messages VALUES (NULL, ?, ?, '[]', ?)", at, _dumps(message._asdict()))
        self.update(deliver_at=at)

    def unsent_messages(self) -> list[UnsentMessage]:
        found = self._query("SELECT id, at, sent_to, json FROM unsent_messages WHERE watch = ? ORDER BY id")
        return [
            UnsentMessage(id, at, json.loads(to), Message(**json.loads(each))) for id, at, to, each in found
        ]

    def save_recipients(self, unsent: UnsentMessage) -> None:
        query = "UPDATE unsent_messages SET sent_to = ?2 WHERE watch = ?1 AND id = ?3"
        self._query(query, _dumps(unsent.sent_to), unsent.id)

    def remove_message(self, unsent: UnsentMessage) -> None:
        self._query("DELETE FROM unsent_messages WHERE watch = ? AND id = ?", unsent.id)

    def add_unsaved_rows(self, at: float, rows: list[Record]) -> None:
        values = ((self.name, _dumps(row)) for row in rows)
        self._db.executemany("INSERT INTO unsaved_rows VALUES (NULL, ?, ?)", values)
        self.update(deliver_at=at)

    def unsaved_rows(self) -> dict[int, Record]:
        found = self._query("SELECT id, json FROM unsaved_rows WHERE watch = ? ORDER BY id")
        return {id: json.loads(row) for id, row in found}

    def remove_unsaved_rows(self, up_to_id: int) -> None:
        self._query("DELETE FROM unsaved_rows WHERE watch = ? AND id <= ?", up_to_id)

    def _add_run(
        self, at: float, status: str, rows: int | None, error: str | None, changes: str | None
    ) -> None:
        self._query("INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?)", at, status, rows, error, changes)

    def _query(self, query: str, *values: object) -> list[Any]:
        """The first parameter is the watch's name."""
        return self._db.execute(query, (self.name, *values)).fetchall()


def time_text(at: float) -> str:
    """ISO 8601, in the user's time zone."""
    return datetime.fromtimestamp(at, UTC).astimezone().isoformat(timespec="seconds")


def _past_run(at: float, status: Any, rows: int | None, error: str | None, stored: str | None) -> PastRun:
    changes: Changes = no_changes() | json.loads(stored or "{}")
    return {
        "time": time_text(at),
        "status": status,
        "rows": rows,
        **changes,
        "error": json.loads(error or "null"),
    }
