"""`otto cmd`, for the lines that need click: help, completion and mistakes."""

from __future__ import annotations

from typing import Any

import click

from otto_dsl.cli import completers, fast_path
from otto_dsl.cli.group import click_option, given, with_options
from otto_dsl.cli.invocation import Invocation


@click.command()
@click_option(fast_path.ACTION, required=True, shell_complete=completers.actions)
@with_options(*fast_path.ACTION_OPTIONS[1:])
@click.pass_obj
def command(otto: Invocation, /, **options: Any) -> None:
    """Perform any action, by its name. `otto --ai-help` lists them.

    \b
      otto cmd --action primitive.tab.open --payload '{"url": "https://shop.example/"}'
      otto cmd --action primitive.dom.extract_text --tab-session ID
    """
    fast_path.act(otto, given(options))
