"""Runs what `otto learn` has written, on the second page and on further rows' own pages."""

from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from otto_dsl.actions.call import Call
from otto_dsl.authoring.codegen.tables import Row, Table
from otto_dsl.authoring.codegen.trial_run import run_to_list
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.model.program import Step, walk
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run
from otto_dsl.steps.targets import normalise

# Where each row's own page is opened, this many rows of each page of the list are tried.
DETAILS_TRIED = 3
_FIRST_PAGE_HINT = "To read this page alone, add --first-page."


class Checked(NamedTuple):
    rows: list[Row]  # of the first page
    later: list[Row]  # of the second


def check(call: Call, file: Path, text: str, table: Table) -> Checked:
    """Raises if the command does not work. What the site keeps otto from checking is a warning."""
    count, on_first_page, pages = len(table.rows), len(table.rows), [2]

    def read(run: Run, step: Step) -> list[Row]:
        nonlocal on_first_page
        options = copy(step.options)
        options["maxPages"] = pages[0]
        if any(walk(options["fields"])):
            on_first_page = min(count, DETAILS_TRIED)
            options["where"] = Template(f"${{{{ (index - 1) % {count} < {DETAILS_TRIED} }}}}")
            options["limit"] = 2 * DETAILS_TRIED
        start = run.browser.url()
        result = VERBS["extract"].run(run, replace(step, options=options))
        rows: list[Row] = result if isinstance(result, list) else [result]
        if "next" in options and pages[0] > 1 and len(rows) <= on_first_page and "where" not in step.options:
            _report_no_more(call, run, start, table)
        return rows

    try:
        rows = run_to_list(call, file, text, read)
    except CommandError as error:
        if error.code in ("cancelled", "learn_check_failed"):
            raise
        pages[0] = 1
        rows = run_to_list(call, file, text, read)
        call.caller.warn(f"otto could not check the second page. {error.message}")
    if rows is None:
        call.caller.warn(
            "otto checked the first page only, since going on sends a request that could be a write."
        )
    checked = Checked(table.rows, []) if rows is None else Checked(rows[:on_first_page], rows[on_first_page:])
    for name in table.fields if len(checked.later) > 2 else ():
        is_usual = all(row.get(name) is not None for row in checked.rows)
        if is_usual and all(row.get(name) is None for row in checked.later):
            message = f'otto found "{name}" in every row of this page, but in no row of the next.'
            raise CommandError("learn_check_failed", message, hint=_FIRST_PAGE_HINT)
    return checked


def _report_no_more(call: Call, run: Run, start: str, table: Table) -> None:
    browser = run.browser
    is_another_page = browser.url() != start and (browser.tab().status or 200) < 400
    if is_another_page and not browser.page().query(normalise(table.target), run.deadline):
        message = f"The next page, {browser.url()}, has no rows like those of this page."
        raise CommandError("learn_check_failed", message, hint=_FIRST_PAGE_HINT)
    call.caller.warn("otto could not check the second page: `next` brought no more rows.")
