"""Spreadsheet: one run for each row, with its checks, preview, dry run, confirmation and resume."""

from dataclasses import replace
from functools import partial
from typing import Any

from nicegui import ui

from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.ledger import DONE, DRY_RUN, FAILED, PENDING, REFUSED, SKIPPED, UNCONFIRMED
from otto_dsl.batch.resume import Intent
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.runtime.writes.commits import commits
from otto_dsl.runtime.writes.pacer import pace_of_writes
from otto_dsl.ui.model import batches
from otto_dsl.ui.model.batches import BatchResult, Preview, Sheet
from otto_dsl.ui.model.jobs import Slot
from otto_dsl.ui.model.tables import Table
from otto_dsl.ui.model.workbench import OpenCommand
from otto_dsl.ui.widgets import layout, messages, tables, write_question
from otto_dsl.ui.widgets.basics import box, button, empty_state, field, link_button, select, text
from otto_dsl.ui.widgets.drop_zone import drop_zone
from otto_dsl.ui.widgets.failure import show_failure
from otto_dsl.ui.widgets.input_form import InputForm
from otto_dsl.ui.widgets.job_view import follow

MAX_NUMBERS_LISTED = 12
_ROWS_PREVIEWED = 5
_ENCODINGS = {
    "utf-8-sig": "UTF-8",
    "cp1252": "Excel's plain CSV (Western)",
    "utf-16": "Unicode Text (UTF-16)",
}
_DECIMALS = {"": "As the file shows", "point": "Point: 1.5", "comma": "Comma: 1,5"}
_ADVICE = {
    FAILED: "Each failed row has its error beside it. Resume runs those rows again.",
    REFUSED: "The site refused some rows. Correct them in your file, and drop it here again.",
    UNCONFIRMED: "Look at the site for each unconfirmed row. otto does not send it again unless you say so.",
}


def show(opened: OpenCommand) -> None:
    if opened.load().inputs:
        _BatchPage(opened)
        return
    advice = "Every row would do the same. In Edit, open a step and press “Ask for it at each run”."
    with empty_state("table_view", "This command has no inputs", advice):
        link_button("Edit the steps", layout.path_of(opened.site, opened.id, "edit"), icon="edit")


