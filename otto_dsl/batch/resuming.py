"""Which journal is a batch's, and which of its rows may run."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from otto_dsl.batch import journal as journals
from otto_dsl.batch.files import InputFile
from otto_dsl.batch.journal import DONE, FAILED, PENDING, UNCONFIRMED, Journal
from otto_dsl.batch.rows import Row
from otto_dsl.errors import CommandError
from otto_dsl.language.program import Command


@dataclass(frozen=True)
class Intent:
    commits: bool
    resumes: bool
    retries_unconfirmed: bool
    restarts: bool
    is_dry_run: bool


@contextmanager
def journal_for(
    state: Path, command: Command, file: InputFile, rows: list[Row], intent: Intent
) -> Iterator[Journal]:
    about = {"command": f"{command.site.name}/{command.id}", "inputs": str(file.path.resolve())}
    with ExitStack() as ending:
        if intent.is_dry_run:
            state = Path(ending.enter_context(tempfile.TemporaryDirectory()))
        path = journals.journal_path(state, **about)
        if intent.resumes and not path.exists():
            path = journals.latest_with({row.key for row in rows}, path.parent) or path
        # What a command that commits has done is remembered until someone says to forget it.
        afresh = intent.restarts or not (intent.resumes or intent.commits)
        yield ending.enter_context(journals.opened(path, about, afresh))


def rows_to_run(rows: list[Row], journal: Journal, intent: Intent) -> list[Row]:
    sent = sum(journal.status(row.key) in (DONE, UNCONFIRMED) for row in rows)
    if sent and not intent.resumes:
        raise CommandError(
            "batch_already_run",
            f"Nothing was run: an earlier batch has already sent {sent:,} of these {len(rows):,} rows.",
            hint="Add --resume to run only the others, or --restart to send them all again.",
        )
    wanted = (PENDING, FAILED, UNCONFIRMED) if intent.retries_unconfirmed else (PENDING, FAILED)
    return [row for row in rows if journal.status(row.key) in wanted]
