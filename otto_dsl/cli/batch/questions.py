"""What the user decides before a batch sends anything."""

import time
from datetime import datetime

from otto_dsl.batch.batch import Batch, file_name
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.resume import Intent, Plan, Sent
from otto_dsl.cli.batch.progress import can_ask, read_answer
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import tables
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.runtime.writes.commits import commits
from otto_dsl.runtime.writes.pacer import pace_of_writes

_ROWS_PREVIEWED = 5
MAX_ROWS_LISTED = 20
_MAY_ONLY_READ = " If the command only reads, give it `readOnly: true`."


def check_sent_rows(otto: Invocation, batch: Batch, plan: Plan, intent: Intent) -> None:
    """A row that was sent before is neither sent again nor skipped, unless the user has chosen which."""
    own, others = plan.sent_by_this_batch, plan.sent_by_others
    if others and not (intent.skips_sent or intent.sends_again):
        hint = "Add --skip-sent to leave them out, or --send-again to send them once more."
        raise _already_sent(otto, batch, others, "another batch has already sent", hint)
    if own and not intent.resumes:
        hint = "Add --resume to run only the others, or --restart to send them all again."
        raise _already_sent(otto, batch, own, "an earlier run has already sent", hint)
    running = set(plan.to_run)
    if skipped := [each.entry for each in (*own, *others) if each.row not in running]:
        moments = [entry.sent_at or 0 for entry in skipped]
        days = dict.fromkeys(_local(moment, "%Y-%m-%d") for moment in (min(moments), max(moments)))
        is_from_elsewhere = any(entry.sent_from != file_name(batch.source) for entry in skipped)
        tell = otto.warn if is_from_elsewhere and not intent.skips_sent else otto.say
        tell(f"Not sent again: {plural(len(skipped), 'row')}, sent {' to '.join(days)}.")
    if intent.resumes:
        otto.say(f"Resuming: {plural(len(plan.to_run), 'row')} of {len(batch.rows):,} to run.")


def check_hidden_rows(rows: list[Row]) -> None:
    if hidden := [row.number for row in rows if row.is_hidden]:
        count = plural(len(hidden), "row")
        raise CommandError(
            "hidden_rows",
            f"Nothing was sent: the sheet hides or filters out {count} ({_listed(hidden)}).",
            details={"rows": hidden},
        )


def confirm(otto: Invocation, batch: Batch, rows: list[Row], agreed: bool) -> None:
    command = batch.command
    otto.say(f"{command.id} changes something on {command.site.name}: {command.metadata['description']}")
    pause = pace_of_writes(command.site)
    otto.say(f"It will run for {plural(len(rows), 'row')}, one at a time, {pause:g} s apart.\n")
    _show(otto, batch, rows, [{}] * _ROWS_PREVIEWED)
    if same := [row.number for row in batch.with_same_inputs(rows)]:
        otto.say(f"Some rows have the same inputs ({_listed(same)}). Each of them is sent.")
    if agreed:
        return
    if not can_ask():
        raise CommandError(
            "confirmation_required",
            f"Nothing was sent: {command.id} changes something on the site, and nobody confirmed it.",
            hint="Add --yes to go ahead, or --dry-run to try each row without its last step."
            + ("" if commits(command) else _MAY_ONLY_READ),
            details={"rows": len(rows)},
        )
    if read_answer("\nGo ahead? [y/N] ").strip().lower() not in ("y", "yes"):
        raise CommandError("cancelled", "Nothing was sent.", hint="Answer y to go ahead.")


def _already_sent(otto: Invocation, batch: Batch, sent: list[Sent], by: str, hint: str) -> CommandError:
    extra_columns = [
        {"sent": _local(entry.sent_at or 0, "%Y-%m-%d %H:%M"), "from": entry.sent_from, "as": entry.status}
        for _, entry in sent[:MAX_ROWS_LISTED]
    ]
    _show(otto, batch, [each.row for each in sent], extra_columns)
    rows = [
        {
            "row": row.number,
            "status": entry.status,
            "sentAt": datetime.fromtimestamp(entry.sent_at or 0).astimezone().isoformat(timespec="seconds"),
            "file": entry.sent_from,
        }
        for row, entry in sent
    ]
    return CommandError(
        "batch_already_run",
        f"Nothing was run: {by} {len(sent):,} of the file's {plural(len(batch.rows), 'row')}.",
        hint=hint + ("" if commits(batch.command) else _MAY_ONLY_READ),
        details={"rows": rows},
    )


def _show(
    otto: Invocation, batch: Batch, rows: list[Row], extra_columns: list[dict[str, str | None]]
) -> None:
    """The inputs of the first rows: one row for each item of `extra_columns`."""
    secret = batch.command.secret_inputs
    first = list(zip(rows, extra_columns, strict=False))
    names = list(dict.fromkeys(name for row, _ in first for name in row.inputs if name not in secret))
    lines = [[row.number, *map(row.inputs.get, names), *more.values()] for row, more in first]
    otto.say(tables.table(["row", *names, *extra_columns[0]], lines))
    if len(rows) > len(first):
        otto.say(f"and {len(rows) - len(first):,} more")


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - MAX_ROWS_LISTED:,} more" if len(numbers) > MAX_ROWS_LISTED else ""
    return f"row{'s' if numbers[1:] else ''} {', '.join(map(str, numbers[:MAX_ROWS_LISTED]))}{more}"


def _local(moment: float, format: str) -> str:
    return time.strftime(format, time.localtime(moment))
