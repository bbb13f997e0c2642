"""Moving rows into the ledger from the journals that otto used to keep, one for each command and file.

A journal is JSON Lines: a header, then an entry for each change of a row's status. It has only a hash of each
row's inputs, so a row can move only when a file that holds it is run. An emptied journal is deleted.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from otto_dsl.batch.batch import Batch, file_name
from otto_dsl.batch.identity import digest
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.ledger import DONE, UNCONFIRMED, Entry, Outcome
from otto_dsl.core.atomic_write import replacing
from otto_dsl.core.errors import CommandError
from otto_dsl.runtime.writes.commits import commits

MAX_SPELLINGS_TRIED = 32
_ABSENT = object()


class _OldEntry(NamedTuple):
    status: str
    is_sent: bool
    lines: list[bytes]


def migrate(state: Path, batch: Batch) -> None:
    name = f"{batch.command.site.name}/{batch.command.id}"
    folder = state / "batches" / hashlib.sha256(os.fsencode(name)).hexdigest()[:16]
    if journals := sorted(folder.glob("*.jsonl"), key=os.path.getmtime):
        digests = {row: list(_digests(row, batch)) for row in batch.rows}
        for path in journals:
            try:
                with FileLock(path.with_suffix(".lock"), mode=0o600).acquire(blocking=False):
                    _move_rows(path, batch, digests)
            except Timeout:
                raise CommandError("batch_in_progress", "An older otto is running this command.") from None


def _move_rows(path: Path, batch: Batch, digests: dict[Row, list[str]]) -> None:
    header, inputs_file, old = _read(path, commits(batch.command))
    by_digest: dict[str, list[str]] = defaultdict(list)
    for key in sorted(old, key=lambda key: int(key.partition("-")[2]), reverse=True):
        by_digest[key.partition("-")[0]].append(key)
    moving = {}
    for row in batch.rows:
        if keys := next(filter(None, map(by_digest.get, digests[row])), None):
            moving[row] = old.pop(keys.pop())
    if not moving:
        return
    status = path.stat()
    # A journal does not list pending rows. They are the file's other rows, if this is its file or was.
    is_its_file = inputs_file in (batch.source, batch.source.rpartition(" [")[0])
    is_its_file |= not os.path.exists(inputs_file)
    is_continued = is_its_file and not any(each.is_sent and each.status == DONE for each in old.values())
    with batch.ledger.transaction():
        number = batch.ledger.add_batch(batch.command_key, batch.source if is_continued else None)
        rows = batch.rows if is_continued else list(moving)
        entries = batch.ledger.add(Entry(0, number, *batch.identities[row][:2]) for row in rows)
        for row, entry in zip(rows, entries, strict=True):
            if was := moving.get(row):
                entry = entry._replace(status=was.status)
                if was.is_sent:
                    entry = entry._replace(sent_at=status.st_mtime, sent_from=file_name(inputs_file))
                last = json.loads(was.lines[-1])
                outcome = Outcome(last.get("result"), last.get("error"))
                batch.ledger.update(entry, batch.without_secrets(row, outcome))
    if not old:
        path.unlink()
        return
    with replacing(path, mode=0o600) as file:
        file.writelines([header, *(line for each in old.values() for line in each.lines)])
    os.utime(path, (status.st_atime, status.st_mtime))  # the only record of when its rows were sent


def _read(path: Path, command_commits: bool) -> tuple[bytes, str, dict[str, _OldEntry]]:
    entries: dict[str, _OldEntry] = {}
    try:
        with path.open("rb") as file:
            inputs_file = json.loads(header := file.readline())["inputs"]
            # A last line with no end was being written when the process died, so its row did not go ahead.
            while (line := file.readline()).endswith(b"\n"):
                entry = json.loads(line)
                status, before = entry["status"], entries.get(entry["key"])
                was_sent = bool(before and before.is_sent)
                is_sent = status == UNCONFIRMED or (status == DONE and (was_sent or command_commits))
                entries[entry["key"]] = _OldEntry(status, is_sent, [*(before.lines if before else ()), line])
    except (ValueError, KeyError, TypeError):
        raise CommandError(
            "invalid_journal",
            f"The journal of an earlier batch of this command, {path}, is damaged.",
            hint="Check the site for sent rows, remove them from your file, and delete the journal.",
        ) from None
    return header, inputs_file, entries


def _digests(row: Row, batch: Batch) -> Iterator[str]:
    """A journal hashed inputs without defaults, and read no cell's format but leading zeros."""
    defaults, choices = batch.command.defaults, []
    for name, value in row.with_defaults.items():
        spellings = [value]
        if plain := row.unformatted.get(name):
            spellings = [value, plain] if value.lstrip("0") == plain else [plain, value]
        if name in defaults and value == defaults[name]:
            spellings = [*spellings, _ABSENT] if name in row.inputs else [_ABSENT, value]
        choices.append(spellings)
    for values in islice(product(*choices), MAX_SPELLINGS_TRIED):
        pairs = zip(row.with_defaults, values, strict=True)
        yield digest({name: value for name, value in pairs if value is not _ABSENT})
