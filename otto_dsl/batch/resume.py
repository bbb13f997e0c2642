"""Which of a batch's rows may run, given what the ledger knows of them."""

from __future__ import annotations

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.ledger import DONE, FAILED, PENDING, SKIPPED, UNCONFIRMED, Entry, Progress
from otto_dsl.core.errors import CommandError

# After this, a file under another name is as likely to be the next period's as the same one renamed.
MAX_SECONDS_TO_RENAME = 24 * 3600


@dataclass(frozen=True)
class Intent:
    resumes: bool = False
    restarts: bool = False
    retries: tuple[str, ...] = ()  # the statuses of sent rows that are to run again
    # The person's choice for the rows that another batch has sent.
    skips_sent: bool = False
    sends_again: bool = False


class Sent(NamedTuple):
    row: Row
    entry: Entry  # the row's own, or that of a row like it


@dataclass
class Plan:
    revision: int  # of the ledger
    to_run: list[Row] = field(default_factory=list)
    kept: dict[Row, Entry] = field(default_factory=dict)
    forgotten: list[Entry] = field(default_factory=list)
    sent_by_this_batch: list[Sent] = field(default_factory=list)
    sent_by_others: list[Sent] = field(default_factory=list)


def plan(batch: Batch, intent: Intent) -> Plan:
    """Changes nothing, so that the person can be asked first."""
    with batch.ledger.transaction():
        return _plan(batch, intent)


def begin(batch: Batch, intent: Intent, agreed: Plan) -> None:
    """Give every row its entry, as a batch that is running."""
    ledger = batch.ledger
    with ledger.transaction():
        now = agreed if ledger.revision == agreed.revision else _plan(batch, intent)
        if _rows_of(now) != _rows_of(agreed):
            raise _in_progress()
        number = ledger.add_batch(batch.command_key, batch.source)
        ledger.hold(number)
        ledger.remove(now.forgotten)
        ledger.move(now.kept.values(), number)
        skipped = dict(now.sent_by_others) if intent.skips_sent else {}

        def new_entry(row: Row) -> Entry:
            key, likeness, _ = batch.identities[row]
            if twin := skipped.get(row):
                return Entry(0, number, key, likeness, SKIPPED, twin.sent_at, twin.sent_from)
            return Entry(0, number, key, likeness)

        new = [row for row in batch.rows if row not in now.kept]
        batch.entries = now.kept | dict(zip(new, ledger.add(map(new_entry, new)), strict=True))
        if not intent.resumes:
            ledger.tidy(batch.command_key, batch.source)


def _plan(batch: Batch, intent: Intent) -> Plan:
    known, made = _Known(batch), Plan(batch.ledger.revision)
    for row in batch.rows:
        entry = None if intent.restarts else known.entry_of(row)
        is_skipped = False
        if entry and entry.sent_at:
            if entry.batch in known.continued or entry.status in intent.retries:
                made.sent_by_this_batch.append(Sent(row, entry))
            else:
                made.sent_by_others.append(Sent(row, entry))
                entry = None if intent.sends_again else entry
        elif not intent.restarts and (twin := known.sent_twin_of(row)):
            made.sent_by_others.append(Sent(row, twin))
            entry, is_skipped = None, not intent.sends_again
        elif entry and not (intent.resumes and entry.batch in known.continued | known.of_this_file):
            entry = None  # a result that another batch read is not this batch's
        if entry:
            made.kept[row] = entry
        if not is_skipped and (not entry or entry.status in (PENDING, FAILED, *intent.retries)):
            made.to_run.append(row)
    kept = {entry.id for entry in made.kept.values()}
    made.forgotten = [entry for entry in known.own_entries if entry.id not in kept]
    return made


class _Known:
    """What the ledger has on the rows in hand."""

    def __init__(self, batch: Batch) -> None:
        ledger, self._identities = batch.ledger, batch.identities
        exact = ledger.find(batch.command_key, "key", (each.key for each in self._identities.values()))
        sent = {entry.key for entry in exact if entry.sent_at}
        unsent = (each for each in self._identities.values() if each.key not in sent)
        alike = ledger.find(
            batch.command_key, "likeness", (one for each in unsent for one in each.lookalikes)
        )
        earlier = {number: ledger.progress(number) for number in {entry.batch for entry in exact + alike}}
        self.of_this_file = {number for number, each in earlier.items() if each.source == batch.source}
        running = set(filter(ledger.is_running, earlier))
        if running & self.of_this_file or (running and not batch.command.metadata.get("readOnly")):
            raise _in_progress()
        self.own_entries = [entry for entry in exact if entry.batch not in running]
        self._by_key = {each.key: each for each in sorted(self.own_entries, key=lambda e: e.sent_at or 0)}
        self._sent: dict[str, dict[int, Entry]] = {}  # by likeness and batch
        for entry in alike:
            if entry.sent_at and entry.status in (DONE, UNCONFIRMED):
                self._sent.setdefault(entry.likeness, {})[entry.batch] = entry
        # Next month's sheet lacks some of last month's rows, or is another file.
        done = Counter(entry.batch for entry in self.own_entries if entry.status == DONE)
        self.continued = {
            number
            for number, each in earlier.items()
            if done[number] == each.done and (number in self.of_this_file or _has_just_stopped(each))
        }

    def entry_of(self, row: Row) -> Entry | None:
        return self._by_key.get(self._identities[row].key)

    def sent_twin_of(self, row: Row) -> Entry | None:
        """A sent row that looks like this one. Two that were in one file from the start are both meant."""
        own = self.entry_of(row)
        for likeness in self._identities[row].lookalikes:
            for batch, twin in reversed(self._sent.get(likeness, {}).items()):
                if not own or own.batch != batch:
                    return twin
        return None


def _has_just_stopped(batch: Progress) -> bool:
    is_recent = not batch.last_sent_at or time.time() - batch.last_sent_at < MAX_SECONDS_TO_RENAME
    return bool(batch.source and batch.unfinished and is_recent)


def _rows_of(plan: Plan) -> list[list[Row]]:
    return [plan.to_run, [each.row for each in plan.sent_by_others]]


def _in_progress() -> CommandError:
    return CommandError(
        "batch_in_progress",
        "Another batch with some of these rows is running already.",
        hint="Wait for it to end, or stop it.",
    )
