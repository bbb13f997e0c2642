"""`otto batch`."""

from __future__ import annotations

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from otto_dsl.batch.browsers import browsers_for
from otto_dsl.batch.files import InputFile
from otto_dsl.batch.journal import DONE, DRY_RUN, FAILED, PENDING, UNCONFIRMED, Journal
from otto_dsl.batch.pace import HUMAN_SECONDS, Pace
from otto_dsl.batch.resuming import Intent, journal_for, rows_to_run
from otto_dsl.batch.rows import Row, read_rows
from otto_dsl.batch.schedule import Schedule
from otto_dsl.cli import catalogue, formats, out_files, rendering, running
from otto_dsl.cli.batch_results import Results
from otto_dsl.cli.batch_watching import confirm, count, watch
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.suggestions import run_arguments
from otto_dsl.errors import CommandError
from otto_dsl.language.program import Command
from otto_dsl.runtime.commits import commits
from otto_dsl.runtime.request import AUTH_MODES

_PARALLEL, _MOST_PARALLEL = 4, 64
_NESTED_FORMATS = ("json", "ndjson", "yaml")


@click.command()
@click.argument("arguments", nargs=-1, metavar="SITE COMMAND [NAME=VALUE]...", shell_complete=run_arguments)
@click.option(
    "--inputs", required=True, type=click.Path(), metavar="FILE", help="A CSV, xlsx or JSON Lines file."
)
@with_options(running.OUT, running.TIMEOUT)
@click.option(
    "--parallel",
    type=click.IntRange(1, _MOST_PARALLEL),
    metavar="N",
    help=f"How many rows run at once: {_PARALLEL}, but always 1 for a command that commits.",
)
@click.option("--resume", is_flag=True, help="Run only the rows that are pending or have failed.")
@click.option("--retry-unconfirmed", is_flag=True, help="Resume, and run the unconfirmed rows again too.")
@click.option("--restart", is_flag=True, help="Forget earlier runs of this batch, and run every row.")
@click.option("--yes", is_flag=True, help="Do not ask before running a command that commits.")
@click.option("--dry-run", is_flag=True, help="Stop each row before the step that posts, sends or buys.")
@click.option(
    "--auth-mode", type=click.Choice(AUTH_MODES), help="What to do when signed out, as in `otto run`."
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, if several would fit.")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="A text file's encoding, if not UTF-8.")
@click.option(
    "--decimal", type=click.Choice(["point", "comma"]), help="The file's decimal mark, if in doubt."
)
@click.pass_obj
def command(otto: Invocation, /, arguments: tuple[str, ...], **options: Any) -> None:
    """Run a command once for each row of a spreadsheet.

    Columns are matched to the command's inputs by name. Each NAME=VALUE is an input for every row.

    \b
      otto batch shop.example search --inputs words.xlsx --out found.xlsx
      otto batch shop.example search --inputs words.xlsx --out found.xlsx --resume
      otto batch my-command.yaml limit=5 --inputs words.csv
    """
    which, pairs = running.which_command(arguments)
    file = InputFile(
        Path(options["inputs"]).expanduser(), options["sheet"], options["encoding"], options["decimal"]
    )
    out = _destination(otto, options["out"], file)
    to_run = catalogue.load(otto.settings, which)
    read = read_rows(file, to_run, running.text_inputs(pairs, {}))
    if read.unused_columns:
        otto.say(f"Not inputs, so only copied to the results: {', '.join(read.unused_columns)}")
    intent = _intent(to_run, options)
    with journal_for(otto.settings.state_folder, to_run, file, read.rows, intent) as journal:
        rows = rows_to_run(read.rows, journal, intent)
        if intent.resumes:
            otto.say(f"Resuming: {count(len(rows))} of {len(read.rows):,} to run.")
        request = which | given(
            {"timeoutMs": options["timeoutMs"], "authMode": options["auth_mode"], "dryRun": intent.is_dry_run}
        )
        stopped_by = _run(otto, to_run, rows, request, journal, intent, options) if rows else None
        _report(otto, read.rows, journal, out, stopped_by)


def _destination(otto: Invocation, out: str | None, file: InputFile) -> Path | None:
    running.check_destination(otto, out)
    path = None if out is None else Path(out).expanduser()
    if path and path.exists() and file.path.exists() and path.samefile(file.path):
        raise usage_error("--out names the file of inputs, which would be lost.", "Choose another name.")
    return path


def _intent(to_run: Command, options: dict[str, Any]) -> Intent:
    resumes = options["resume"] or options["retry_unconfirmed"]
    if resumes and (options["restart"] or options["dry_run"]):
        raise usage_error("A batch cannot be resumed with --restart or --dry-run.", "Leave one of them out.")
    return Intent(
        commits=commits(to_run) and not options["dry_run"],
        resumes=resumes,
        retries_unconfirmed=options["retry_unconfirmed"],
        restarts=options["restart"],
        is_dry_run=options["dry_run"],
    )


def _run(
    otto: Invocation,
    to_run: Command,
    rows: list[Row],
    request: dict[str, Any],
    journal: Journal,
    intent: Intent,
    options: dict[str, Any],
) -> CommandError | None:
    """Gives what stopped the batch, if anything did."""
    pace = to_run.site.pace
    if pace is None:
        pace = HUMAN_SECONDS if intent.commits else 0
    parallel = 1 if intent.commits else min(options["parallel"] or _PARALLEL, len(rows))
    if intent.commits:
        confirm(otto, to_run, rows, pace, options["yes"])
    schedule = Schedule(rows, request, journal, Pace(pace))
    with browsers_for(otto.settings, parallel) as run:
        watch(otto, schedule, run, parallel, to_run.site.name)
    for warning, numbers in list(schedule.warnings.items())[:20]:
        others = f" and {len(numbers) - 1:,} more" if numbers[1:] else ""
        otto.warn(f"Row {min(numbers)}{others}: {warning}")
    return schedule.stopped_by


def _report(
    otto: Invocation, rows: list[Row], journal: Journal, out: Path | None, stopped_by: CommandError | None
) -> None:
    counts = Counter(journal.status(row.key) for row in rows)
    tally = ", ".join(f"{number:,} {status.replace('_', ' ')}" for status, number in counts.most_common())
    summary: dict[str, Any] = {"total": len(rows), "journal": str(journal.path)}
    summary |= {status: counts[status] for status in (DONE, FAILED, UNCONFIRMED, PENDING)}
    error = _error(counts, tally, stopped_by)
    if counts[DRY_RUN]:
        otto.status = "dry_run"
        del summary["journal"]
    if out:
        summary["out"] = str(out.absolute())
        error = _save(otto, rows, journal, out) or error
    elif otto.prints_envelopes:
        summary["rows"] = list(Results(rows, journal, flat=False))
    elif otto.output == "pretty":
        rendering.show_value(list(Results(rows, journal, flat=True)), "pretty", None)
    else:
        formats.write_records(
            Results(rows, journal, otto.output not in _NESTED_FORMATS), otto.output, sys.stdout
        )
    if otto.prints_envelopes:
        otto.finish(summary, error=error)
    elif error:
        otto.finish(None, error=error)
    else:
        rendering.show_remarks(otto.warnings, None)
        otto.say(f"{count(len(rows))}: {tally}.")


def _save(otto: Invocation, rows: list[Row], journal: Journal, out: Path) -> CommandError | None:
    format = out_files.format_for(otto, out)
    if out.exists() and all(journal.status(row.key) == PENDING for row in rows):
        return None  # an earlier batch's results are worth more than none
    try:
        formats.write_records(Results(rows, journal, format not in _NESTED_FORMATS), format, out)
    except CommandError as error:
        error.message += " The results are not lost: run the same line with --resume to save them."
        return error
    if not otto.prints_envelopes:
        otto.say(f"Saved to {out}")
    return None


def _error(counts: Counter[str], tally: str, stopped_by: CommandError | None) -> CommandError | None:
    doubt = "Look at the site for each unconfirmed row; only --retry-unconfirmed runs those again."
    hints = [doubt] if counts[UNCONFIRMED] else []
    if stopped_by and counts[DONE] < counts.total():
        cure = "" if stopped_by.code == "cancelled" else stopped_by.hint or ""
        stopped_by.message += f" Rows so far: {tally}."
        stopped_by.hint = " ".join([cure, "To go on, run the same line with --resume.", *hints]).strip()
        return stopped_by
    if counts[FAILED]:
        hints.insert(0, "Each row's error is beside it. --resume runs the failed rows again.")
    if not hints:
        return None
    return CommandError(
        "batch_incomplete",
        f"Not every row was done: {tally}.",
        hint=" ".join(hints),
        committed=bool(counts[UNCONFIRMED]),
    )