class _BatchPage:
    def __init__(self, opened: OpenCommand) -> None:
        self._opened, self._command = opened, opened.load()
        self._checking: Slot[Preview] = opened.slot("sheet")
        self._running: Slot[BatchResult] = opened.slot("batch")
        self._blank = Table(f"{opened.id}-inputs", [dict.fromkeys(self._command.inputs)])
        self._last_sheet: Sheet | None = None
        if not self._checking.job and opened.sheet_file:
            self._check(self._new_sheet())
        with box("stack").bind_visibility_from(self._running, "job", lambda job: job is None):
            follow(self._checking, self._show_preview, self._show_bad_file, self._show_drop_zone)
        follow(self._running, self._show_result, self._show_error)

    @property
    def _sheet(self) -> Sheet:
        preview = self._checking.value
        return preview.sheet if preview else self._last_sheet or self._new_sheet()

    def _new_sheet(self) -> Sheet:
        assert self._opened.sheet_file
        return Sheet(InputFile(self._opened.sheet_file), {}, Intent(resumes=commits(self._command)))

    def _check(self, sheet: Sheet) -> None:
        self._last_sheet = sheet
        self._running.clear()
        settings, command = self._opened.bench.settings, self._opened.load()
        self._checking.start(
            "Checking every row", lambda job: batches.preview(settings, command, sheet), can_cancel=False
        )

    def _take_file(self, name: str, content: bytes) -> None:
        if not (self._running.is_busy or self._checking.is_busy):
            self._opened.keep_sheet(name, content)
            self._check(self._new_sheet())

    def _forget_file(self) -> None:
        if not self._running.is_busy:
            self._opened.forget_sheet()
            self._running.clear()
            self._checking.clear()

    def _show_drop_zone(self) -> None:
        names = ", ".join(self._command.inputs)
        advice = f"otto runs the command once for each row. The first row names the columns: {names}."
        drop_zone("Drop an Excel or CSV file here", advice, limits.BATCH_FILE_BYTES, self._take_file)
        with box("row"):
            path = f"/table/{self._blank.id}/xlsx"
            link_button("Download an empty sheet to fill in", path, "quiet", "download").props["download"] = (
                ""
            )

    def _show_file(self, sheet: Sheet, *, is_open: bool) -> None:
        with box("card stack"):
            with box("row"):
                ui.icon("description", size="sm")
                text(sheet.file.path.name, "grow", "h2")
                button("Use another file", self._forget_file)
            with ui.expansion("How to read the file", value=is_open).classes("more"), box("stack"):
                self._show_options(sheet)

    def _show_options(self, sheet: Sheet) -> None:
        file = sheet.file
        with box("form"):
            name = field("Sheet of the workbook", file.sheet or "")
            encoding = select("Encoding of a CSV file", _ENCODINGS, file.encoding)
            decimal = select("Decimal mark", _DECIMALS, file.decimal or "")
        totals = ui.checkbox("Also run a row that looks like a total", value=file.allows_totals)
        text("The same value for every row, for an input that has no column", tag="h3")
        optional = [each | {"optional": True} for each in self._command.inputs.values()]
        for_all = InputForm(
            optional, {k: v for k, v in sheet.for_all.items() if k not in self._command.secret_inputs}
        )

        def check_again() -> None:
            options = (
                name.value or None,
                encoding.value,
                decimal.value or None,
                file.hidden_rows,
                bool(totals.value),
            )
            self._check(sheet._replace(file=InputFile(file.path, *options), for_all=for_all.values))

        with box("row"):
            button("Check again", check_again)

    def _show_bad_file(self, error: CommandError) -> None:
        messages.error(error)
        if self._opened.sheet_file:
            self._show_file(self._sheet, is_open=True)

    def _show_preview(self, preview: Preview) -> None:
        self._show_file(preview.sheet, is_open=False)
        if preview.unused_columns:
            messages.note(
                f"These columns are only copied to the results: {', '.join(preview.unused_columns)}."
            )
        self._ask_about_earlier_runs(preview)
        self._ask_about_hidden_rows(preview)
        count, writes = plural(len(preview.to_run), "row"), commits(preview.command)
        is_ready = not (preview.needs_choice_about_sent or preview.needs_choice_about_hidden)
        with box("row"):
            text(
                f"{len(preview.to_run):,} of {plural(len(preview.table.records), 'row')} will run",
                "grow",
                "h2",
            )
            if writes and preview.to_run:
                button("Dry run", lambda: self._start(preview, dry_run=True)).set_enabled(is_ready)
            label = f"Run {count}{'…' * writes}" if preview.to_run else "Show the results"
            button(label, lambda: self._start(preview), "primary", "play_arrow").set_enabled(is_ready)
        tables.grid(preview.table)

    def _ask_about_earlier_runs(self, preview: Preview) -> None:
        sheet, intent = preview.sheet, preview.sheet.intent

        def choose(**changes: Any) -> None:
            self._check(sheet._replace(intent=replace(intent, **changes)))

        def resume(is_chosen: bool) -> None:
            self._check(
                sheet._replace(intent=Intent(resumes=is_chosen, restarts=preview.has_sent and not is_chosen))
            )

        def retry(status: str, is_on: bool) -> None:
            choose(retries=tuple({*intent.retries, status} if is_on else set(intent.retries) - {status}))

        if preview.earlier:
            resumes = intent.resumes or (preview.has_sent and not intent.restarts)
            again = "Send every row again" if preview.has_sent else "Run every row again"
            with messages.note(f"These rows have run before: {batches.totals(preview.earlier)}."):
                options = {True: "Run only the rows that are left", False: again}
                ui.radio(options, value=resumes, on_change=lambda event: resume(event.value))
                for status in (each for each in (REFUSED, UNCONFIRMED) if resumes and preview.earlier[each]):
                    retrying = ui.checkbox(
                        f"Send the {status} rows again too", value=status in intent.retries
                    )
                    retrying.on_value_change(lambda event, status=status: retry(status, event.value))
        if preview.sent_by_others:
            with messages.note(
                f"Another batch has already sent {_listed(preview.sent_by_others)}.", "warning"
            ):
                ui.radio(
                    {False: "Leave them out", True: "Send them once more"},
                    value=None if preview.needs_choice_about_sent else intent.sends_again,
                    on_change=lambda event: choose(sends_again=event.value, skips_sent=not event.value),
                )

    def _ask_about_hidden_rows(self, preview: Preview) -> None:
        sheet = preview.sheet
        if preview.hidden or sheet.file.hidden_rows:
            with messages.note(
                f"The sheet hides or filters out {_listed(preview.hidden) or 'some rows'}.", "warning"
            ):
                ui.radio(
                    {"skip": "Leave them out", "include": "Run them too"},
                    value=sheet.file.hidden_rows,
                    on_change=lambda event: self._check(
                        sheet._replace(file=replace(sheet.file, hidden_rows=event.value))
                    ),
                )

    async def _start(self, preview: Preview, *, dry_run: bool = False) -> None:
        command, answer = self._opened.load(), write_question.DRY_RUN if dry_run else None
        writes = commits(command) or preview.has_sent or self._opened.writes_unannounced
        if writes and preview.to_run and not dry_run and not (answer := await _ask(preview)):
            return
        # Another tab may have run these rows while the question was open.
        if self._checking.value is not preview or self._running.job:
            return
        self._opened.prepare_site()
        dry_run, may_write = answer == write_question.DRY_RUN, answer == write_question.GO_AHEAD
        work = partial(batches.run, agreed=preview, command=command, dry_run=dry_run, may_write=may_write)
        self._running.start("Making a dry run of each row" if dry_run else "Running each row", work)

    def _back_to_rows(self, *, keeps_choices: bool = False) -> None:
        """A choice to send rows again holds for one run only."""
        sheet = self._sheet
        self._check(sheet if keeps_choices else sheet._replace(intent=Intent(resumes=True)))

    def _show_error(self, error: CommandError) -> None:
        with messages.error(error), box("row"):
            button("Back to the rows", self._back_to_rows)

    def _show_result(self, result: BatchResult) -> None:
        counts, stopped_by = result.counts, result.stopped_by
        is_complete = counts[DONE] + counts[SKIPPED] + counts[DRY_RUN] == counts.total()
        summary = f"{plural(counts.total(), 'row')}: {batches.totals(counts)}."
        with messages.note(summary, "good" if is_complete else "warning"):
            if result.is_dry_run:
                text("This was a dry run, so nothing was changed.")
            for status in (each for each in _ADVICE if counts[each] and not result.is_dry_run):
                text(_ADVICE[status])
            if stopped_by and stopped_by.code == "confirmation_required":
                self._opened.writes_unannounced = True
                text("otto stopped, because a row was about to change the site. Resume asks you first.")
            elif stopped_by:
                text(stopped_by.message)
        with box("row"):
            can_resume = not result.is_dry_run and (counts[PENDING] or counts[FAILED])
            back = partial(self._back_to_rows, keeps_choices=result.is_dry_run)
            button("Resume" if can_resume else "Back to the rows", back, "" if is_complete else "primary")
            button("Use another file", self._forget_file)
            box("grow")
            tables.downloads(result.table)
        tables.grid(result.table)
        needs_login = stopped_by and stopped_by.code in ("manual_login_required", "site_blocked")
        if error := stopped_by if needs_login else result.first_error:
            text("What stopped it" if needs_login else "The first row with an error", tag="h2")
            show_failure(self._opened, error)


async def _ask(preview: Preview) -> str | None:
    count, running = plural(len(preview.to_run), "row"), set(preview.to_run[:_ROWS_PREVIEWED])
    extent = [f"It will run for {count}, one at a time, {pace_of_writes(preview.command.site):g} s apart."]
    if preview.sheet.intent.restarts or preview.sheet.intent.sends_again or preview.sheet.intent.retries:
        extent.append("Rows that were sent before will be sent again.")
    if preview.same_inputs:
        extent.append(
            f"Some rows have the same inputs ({_listed(preview.same_inputs)}). Each of them is sent."
        )
    first = [
        {k: v for k, v in each.items() if k != "status"}
        for each in preview.table.records
        if each["row"] in running
    ]
    return await write_question.ask_before_write(preview.command, extent, first, f"Send {count}")


def _listed(numbers: list[int]) -> str:
    more = f" and {len(numbers) - MAX_NUMBERS_LISTED:,} more" if numbers[MAX_NUMBERS_LISTED:] else ""
    listed = ", ".join(map(str, numbers[:MAX_NUMBERS_LISTED]))
    return listed and f"row{'s' * (len(numbers) > 1)} {listed}{more}"
