"""`otto stop`."""

from __future__ import annotations

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.service.launcher import stop_service


@click.command()
@click.pass_obj
def command(otto: Invocation) -> None:
    """Stop the service and its browser. Running commands end and open tabs close; logins are kept."""
    stopped = stop_service(otto.settings)
    otto.finish({"stopped": stopped}, lambda _: "Stopped." if stopped else "The service was not running.")
