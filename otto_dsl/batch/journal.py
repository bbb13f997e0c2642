"""What became of each row, on disk, so that a batch can be resumed exactly.

A journal is JSON Lines: a header, then one entry for each change of a row's status. A row is written down
as unconfirmed before its commit may go ahead, so a crash leaves it so. Results are kept only here.
"""

from __future__ import annotations

import hashlib
import json
import os
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from otto_dsl.atomic import not_written, replacing
from otto_dsl.errors import CommandError

VERSION = 1
DONE, FAILED, UNCONFIRMED, PENDING, DRY_RUN = "done", "failed", "unconfirmed", "pending", "dry_run"

Entry = dict[str, Any]


def journal_path(state: Path, command: str, inputs: str) -> Path:
    return state / "batches" / _digest(command) / f"{_digest(inputs)}.jsonl"


def latest_with(keys: Collection[str], folder: Path) -> Path | None:
    """The journal of some of these rows, for when their file has been moved or saved under another name."""
    for path in sorted(folder.glob("*.jsonl"), key=os.path.getmtime, reverse=True):
        with suppress(CommandError), path.open("rb") as file:
            if any(entry["key"] in keys for _, entry in _entries(file, path)):
                return path
    return None


@contextmanager
def opened(path: Path, about: dict[str, str], afresh: bool) -> Iterator[Journal]:
    """With `afresh`, old entries are ignored, and dropped when the first new one is written."""
    for folder in reversed(path.parents[:3]):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(path.with_suffix(".lock"), mode=0o600).acquire(blocking=False)
    except Timeout:
        raise CommandError(
            "batch_in_progress", "This batch is running already.", hint="Wait for it to end, or stop it."
        ) from None
    with lock:
        journal = Journal(path, about, afresh or not path.exists())
        try:
            yield journal
        finally:
            journal.close()


class Journal:
    def __init__(self, path: Path, about: dict[str, str], afresh: bool) -> None:
        self.path = path
        self._about = about
        self._latest: dict[str, tuple[str, int]] = {}  # a row's status, and where its entry starts
        self._lock = threading.Lock()
        self._file: BinaryIO | None = None
        self._end = 0
        if not afresh:
            self._load()

    def status(self, key: str) -> str:
        return self._latest[key][0] if key in self._latest else PENDING

    def entries(self, keys: list[str]) -> Iterator[Entry]:
        if not self._latest:
            yield from ({"status": PENDING} for _ in keys)
            return
        with self.path.open("rb") as file:
            for key in keys:
                if key in self._latest:
                    file.seek(self._latest[key][1])
                yield json.loads(file.readline()) if key in self._latest else {"status": PENDING}

    def write(self, key: str, entry: Entry, *, durably: bool = False) -> None:
        """Once this returns, the entry outlives the process; with `durably`, a power cut too."""
        line = json.dumps({"key": key, **entry}).encode() + b"\n"
        with self._lock:
            try:
                file = self._file or self._begin()
                file.seek(self._end)
                file.truncate()  # whatever a crash or a full disk left of an entry
                unwritten = memoryview(line)
                while unwritten:
                    unwritten = unwritten[file.write(unwritten) :]
                if durably:
                    os.fsync(file.fileno())
            except OSError as error:
                raise not_written(self.path, error) from error
            self._latest[key] = (entry["status"], self._end)
            self._end += len(line)

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _load(self) -> None:
        with self.path.open("rb") as file:
            self._end = len(file.readline())
            file.seek(0)
            for start, entry in _entries(file, self.path):
                self._latest[entry["key"]] = (entry["status"], start)
                self._end = file.tell()

    def _begin(self) -> BinaryIO:
        if not self._end:
            with replacing(self.path, mode=0o600) as file:
                self._end = file.write(json.dumps({"journal": VERSION, **self._about}).encode() + b"\n")
            _sync_folder(self.path.parent)
        self._file = self.path.open("r+b", buffering=0)
        return self._file


def _entries(file: BinaryIO, path: Path) -> Iterator[tuple[int, Entry]]:
    try:
        if (version := json.loads(file.readline())["journal"]) != VERSION:
            raise _unusable(path, f"is of format {version}, which this version of otto cannot read")
        # A last line with no end was being written when the process died, so nothing was done on its word.
        while (line := file.readline()).endswith(b"\n"):
            entry = json.loads(line)
            yield file.tell() - len(line), {"key": entry["key"], "status": entry["status"]}
    except (ValueError, KeyError, TypeError):
        raise _unusable(path, "is damaged") from None


def _unusable(path: Path, why: str) -> CommandError:
    return CommandError(
        "invalid_journal",
        f"The journal of this batch, {path}, {why}.",
        hint="Look at the site to see which rows were done, remove them from the file, and add --restart.",
    )


def _sync_folder(folder: Path) -> None:
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
