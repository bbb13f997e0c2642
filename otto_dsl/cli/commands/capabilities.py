"""`otto capabilities`."""

import click

from otto_dsl import __version__
from otto_dsl.cli.command_table import SUMMARIES, WITHOUT_ENVELOPE
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core import envelope


@click.command()
@click.pass_obj
def command(otto: Invocation) -> None:
    """Say what this otto supports. It is the only command that prints JSON by default."""
    otto.finish(
        {
            "name": "otto",
            "version": __version__,
            "envelopeSchema": envelope.SCHEMA,
            "readySchemaVersion": envelope.READY_SCHEMA,
            "outputJsonCommands": [name for name in SUMMARIES if name not in WITHOUT_ENVELOPE],
        }
    )
