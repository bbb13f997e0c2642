"""`otto cmd`."""

from __future__ import annotations

from typing import Any

import click

from otto_dsl.cli import running, suggestions
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.payloads import read_payload


@click.command()
@click.option(
    "--action", required=True, metavar="NAME", help="The action.", shell_complete=suggestions.actions
)
@click.option("--payload", metavar="JSON", help="Its fields as a JSON object, @FILE, or - for stdin.")
@with_options(running.TAB_SESSION, running.TIMEOUT, running.OUT)
@click.pass_obj
def command(otto: Invocation, /, action: str, payload: str | None, out: str | None, **options: Any) -> None:
    """Perform any action, by its name. `otto --ai-help` lists them.

    \b
      otto cmd --action primitive.tab.open --payload '{"url": "https://shop.example/"}'
      otto cmd --action primitive.dom.extract_text --tab-session ID
    """
    fields = ({} if payload is None else read_payload(payload)) | given(options)
    running.perform(otto, action, fields, out)
