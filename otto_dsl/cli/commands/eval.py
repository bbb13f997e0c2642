"""`otto eval`."""

from contextlib import suppress
from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core import fast_json


@click.command()
@click.argument("code")
@with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, **fields: Any) -> None:
    """Run JavaScript in the control tab's page, and give its last value. A promise is awaited.

    Needs `otto dev --allow-eval`.
    """
    # Without the token, the service says what is missing.
    with suppress(OSError):
        fields["token"] = otto.settings.eval_token_file.read_text("utf-8")
    otto.finish(
        otto.ask("control.eval", given(fields), starts=False), lambda value: fast_json.dumps(value["result"])
    )
