"""`otto run`, for the lines that need click: help, completion and mistakes."""

from __future__ import annotations

from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.completers import run_arguments
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation


def make_command(description: str) -> click.Command:
    @click.command(help=description)
    @click.argument(
        "arguments", nargs=-1, metavar="SITE COMMAND [NAME=VALUE]...", shell_complete=run_arguments
    )
    @with_options(*fast_path.OPTIONS)
    @click.pass_obj
    def command(otto: Invocation, /, arguments: tuple[str, ...], **options: Any) -> None:
        fast_path.run(otto, arguments, given(options))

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
