"""`otto logs`."""

from __future__ import annotations

import time
from contextlib import suppress

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.service.logs import CONTEXTS, Line, LogReader

_POLL_SECONDS = 0.1


@click.command()
@click.option("--follow", "-f", is_flag=True, help="Go on printing new lines until Ctrl-C.")
@click.option("--context", type=click.Choice(CONTEXTS), help="Only otto's lines, or only pages'.")
@click.option("--lines", type=click.IntRange(0), default=200, metavar="N", help="The last N; 200 by default.")
@click.pass_obj
def command(otto: Invocation, follow: bool, context: str | None, lines: int) -> None:
    """Show the service's log. What pages write to their consoles is logged only under `otto dev`."""
    reader = LogReader(otto.settings.state_folder)

    def new_lines() -> list[Line]:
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


def _readable(line: Line) -> str:
    return "{ts} {level:5} {context:7} {message}".format_map(line)
