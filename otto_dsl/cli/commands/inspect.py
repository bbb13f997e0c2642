"""`otto inspect`."""

from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation


@click.command()
@click.option("--limit", type=click.IntRange(1), metavar="N", help="The most elements; 200 by default.")
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, **fields: Any) -> None:
    """List the page's buttons, links and fields, each with a target to paste into a step.

    Needs `otto dev --allow-control`.
    """
    otto.finish(otto.ask("control.inspect", given(fields), starts=False), _listing)


def _listing(page: dict[str, Any]) -> str:
    """Not a table, which would cut the targets short."""
    lines = [f"{element['role'] or element['tag']:10} {element['yaml']}" for element in page["elements"]]
    return "\n".join([f"{page['title']} ({page['url']})", *lines])
