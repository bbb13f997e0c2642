"""The commands that look at the service or stop it: logs, status and stop."""

import time
from contextlib import suppress

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import tables
from otto_dsl.service import practice_site, ready
from otto_dsl.service.launcher import stop_service
from otto_dsl.service.logs import CONTEXTS, LogLine, LogReader

_POLL_SECONDS = 0.1


@click.command()
@click.option("--follow", "-f", is_flag=True, help="Keep printing new lines until Ctrl-C.")
@click.option("--context", type=click.Choice(CONTEXTS), help="Only the lines of the service, or of pages.")
@click.option("--lines", type=click.IntRange(0), default=200, metavar="N", help="The last N; 200 by default.")
@click.pass_obj
def logs_command(otto: Invocation, follow: bool, context: str | None, lines: int) -> None:
    """Show the service's log. What pages write to their consoles is logged only under `otto dev`."""
    reader = LogReader(otto.settings.state_folder)

    def new_lines() -> list[LogLine]:
        return [line for line in reader.new_lines() if context in (None, line["context"])]

    # Read even for --lines 0, so that following starts from the end.
    so_far = new_lines()
    latest = so_far[-lines:] if lines else []
    if not follow:
        otto.finish({"logs": latest}, lambda _: "\n".join(map(_readable, latest)) or "The log is empty.")
        return
    with suppress(KeyboardInterrupt):
        while True:
            for line in latest:
                otto.stream(line, pretty=_readable)
            time.sleep(_POLL_SECONDS)
            latest = new_lines()


def _readable(line: LogLine) -> str:
    return "{ts} {level:5} {context:7} {message}".format_map(line)


@click.command()
@click.pass_obj
def status_command(otto: Invocation) -> None:
    """Say whether the service and its browser are running: the contents of ready.json, and its path."""
    otto.finish(ready.read(otto.settings), describe_status)


def describe_status(state: ready.ReadyState) -> str:
    if state["status"] == "stopped":
        return "The service is not running. The next command starts it."
    shown = {
        "service": f"{state['status']} (process {state['pid']}, since {state['startedAt']})",
        "browser": "running" if state["runtime"] == "attached" else "not started yet",
        "file": state["path"],
    }
    return tables.pairs(shown | ({"error": state["error"]["message"]} if state["error"] else {}))


@click.command()
@click.pass_obj
def stop_command(otto: Invocation) -> None:
    """Stop the service, its browser and the practice site. Running commands end; logins are kept."""
    stopped = stop_service(otto.settings) | practice_site.stop(otto.settings.home)
    otto.finish({"stopped": stopped}, lambda _: "Stopped." if stopped else "The service was not running.")
