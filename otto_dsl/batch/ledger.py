"""The ledger: the status of every row of every batch of a profile, in SQLite.

A row has one entry, which belongs to the last batch that had the row in its file. The entry is on disk as
unconfirmed before the row's write may leave, so it stays unconfirmed after a crash.
"""

from __future__ import annotations

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from filelock import FileLock, Timeout

from otto_dsl.core import private_files
from otto_dsl.core.errors import CommandError, ErrorJson

VERSION = 1
DONE, FAILED, REFUSED, UNCONFIRMED = "done", "failed", "refused", "unconfirmed"
PENDING, SKIPPED, DRY_RUN = "pending", "skipped", "dry_run"

_BUSY_SECONDS = 60
_CACHE_KILOBYTES = 16_000
_SCHEMA = (
    "CREATE TABLE secrets (salt BLOB NOT NULL)",
    """CREATE TABLE commands (
        id INTEGER PRIMARY KEY, site TEXT NOT NULL, name TEXT NOT NULL, content TEXT NOT NULL,
        UNIQUE (site, name, content))""",
    """CREATE TABLE batches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, command INTEGER NOT NULL REFERENCES commands, source TEXT)""",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, batch INTEGER NOT NULL REFERENCES batches, key TEXT NOT NULL,
        fuzzy_key TEXT NOT NULL, status TEXT NOT NULL, sent_at REAL, sent_from TEXT,
        is_appended INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX entries_by_batch ON entries (batch, status, sent_at)",
    "CREATE INDEX entries_by_key ON entries (key)",
    "CREATE INDEX entries_by_fuzzy_key ON entries (fuzzy_key)",
    # Apart from the entries, so that moving one to another batch does not write its result again.
    "CREATE TABLE outcomes (entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, json TEXT)",
    f"PRAGMA user_version = {VERSION}",
)
_LISTED = "(SELECT value FROM json_each(?))"


class Entry(NamedTuple):
    id: int
    batch: int
    key: str
    fuzzy_key: str
    status: str = PENDING
    sent_at: float | None = None  # None unless something may have reached the site
    sent_from: str | None = None  # the name of the file
    is_appended: bool = False  # to a file of results


class Outcome(NamedTuple):
    result: Any = None
    error: ErrorJson | None = None


class Progress(NamedTuple):
    """How far an earlier batch has got."""

    source: str | None  # None for one that cannot be continued
    done: int
    unfinished: int
    last_sent_at: float


class CommandKey(NamedTuple):
    site: str
    name: str
    content: str


@contextmanager
def opened(state: Path) -> Iterator[Ledger]:
    path = state / "ledger.sqlite"
    private_files.make_folder(state / "running")
    os.close(private_files.opener(str(path), os.O_CREAT | os.O_RDWR))
    with _with_clear_errors(path), ExitStack() as cleanup:
        connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        yield Ledger(path, cleanup.enter_context(closing(connection)), cleanup)


