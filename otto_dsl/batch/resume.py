"""Which of a batch's rows may run, given what the ledger knows of them."""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.ledger import DONE, FAILED, PENDING, SKIPPED, UNCONFIRMED, Entry, Progress
from otto_dsl.core.errors import CommandError

# After this time, a file with another name may be a new file, and not the same file renamed.
MAX_SECONDS_TO_RENAME = 24 * 3600


@dataclass(frozen=True)
class Intent:
    resumes: bool = False
    restarts: bool = False
    retries: tuple[str, ...] = ()  # the statuses of sent rows that are to run again
    # The user's choice for the rows that another batch has sent.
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
    """Changes nothing, so that the user can be asked first."""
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
            key, fuzzy_key, _ = batch.identities[row]
            if similar := skipped.get(row):
                return Entry(0, number, key, fuzzy_key, SKIPPED, similar.sent_at, similar.sent_from)
            return Entry(0, number, key, fuzzy_key)

        new = [row for row in batch.rows if row not in now.kept]
        batch.entries = now.kept | dict(zip(new, ledger.add(map(new_entry, new)), strict=True))
        if not intent.resumes:
            ledger.remove_old_results(batch.command_key, batch.source)


def _plan(batch: Batch, intent: Intent) -> Plan:
    history, made = _History(batch), Plan(batch.ledger.revision)
    for row in batch.rows:
        entry = None if intent.restarts else history.entry_of(row)
        is_skipped = False
        if entry and entry.sent_at:
            if entry.batch in history.continued or entry.status in intent.retries:
                made.sent_by_this_batch.append(Sent(row, entry))
            else:
                made.sent_by_others.append(Sent(row, entry))
                entry = None if intent.sends_again else entry
        elif not intent.restarts and (similar := history.similar_sent_row(row)):
            made.sent_by_others.append(Sent(row, similar))
            entry, is_skipped = None, not intent.sends_again
        elif entry and not (intent.resumes and entry.batch in history.continued | history.of_this_file):
            entry = None  # a result that another batch read is not this batch's
        if entry:
            made.kept[row] = entry
        if not is_skipped and (not entry or entry.status in (PENDING, FAILED, *intent.retries)):
            made.to_run.append(row)
    kept = {entry.id for entry in made.kept.values()}
    made.forgotten = [entry for entry in history.own_entries if entry.id not in kept]
    return made


class _History:
    """What the ledger knows about this batch's rows."""

    def __init__(self, batch: Batch) -> None:
        ledger, self._identities = batch.ledger, batch.identities
        exact = ledger.find(batch.command_key, "key", (each.key for each in self._identities.values()))
        sent = {entry.key for entry in exact if entry.sent_at}
        unsent = (each for each in self._identities.values() if each.key not in sent)
        similar_entries = ledger.find(
            batch.command_key, "fuzzy_key", (one for each in unsent for one in each.fuzzy_keys)
        )
        earlier = {
            number: ledger.progress(number) for number in {entry.batch for entry in exact + similar_entries}
        }
        self.of_this_file = {number for number, each in earlier.items() if each.source == batch.source}
        running = set(filter(ledger.is_running, earlier))
        if running & self.of_this_file or (running and not batch.command.metadata.get("readOnly")):
            raise _in_progress()
        self.own_entries = [entry for entry in exact if entry.batch not in running]
        self._by_key = {each.key: each for each in sorted(self.own_entries, key=lambda e: e.sent_at or 0)}
        self._sent: dict[str, dict[int, Entry]] = {}  # by fuzzy_key and batch
        for entry in similar_entries:
            if entry.sent_at and entry.status in (DONE, UNCONFIRMED):
                self._sent.setdefault(entry.fuzzy_key, {})[entry.batch] = entry
        # Next month's sheet lacks some of last month's rows, or is another file.
        done = Counter(entry.batch for entry in self.own_entries if entry.status == DONE)
        self.continued = {
            number
            for number, each in earlier.items()
            if done[number] == each.done and (number in self.of_this_file or _has_just_stopped(each))
        }

    def entry_of(self, row: Row) -> Entry | None:
        return self._by_key.get(self._identities[row].key)

    def similar_sent_row(self, row: Row) -> Entry | None:
        """A sent row that looks like this one, unless both have always been in the same file."""
        own = self.entry_of(row)
        for fuzzy_key in self._identities[row].fuzzy_keys:
            for batch, similar in reversed(self._sent.get(fuzzy_key, {}).items()):
                if not own or own.batch != batch:
                    return similar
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
