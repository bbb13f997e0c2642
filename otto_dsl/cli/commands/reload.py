"""`otto reload`."""

from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation


@click.command()
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, **fields: Any) -> None:
    """Reload the control tab. Needs `otto dev --allow-control`."""
    otto.finish(otto.ask("control.reload", given(fields), starts=False))
