"""`otto batch`."""

import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import click

from otto_dsl.batch import ledger, old_journals, resume
from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.inputs.rows import Row, read_rows
from otto_dsl.batch.ledger import REFUSED, UNCONFIRMED
from otto_dsl.batch.resume import Intent
from otto_dsl.batch.running import DEFAULT_PARALLEL, DEFAULT_PAUSE_AFTER, Interface, run_schedule
from otto_dsl.batch.scheduler import Schedule
from otto_dsl.cli import catalogue, fast_path
from otto_dsl.cli.batch import questions
from otto_dsl.cli.batch.progress import watch
from otto_dsl.cli.batch.report import report
from otto_dsl.cli.completers import run_arguments
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.out_files import OutFile
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import Payload
from otto_dsl.core.run_options import RunOptions
from otto_dsl.runtime.request import AUTH_MODES
from otto_dsl.runtime.writes.commits import commits

MAX_PARALLEL = 64


@click.command()
@click.argument("arguments", nargs=-1, metavar="SITE COMMAND [NAME=VALUE]...", shell_complete=run_arguments)
@click.option(
    "--inputs", required=True, type=click.Path(), metavar="FILE", help="A CSV, xlsx or JSON Lines file."
)
@with_options(*fast_path.OUT_OPTIONS, fast_path.TIMEOUT)
@click.option(
    "--parallel",
    type=click.IntRange(1, MAX_PARALLEL),
    metavar="N",
    help=f"How many rows run at once: {DEFAULT_PARALLEL} where that is safe, or else 1. Always 1 for writes.",
)
@click.option("--resume", is_flag=True, help="Run only the rows that are pending or have failed.")
@click.option("--retry-unconfirmed", is_flag=True, help="Resume, and send the unconfirmed rows again too.")
@click.option("--retry-refused", is_flag=True, help="Resume, and send the refused rows again too.")
@click.option("--skip-sent", is_flag=True, help="Resume, and leave out rows that another batch has sent.")
@click.option("--send-again", is_flag=True, help="Send the rows that another batch has sent once more.")
@click.option(
    "--restart", is_flag=True, help="Forget the earlier results of this file's rows, and run them all."
)
@click.option(
    "--pause-after",
    type=click.IntRange(0),
    default=DEFAULT_PAUSE_AFTER,
    metavar="N",
    help="Pause after the same failure N times in a row: 5 by default, and never with 0.",
)
@click.option("--yes", is_flag=True, help="Do not ask before running a command that commits.")
@click.option("--dry-run", is_flag=True, help="Stop each row before the step that posts, sends or buys.")
@click.option(
    "--auth-mode", type=click.Choice(AUTH_MODES), help="What to do when signed out, as in `otto run`."
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, if several would fit.")
@click.option("--encoding", default="utf-8-sig", metavar="NAME", help="A text file's encoding, if not UTF-8.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The file's decimal mark, if unclear.")
@click.option(
    "--hidden-rows",
    type=click.Choice(["include", "skip"]),
    help="What to do with a workbook's hidden or filtered rows.",
)
@click.option("--allow-totals", is_flag=True, help="Run a row even if it adds up the others.")
@click.pass_obj
def command(otto: Invocation, /, arguments: tuple[str, ...], **values: object) -> None:
    """Run a command once for each row of a spreadsheet.

    Columns are matched to the command's inputs by name. Each NAME=VALUE is an input for every row.

    \b
      otto batch shop.example search --inputs words.xlsx --out found.xlsx
      otto batch shop.example search --inputs words.xlsx --out found.xlsx --resume
      otto batch my-command.yaml limit=5 --inputs words.csv
    """
    options = SimpleNamespace(**values)
    which, pairs = fast_path.which_command(arguments)
    path = Path(options.inputs).expanduser()
    file = InputFile(
        path, options.sheet, options.encoding, options.decimal, options.hidden_rows, options.allow_totals
    )
    intent, out = _intent(options), _destination(otto, given(values), path)
    to_run = catalogue.load(otto.settings, which)
    read = read_rows(file, to_run, fast_path.text_inputs(pairs))
    if read.unused_columns:
        otto.say(f"Not inputs, so only copied to the results: {', '.join(read.unused_columns)}")
    shared = RunOptions(timeout_ms=options.timeoutMs, auth_mode=options.auth_mode, dry_run=options.dry_run)
    request = {**shared.payload(), **which}
    with ExitStack() as cleanup:
        state = otto.settings.state_folder
        if options.dry_run:
            state = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        batch = Batch(cleanup.enter_context(ledger.opened(state)), to_run, read)
        old_journals.migrate(state, batch)
        plan = resume.plan(batch, intent)
        questions.check_sent_rows(otto, batch, plan, intent)
        if plan.to_run and commits(to_run) and not options.dry_run:
            _confirm(otto, batch, plan.to_run, options)
        resume.begin(batch, intent, plan)
        stopped_by = _run(otto, batch, plan.to_run, request, options) if plan.to_run else None
        report(otto, batch, out, stopped_by, options.dry_run)


def _destination(otto: Invocation, options: Payload, inputs: Path) -> OutFile | None:
    path = Path(str(options.get("out", ""))).expanduser()
    if path.is_file() and inputs.exists() and path.samefile(inputs):
        raise usage_error("--out names the file of inputs, which would be lost.", "Choose another name.")
    return fast_path.destination(otto, options)


def _intent(options: SimpleNamespace) -> Intent:
    retries = tuple(status for status in (UNCONFIRMED, REFUSED) if getattr(options, f"retry_{status}"))
    resumes = bool(options.resume or options.skip_sent or retries)
    if resumes and (options.restart or options.dry_run):
        raise usage_error("A batch cannot be resumed with --restart or --dry-run.", "Leave one of them out.")
    if options.skip_sent and options.send_again:
        raise usage_error("--skip-sent and --send-again contradict each other.", "Leave one of them out.")
    return Intent(resumes, options.restart, retries, options.skip_sent, options.send_again)


def _confirm(otto: Invocation, batch: Batch, rows: list[Row], options: SimpleNamespace) -> None:
    if not options.hidden_rows:
        questions.check_hidden_rows(rows)
    questions.confirm(otto, batch, rows, options.yes)


def _run(
    otto: Invocation, batch: Batch, rows: list[Row], request: Payload, options: SimpleNamespace
) -> CommandError | None:
    """Returns what stopped the batch, if anything did."""
    schedule = Schedule(batch, rows, request, options.pause_after)
    needs_choice = not options.hidden_rows and any(row.is_hidden for row in rows)
    # A command that is known to write has been confirmed by now.
    schedule.may_write = schedule.wants_to_write or (options.yes and not needs_choice)
    user = Interface(
        say=otto.say,
        warn=otto.warn,
        watch=lambda run, parallel: watch(otto, schedule, run, parallel, batch.command.site.name),
        confirm=lambda waiting: _confirm(otto, batch, waiting, options),
    )
    return run_schedule(otto.settings, batch, schedule, options.parallel, user)
