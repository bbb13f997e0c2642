"""`otto storage get` and `otto storage set`."""

from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation


@click.group()
def command() -> None:
    """Read or write the local storage of the control tab's page. Needs `otto dev --allow-control`."""


@command.command("get")
@click.option("--key", required=True, metavar="K", help="The key to read.")
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def read(otto: Invocation, /, **fields: Any) -> None:
    """Give the text under a key, or null."""
    otto.finish(otto.ask("control.storage_get", given(fields), starts=False))


@command.command("set")
@click.option("--key", required=True, metavar="K", help="The key to write.")
@click.argument("text", required=False, metavar="[VALUE]")
@click.option("--value", metavar="TEXT", help="The text to store; the same as VALUE.")
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def write(otto: Invocation, /, text: str | None, **fields: Any) -> None:
    """Store text under a key."""
    otto.finish(otto.ask("control.storage_set", given({"value": text}) | given(fields), starts=False))
