"""`otto watch`."""

from typing import Any

import click

from otto_dsl.cli import completers, fast_path
from otto_dsl.cli.group import click_option, given, with_options
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.payloads import read_payload, split_input
from otto_dsl.cli.ui import watch_text
from otto_dsl.core.errors import CommandError, plural
from otto_dsl.watch.schema import DEFAULT_KEEP_DAYS
from otto_dsl.watch.watches import Watches

DEFAULT_RUNS_SHOWN = 20
_name = click.argument("name", shell_complete=completers.watches)


@click.group()
def command() -> None:
    """Run a command on a schedule, keep its history, and say what changed."""


@command.command()
@click.argument("name")
@click.argument(
    "arguments", nargs=-1, metavar="SITE COMMAND [INPUT=VALUE]...", shell_complete=completers.run_arguments
)
@click.option("--every", metavar="INTERVAL", help="Run this often: 15m, 1h, 1d.")
@click.option("--at", metavar="TIMES", help='Run at these times: "08:00", "08:00,17:00 Mon-Fri".')
@click.option(
    "--key", metavar="FIELD", multiple=True, help="The field that identifies a row. May be repeated."
)
@click.option(
    "--ignore", metavar="FIELD", multiple=True, help="A field whose changes do not count. May be repeated."
)
@click.option("--when", metavar="EXPRESSION", help='Report only such changes: "new.price < old.price".')
@click.option("--out", metavar="FILE", type=click.Path(), help="Add new rows to this .csv, .xlsx or .ndjson.")
@click.option("--force", is_flag=True, help="Let --out add to a workbook that another program has saved.")
@click.option(
    "--notify",
    metavar="URL",
    multiple=True,
    help="Send changes to this Apprise address. May be repeated. Also ask, env=VARIABLE or file=PATH.",
)
@click.option("--send-test", is_flag=True, help="Send a test message first. If that fails, add nothing.")
@click.option("--allow-writes", is_flag=True, help="Allow a command that changes something on the site.")
@click.option(
    "--keep-days",
    type=click.IntRange(1),
    metavar="N",
    help=f"Days of history; {DEFAULT_KEEP_DAYS} by default.",
)
@click.option(
    "--replace", is_flag=True, help="Replace all the options of an existing watch. Keep its history."
)
@click_option(fast_path.PAYLOAD)
@click.pass_obj
def add(
    otto: Invocation,
    /,
    name: str,
    arguments: tuple[str, ...],
    payload: str | None,
    notify: tuple[str, ...],
    **options: Any,
) -> None:
    """Add a watch of a site's command, or of a command file. With no schedule, it runs only on request.

    \b
      otto watch add boots shop.example search query=boots --every 1h --out new.csv
      otto watch add prices stock.yaml --at "08:00 Mon-Fri" --when "new.price < old.price" --notify ask
    """
    if not arguments or name.lower().endswith((".yaml", ".yml")) or (len(arguments) == 1 and "." in name):
        raise usage_error(
            "A watch needs a name, and then a command.", "Write: otto watch add NAME SITE COMMAND"
        )
    which, pairs = fast_path.which_command(arguments)
    inputs = read_payload(payload, pairs) if payload else {}
    texts = fast_path.text_inputs(pairs, inputs)
    watches = Watches(otto.settings)
    summary = watches.add(
        name,
        which.get("file") or f"{which['site']}/{which['command']}",
        input=inputs,
        text_input=texts,
        # Those that were asked for, or read from a variable or a file.
        secret_inputs=[each for each in texts if not any(pair.startswith(f"{each}=") for pair in pairs)],
        notify=[each if "://" in each else _hidden_address(each) for each in notify],
        **options,
    )
    _warn_about_scheduler(otto, watches)
    otto.finish(summary, watch_text.added)


def _hidden_address(source: str) -> str:
    is_source = source == "ask" or source.startswith(("env=", "file="))
    return split_input(f"notify:{source}")[2] if is_source else source


@command.command("list")
@click.pass_obj
def list_watches(otto: Invocation) -> None:
    """List the watches, with their schedules and how each last ran."""
    watches = Watches(otto.settings)
    _warn_about_scheduler(otto, watches)
    otto.finish({"watches": watches.list()}, watch_text.listing)


@command.command()
@_name
@click.option("--all", "shows_all", is_flag=True, help="Show every run, also those with no changes.")
@click.option(
    "--out", metavar="FILE", type=click.Path(), help="Export the whole history, with a row for each change."
)
@with_options(fast_path.FORCE)
@click.pass_obj
def show(otto: Invocation, /, name: str, shows_all: bool, **options: object) -> None:
    """Show a watch, and its latest changes and failures.

    \b
      otto watch show prices
      otto watch show prices --out history.xlsx
    """
    watches, out = Watches(otto.settings), fast_path.destination(otto, given(options))
    if out or otto.output not in ("pretty", "json", "yaml"):
        otto.finish(watches.export(name), out=out)
        return
    runs = watches.history(name, None if shows_all else DEFAULT_RUNS_SHOWN, with_unchanged=shows_all)
    summary = watches.show(name)
    _warn_about_scheduler(otto, watches)
    otto.finish({**summary, "history": runs}, lambda _: watch_text.history(summary, runs))


@command.command()
@click.argument("name", required=False, shell_complete=completers.watches)
@click.option("--due", is_flag=True, help="Run only the watches that are due, as the scheduler does.")
@click.pass_obj
def run(otto: Invocation, name: str | None, due: bool) -> None:
    """Run a watch now, and say what changed. With no NAME, run every watch that is not paused."""
    watches = Watches(otto.settings)
    if name and due:
        raise usage_error("--due takes no name.", "Leave out one of them.")
    if name:
        try:
            result = watches.run(name, otto.show_progress)
        except CommandError as failure:
            otto.warnings += failure.details.pop("warnings", [])
            raise
        otto.warnings += result["warnings"]
        otto.finish(result, watch_text.result)
        return
    results = watches.run_due() if due else watches.run_all(otto.show_progress)
    otto.warnings += [f"{each['name']}: {warning}" for each in results for warning in each["warnings"]]
    failed = [each["name"] for each in results if each["error"]]
    error = CommandError("watches_failed", f"These watches failed: {', '.join(failed)}.") if failed else None
    text = "\n\n".join(map(watch_text.result, results)) or "No watch had to run."
    otto.finish({"watches": results}, lambda _: text, error=error)


@command.command()
@_name
@click.pass_obj
def pause(otto: Invocation, name: str) -> None:
    """Stop a watch's scheduled runs, until it is resumed."""
    otto.finish(Watches(otto.settings).pause(name), lambda _: f"Paused {name}.")


@command.command()
@_name
@click.pass_obj
def resume(otto: Invocation, name: str) -> None:
    """Start a watch's scheduled runs again."""
    watches = Watches(otto.settings)
    summary = watches.resume(name)
    _warn_about_scheduler(otto, watches)
    otto.finish(summary, lambda _: f"Resumed {name}. {watch_text.next_run(summary)}")


@command.command()
@_name
@click.pass_obj
def remove(otto: Invocation, name: str) -> None:
    """Delete a watch and its history. The file of --out stays."""
    summary = Watches(otto.settings).remove(name)
    for count, noun in (
        (summary["unsentMessages"], "unsent message"),
        (summary["unsavedRows"], "unsaved row"),
    ):
        if count:
            otto.warn(f"The watch still had {plural(count, noun)}.")
    otto.finish(summary, lambda _: f"Removed {name} and its history.")


def _warn_about_scheduler(otto: Invocation, watches: Watches) -> None:
    if problem := watches.scheduler_problem():
        otto.warn(problem)
