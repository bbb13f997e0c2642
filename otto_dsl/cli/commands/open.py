"""`otto open`."""

from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation


@click.command()
@click.argument("url")
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, **fields: Any) -> None:
    """Open a page in the control tab, which reload, inspect, storage and eval then use.

    Needs `otto dev --allow-control`.
    """
    otto.finish(otto.ask("control.open", given(fields), starts=False))