class Ledger:
    """Any thread may use it. Methods that change it are called inside `transaction`."""

    def __init__(self, path: Path, connection: sqlite3.Connection, cleanup: ExitStack) -> None:
        self.path = path
        self._db = connection
        self._cleanup = cleanup
        self._lock = threading.Lock()
        # Two processes that turn a new database to WAL at once do not wait for each other, but fail.
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            connection.execute("PRAGMA journal_mode = WAL")
        # On macOS, only F_FULLFSYNC makes the disk write out its own cache.
        for pragma in ("fullfsync", "checkpoint_fullfsync", "foreign_keys", "secure_delete"):
            connection.execute(f"PRAGMA {pragma} = ON")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        with self.transaction():
            if not (version := self._value("PRAGMA user_version")):
                for statement in _SCHEMA:
                    connection.execute(statement)
                connection.execute("INSERT INTO secrets VALUES (?)", [os.urandom(16)])
            elif version != VERSION:
                raise _unusable(path, "was written by a newer otto", "Upgrade otto.")
            self.salt: bytes = self._value("SELECT salt FROM secrets")

    @contextmanager
    def transaction(self, *, durable: bool = True) -> Iterator[None]:
        """Once it ends, its changes survive a crash. If it is `durable`, they survive a power cut too."""
        with self._lock, _with_clear_errors(self.path):
            self._db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            self._db.execute("BEGIN IMMEDIATE")
            with self._db:
                yield

    @property
    def revision(self) -> int:
        """It changes when another process changes the ledger."""
        return int(self._value("PRAGMA data_version"))

    def find(
        self, command: CommandKey, by: Literal["key", "fuzzy_key"], values: Iterable[str]
    ) -> list[Entry]:
        """The command's entries that have one of the values, oldest first."""
        found = self._db.execute(
            f"""SELECT entries.* FROM json_each(?) CROSS JOIN entries ON entries.{by} = value
            CROSS JOIN batches ON batches.id = batch WHERE command IN {_LISTED}""",
            [json.dumps(sorted(set(values))), json.dumps(self._versions_of(command))],
        )
        return sorted(map(Entry._make, found))

    def progress(self, batch: int) -> Progress:
        source, *counts = self._db.execute(
            """SELECT source, sum(status = ?), sum(status NOT IN (?, ?)), coalesce(max(sent_at), 0)
            FROM batches JOIN entries ON batch = batches.id WHERE batches.id = ?""",
            [DONE, DONE, SKIPPED, batch],
        ).fetchall()[0]
        return Progress(source and json.loads(source), *counts)

    def outcome(self, entry: Entry) -> Outcome:
        with self._lock:
            stored = self._value("SELECT json FROM outcomes WHERE entry = ?", entry.id)
        return Outcome(*json.loads(stored)) if stored else Outcome()

    def add_batch(self, command: CommandKey, source: str | None) -> int:
        self._db.execute("INSERT OR IGNORE INTO commands (site, name, content) VALUES (?, ?, ?)", command)
        added = self._db.execute(
            "INSERT INTO batches (command, source) SELECT id, ? FROM commands "
            "WHERE (site, name, content) = (?, ?, ?)",
            [source and json.dumps(source), *command],  # as JSON, since a file's name need not be UTF-8
        )
        return added.lastrowid or 0

    def add(self, entries: Iterable[Entry]) -> list[Entry]:
        """The same entries, with their ids."""
        first = self._value("SELECT coalesce(max(id), 0) + 1 FROM entries")
        added = [Entry(number, *entry[1:]) for number, entry in enumerate(entries, first)]
        self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", added)
        return added

    def update(self, entry: Entry, outcome: Outcome) -> None:
        self._db.execute(
            "UPDATE entries SET status = ?, sent_at = ?, sent_from = ?, is_appended = 0 WHERE id = ?",
            [entry.status, entry.sent_at, entry.sent_from, entry.id],
        )
        self._db.execute("REPLACE INTO outcomes VALUES (?, ?)", [entry.id, json.dumps(outcome)])

    def move(self, entries: Collection[Entry], batch: int) -> None:
        self._db.execute(f"UPDATE entries SET batch = ? WHERE id IN {_LISTED}", [batch, _ids(entries)])

    def mark_appended(self, entries: Collection[Entry]) -> None:
        self._db.execute(f"UPDATE entries SET is_appended = 1 WHERE id IN {_LISTED}", [_ids(entries)])

    def remove(self, entries: Collection[Entry]) -> None:
        self._db.execute(f"DELETE FROM entries WHERE id IN {_LISTED}", [_ids(entries)])

    def remove_old_results(self, command: CommandKey, source: str) -> None:
        """Drop the file's earlier results that changed nothing, and batches that have no entry left."""
        batches = self._db.execute(
            f"SELECT id FROM batches WHERE source = ? AND command IN {_LISTED}",
            [json.dumps(source), json.dumps(self._versions_of(command))],
        )
        ended = [each for each in batches.fetchall() if not self.is_running(*each)]
        self._db.executemany("DELETE FROM entries WHERE batch = ? AND sent_at IS NULL", ended)
        self._db.execute(
            "DELETE FROM batches WHERE NOT EXISTS (SELECT 1 FROM entries WHERE batch = batches.id)"
        )

    def hold(self, batch: int) -> None:
        """Mark the batch as running until the ledger is closed or this process ends."""
        path = self._lock_file(batch)
        self._cleanup.callback(_remove, path)
        self._cleanup.enter_context(FileLock(path, mode=0o600))

    def is_running(self, batch: int) -> bool:
        if (path := self._lock_file(batch)).exists():
            try:
                FileLock(path, mode=0o600).acquire(blocking=False).lock.release()
            except Timeout:
                return True
            _remove(path)
        return False

    def _lock_file(self, batch: int) -> Path:
        return self.path.parent / "running" / f"batch-{batch}.lock"

    def _versions_of(self, command: CommandKey) -> list[int]:
        """Commands of the site that have its name or its content, and those that have theirs, and so on."""
        found = self._db.execute(
            """WITH RECURSIVE same (id, name, content) AS (
                VALUES (NULL, :name, :content) UNION
                SELECT other.id, other.name, other.content FROM same JOIN commands AS other
                ON site = :site AND (other.name = same.name OR other.content = same.content))
            SELECT id FROM same WHERE id IS NOT NULL""",
            command._asdict(),
        )
        return [each for (each,) in found]

    def _value(self, query: str, *values: Any) -> Any:
        return next(iter(self._db.execute(query, values).fetchall()), [None])[0]


def _ids(entries: Collection[Entry]) -> str:
    return json.dumps([entry.id for entry in entries])


def _remove(lock_file: Path) -> None:
    with suppress(OSError):  # on Windows, while another process looks at it
        lock_file.unlink()


@contextmanager
def _with_clear_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise CommandError("file_not_written", f"Could not write the ledger {path}: {error}.") from error
    except sqlite3.DatabaseError as error:
        if type(error) is not sqlite3.DatabaseError:
            raise
        hint = "Restore it from a backup. Without it, otto cannot tell which rows were sent."
        raise _unusable(path, f"is damaged ({error})", hint) from error


def _unusable(path: Path, why: str, hint: str) -> CommandError:
    return CommandError("invalid_journal", f"The ledger {path} {why}.", hint=hint)
