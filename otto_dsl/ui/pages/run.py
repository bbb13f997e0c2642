"""Run: a command's form, its progress, and its result."""

from functools import partial
from pathlib import Path

from otto_dsl.core.errors import CommandError, plural
from otto_dsl.core.url_passwords import REDACTED
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.runtime.writes.commits import commits, saves_files
from otto_dsl.ui.model import runs
from otto_dsl.ui.model.jobs import Slot
from otto_dsl.ui.model.runs import RunResult
from otto_dsl.ui.model.workbench import OpenCommand
from otto_dsl.ui.widgets import messages, tables
from otto_dsl.ui.widgets.basics import box, button, empty_state, text
from otto_dsl.ui.widgets.failure import show_failure
from otto_dsl.ui.widgets.input_form import InputForm
from otto_dsl.ui.widgets.job_view import follow, while_idle
from otto_dsl.ui.widgets.write_question import DRY_RUN, GO_AHEAD, ask_before_write


def show(opened: OpenCommand) -> None:
    try:
        shown = opened.load()
    except CommandError as error:
        return show_failure(opened, error)
    slot: Slot[RunResult] = opened.slot("run")

    async def start(*, dry_run: bool = False, writes: bool = False) -> None:
        command, inputs, answer = opened.load(), form.values, DRY_RUN if dry_run else None
        problem.clear()
        try:
            checked = check_inputs(command, {}, inputs)
        except CommandError as error:
            with problem:
                messages.note(error.message, "bad")
            return
        if slot.is_busy:
            return
        earlier = slot.job
        if not dry_run and (writes or commits(command)):
            row = {
                name: REDACTED if name in command.secret_inputs else each for name, each in checked.items()
            }
            if not (answer := await ask_before_write(command, [], [row], "Go ahead")):
                return
        # A double click asks twice, and must not send twice.
        if slot.job is not earlier:
            return
        opened.prepare_site()
        work = partial(
            runs.run, command=command, inputs=inputs, dry_run=answer == DRY_RUN, may_write=answer == GO_AHEAD
        )
        slot.start("Making a dry run" if answer == DRY_RUN else "Running", work)

    def show_error(error: CommandError) -> None:
        if error.code != "confirmation_required":
            return show_failure(opened, error)
        with (
            messages.note(
                "otto stopped, because the page was about to change something. Nothing was sent.", "warning"
            ),
            box("row"),
        ):
            button("Run and allow the change…", lambda: start(writes=True))
        return None

    with box("card stack"):
        form = InputForm(shown.inputs.values(), opened.inputs, start)
        problem = box("job")
        with box("row"):
            while_idle(button("Run…" if commits(shown) else "Run", start, "primary", "play_arrow"), slot)
            if commits(shown):
                while_idle(button("Dry run", lambda: start(dry_run=True)), slot)
                text("A dry run stops before the step that changes the site.", "muted")
            if saves_files(shown):
                text(f"Files are saved in {Path.cwd()}", "muted")
    follow(
        slot,
        _show_result,
        show_error,
        lambda: empty_state("table_view", "No result yet", "Press Run, and it appears here."),
    )
    return None


def _show_result(result: RunResult) -> None:
    table = result.table
    if result.stopped_before:
        with messages.note("The dry run worked, and nothing was changed.", "good"):
            text(f"It stopped before this step: {result.stopped_before}")
    elif not table.columns.names:
        messages.note("The command finished, and gave no rows.", "good")
    else:
        with box("row"):
            text(f"{plural(len(table.records), 'row')} in {result.seconds:.1f} s", "grow", "h2").props(
                "aria-live=polite"
            )
            tables.downloads(table)
        tables.grid(table)
