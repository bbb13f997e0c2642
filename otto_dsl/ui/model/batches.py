"""A spreadsheet that was dropped on the page: its checks, its plan and its run."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from otto_dsl.batch import ledger, old_journals, resume
from otto_dsl.batch.batch import Batch
from otto_dsl.batch.browsers import RunRow
from otto_dsl.batch.identity import content_of
from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.inputs.rows import Row, read_rows
from otto_dsl.batch.ledger import PENDING
from otto_dsl.batch.results import Results
from otto_dsl.batch.resume import Intent
from otto_dsl.batch.running import DEFAULT_PAUSE_AFTER, Interface, run_schedule
from otto_dsl.batch.scheduler import Schedule
from otto_dsl.core.errors import CommandError
from otto_dsl.core.run_options import RunOptions
from otto_dsl.core.settings import Settings
from otto_dsl.formats.flatten import Record
from otto_dsl.language.model.program import Command
from otto_dsl.ui.model.jobs import Job
from otto_dsl.ui.model.tables import Table

_REFRESH_SECONDS = 0.2
_ROWS_SHOWN = 8


class Sheet(NamedTuple):
    """The file, and what the person has chosen about it."""

    file: InputFile
    for_all: dict[str, str]
    intent: Intent


@dataclass
class Preview:
    command: Command
    sheet: Sheet
    table: Table  # every row, and whether it will run
    to_run: list[int]
    has_sent: bool  # whether an earlier run has sent any of the rows
    earlier: Counter[str]  # the statuses that rows have from earlier runs
    sent_by_others: list[int]
    hidden: list[int]
    same_inputs: list[int]
    unused_columns: list[str]

    @property
    def needs_choice_about_sent(self) -> bool:
        return bool(self.sent_by_others) and not (
            self.sheet.intent.skips_sent or self.sheet.intent.sends_again
        )

    @property
    def needs_choice_about_hidden(self) -> bool:
        return bool(self.hidden) and not self.sheet.file.hidden_rows


class BatchResult(NamedTuple):
    table: Table
    counts: Counter[str]
    stopped_by: CommandError | None
    first_error: CommandError | None
    is_dry_run: bool


def preview(settings: Settings, command: Command, sheet: Sheet) -> Preview:
    """Checks every row, and changes nothing."""
    read = read_rows(sheet.file, command, sheet.for_all)
    with ledger.opened(settings.state_folder) as opened:
        batch = Batch(opened, command, read)
        old_journals.migrate(settings.state_folder, batch)
        plan = resume.plan(batch, sheet.intent)
        known = resume.plan(batch, Intent(resumes=True))
    running, others = set(plan.to_run), {each.row for each in known.sent_by_others}
    earlier = {row: each.status for row, each in known.kept.items() if row not in others}

    def record(row: Row) -> Record:
        before = "sent by another batch" if row in others else earlier.get(row)
        return _record(batch, row, "will run" if row in running else f"left out: {before}")

    return Preview(
        command,
        sheet,
        Table(command.id, list(map(record, batch.rows))),
        _numbers(plan.to_run),
        bool(known.sent_by_this_batch or others),
        Counter(status for status in earlier.values() if status != PENDING),
        _numbers([each.row for each in plan.sent_by_others]),
        _numbers([row for row in plan.to_run if row.is_hidden]),
        _numbers(batch.with_same_inputs(plan.to_run)),
        read.unused_columns,
    )


def run(
    job: Job[BatchResult], agreed: Preview, command: Command, *, dry_run: bool, may_write: bool
) -> BatchResult:
    """Runs what the preview showed. If anything has changed since then, nothing runs."""
    sheet = agreed.sheet
    intent = Intent() if dry_run else sheet.intent
    read = read_rows(sheet.file, command, sheet.for_all)
    with _state(job.settings, dry_run) as state, ledger.opened(state) as opened:
        batch = Batch(opened, command, read)
        if dry_run:
            wanted = set(agreed.to_run)
            batch.rows = [row for row in batch.rows if row.number in wanted]
        plan = resume.plan(batch, intent)
        if _numbers(plan.to_run) != agreed.to_run or content_of(command) != content_of(agreed.command):
            message = "Nothing was run, because the rows or the command have changed since they were checked."
            raise CommandError("file_changed", message, hint="Look at the rows again.")
        resume.begin(batch, intent, plan)
        stopped_by = _run_rows(job, batch, plan.to_run, dry_run, may_write) if plan.to_run else None
        errors = (batch.outcome(row).error for row in batch.rows)
        first_error = next((CommandError.from_json(each) for each in errors if each), None)
        table = Table(f"{command.id}-results", list(Results(batch, batch.rows, "xlsx")))
        return BatchResult(table, Counter(map(batch.status, batch.rows)), stopped_by, first_error, dry_run)


@contextmanager
def _state(settings: Settings, dry_run: bool) -> Iterator[Path]:
    """A dry run leaves nothing in the real ledger."""
    with ExitStack() as cleanup:
        yield Path(cleanup.enter_context(tempfile.TemporaryDirectory())) if dry_run else settings.state_folder


def _run_rows(
    job: Job[BatchResult], batch: Batch, rows: list[Row], dry_run: bool, may_write: bool
) -> CommandError | None:
    request = RunOptions(site=batch.command.site.name, command=batch.command.id, dry_run=dry_run).payload()
    schedule = Schedule(batch, rows, request, DEFAULT_PAUSE_AFTER)
    schedule.may_write = may_write

    def watch(run_row: RunRow, parallel: int) -> None:
        schedule.start(run_row, parallel)
        # A row that is being sent may finish, so that its status is known.
        with job.deadline.on_cancel(lambda: schedule.interrupt(even_commits=False)):
            while not schedule.ends_within(_REFRESH_SECONDS):
                _show_progress(job, batch, rows, schedule)

    def refuse(waiting: list[Row]) -> None:
        raise CommandError("confirmation_required", "A row was about to change the site.")

    return run_schedule(
        job.settings, batch, schedule, None, Interface(str, job.warnings.append, watch, refuse)
    )


def _show_progress(job: Job[BatchResult], batch: Batch, rows: list[Row], schedule: Schedule) -> None:
    ended = schedule.ended.copy()
    job.fraction = ended.total() / schedule.total
    job.progress = f"{ended.total():,} of {schedule.total:,} rows" + (f": {totals(ended)}" if ended else "")
    if schedule.pace.is_slowed:
        job.progress += ". The site has asked otto to slow down."
    first = max(0, min(ended.total() - _ROWS_SHOWN // 2, len(rows) - _ROWS_SHOWN))
    shown = rows[first : first + _ROWS_SHOWN]
    # The ledger has a row as unconfirmed from the moment at which it leaves.
    sending = rows[ended.total() : ended.total() + 1] if schedule.wants_to_write else []
    job.latest = [_record(batch, row, "running" if row in sending else batch.status(row)) for row in shown]


def totals(counts: Counter[str]) -> str:
    return ", ".join(f"{number:,} {status.replace('_', ' ')}" for status, number in counts.most_common())


def _record(batch: Batch, row: Row, status: str) -> Record:
    cells = batch.secrets.hide(row, row.shown)
    own = {"row": row.number, "status": status.replace("_", " ")}
    return own | {f"input.{name}" if name in own else name: cell for name, cell in cells.items()}


def _numbers(rows: list[Row]) -> list[int]:
    return [row.number for row in rows]
