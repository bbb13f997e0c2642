"""`otto mcp`."""

import click

from otto_dsl.cli import catalogue
from otto_dsl.cli.invocation import Invocation


@click.command()
@click.option("--allow-writes", is_flag=True, help="Let commands post, send and buy. Else they are dry runs.")
@click.pass_obj
def command(otto: Invocation, allow_writes: bool) -> None:
    """Serve each site command, and the tab and content actions, as MCP tools on stdin and stdout."""
    from otto_dsl.mcp.server import serve

    serve(otto.settings, lambda: catalogue.descriptors(otto.settings), allow_writes)
