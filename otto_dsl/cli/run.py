"""`otto run`, for the lines that need click: help, completion and mistakes."""

from __future__ import annotations

from typing import Any

import click

from otto_dsl.cli import running
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.suggestions import run_arguments


def make_command(description: str) -> click.Command:
    @click.command(help=description)
    @click.argument(
        "arguments", nargs=-1, metavar="SITE COMMAND [NAME=VALUE]...", shell_complete=run_arguments
    )
    @with_options(*running.OPTIONS)
    @click.pass_obj
    def command(otto: Invocation, /, arguments: tuple[str, ...], **options: Any) -> None:
        running.run(otto, arguments, given(options))

    return command


command = make_command(
    """Run a site's command, or a command file.

    Each NAME=VALUE is an input, read as its declared type. `otto commands show SITE COMMAND` lists them.

    \b
      otto run shop.example search query="red shoes" limit=20
      otto run shop.example search query=boots --out boots.xlsx
      otto run my-command.yaml
    """
)
