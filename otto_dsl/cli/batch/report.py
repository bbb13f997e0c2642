"""The end of a batch: its results, saved or printed, and its error if it has one."""

import sys
from collections import Counter
from pathlib import Path

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.ledger import DONE, DRY_RUN, FAILED, PENDING, REFUSED, SKIPPED, UNCONFIRMED
from otto_dsl.batch.results import Results
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.out_files import OutFile
from otto_dsl.cli.ui import messages
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.core.std_streams import is_console
from otto_dsl.formats import writers, written_files

_HOW_TO_RESUME = "To continue, run the same command with --resume, and without --restart or --send-again."
_ADVICE = {
    FAILED: "Each row's error is next to it. --resume runs the failed rows again.",
    REFUSED: "Correct each refused row and add --resume, or send it unchanged with --retry-refused.",
    UNCONFIRMED: "Look at the site for each unconfirmed row; only --retry-unconfirmed runs those again.",
}


def report(
    otto: Invocation, batch: Batch, out: OutFile | None, stopped_by: CommandError | None, is_dry_run: bool
) -> None:
    counts = Counter(map(batch.status, batch.rows))
    totals = ", ".join(f"{number:,} {status.replace('_', ' ')}" for status, number in counts.most_common())
    summary: dict[str, object] = {"total": len(batch.rows)}
    summary |= {status: counts[status] for status in (DONE, FAILED, REFUSED, UNCONFIRMED, PENDING, SKIPPED)}
    error, saved_in = _error(counts, totals, stopped_by), None
    if counts[DRY_RUN]:
        otto.status = "dry_run"
    try:
        saved_in = out and _save(otto, batch, out, counts, is_dry_run)
    except CommandError as unsaved:
        unsaved.message += " The results are not lost: run the same command with --resume to save them."
        unsaved.committed = any(entry.sent_at for entry in batch.entries.values())
        error = unsaved
    if saved_in:
        summary["out"] = str(saved_in.absolute())
    elif otto.prints_envelopes:
        summary["rows"] = list(Results(batch, batch.rows, "json"))
    elif otto.output == "pretty" or (otto.output == "xlsx" and is_console(sys.stdout)):
        messages.show_value(list(Results(batch, batch.rows, "pretty")), "pretty", None)
    else:
        writers.write_records(Results(batch, batch.rows, otto.output), otto.output, sys.stdout)
    if otto.prints_envelopes:
        otto.finish(summary, error=error)
    elif error:
        otto.finish(None, error=error)
    else:
        messages.show_warnings_and_error(otto.warnings, None)
        otto.say(f"{plural(len(batch.rows), 'row')}: {totals}.")


def _save(
    otto: Invocation, batch: Batch, out: OutFile, counts: Counter[str], is_dry_run: bool
) -> Path | None:
    """Returns the file that it wrote. A dry run, or a batch with no result, keeps earlier results."""
    rows, format = batch.rows, out.format
    holds_results = out.has_content and not out.force and out.kind != written_files.DRY_RUN
    if is_dry_run and (holds_results or out.append):
        otto.warn(f"A dry run does not change real results, so {out.path} was left as it is.")
        return None
    if out.append:
        # An earlier part of the batch has added its own rows, unless it was killed first.
        rows = [row for row in rows if batch.status(row) != PENDING and not batch.entries[row].is_appended]
    elif holds_results and not counts[DONE]:
        otto.warn(f"No row was done, so {out.path} was left as it is.")
        if counts[PENDING] + counts[SKIPPED] == len(rows):
            return None
        out = out.partial
    kind = written_files.DRY_RUN if is_dry_run else written_files.RESULTS
    out.write_records(Results(batch, rows, format), kind)
    if out.append:
        batch.mark_appended(rows)
    if counts[DONE] and not is_dry_run:
        out.remove_partial()
    out.say_saved()
    return out.path


def _error(counts: Counter[str], totals: str, stopped_by: CommandError | None) -> CommandError | None:
    advice = {status: text for status, text in _ADVICE.items() if counts[status]}
    if stopped_by and counts[DONE] + counts[SKIPPED] < counts.total():
        advice.pop(FAILED, None)
        hint = "" if stopped_by.code == "cancelled" else stopped_by.hint or ""
        stopped_by.committed |= bool(counts[UNCONFIRMED])
        stopped_by.message += f" Rows so far: {totals}."
        stopped_by.hint = " ".join([hint, _HOW_TO_RESUME, *advice.values()]).strip()
        return stopped_by
    if not advice:
        return None
    return CommandError(
        "batch_incomplete",
        f"Not every row was done: {totals}.",
        hint=" ".join(advice.values()),
        committed=bool(counts[UNCONFIRMED]),
    )
