"""The commands that act on the control tab of `otto dev`: open, reload, inspect, storage and eval."""

from contextlib import suppress
from typing import Any

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.core import json_text

_tab_options = with_options(fast_path.TAB_SESSION, fast_path.TIMEOUT)


@click.command()
@click.argument("url")
@_tab_options
@click.pass_obj
def open_command(otto: Invocation, /, **fields: object) -> None:
    """Open a page in the control tab, which reload, inspect, storage and eval then use.

    Needs `otto dev --allow-control`.
    """
    otto.finish(otto.ask("control.open", given(fields), starts=False))


@click.command()
@_tab_options
@click.pass_obj
def reload_command(otto: Invocation, /, **fields: object) -> None:
    """Reload the control tab. Needs `otto dev --allow-control`."""
    otto.finish(otto.ask("control.reload", given(fields), starts=False))


@click.command()
@click.option("--limit", type=click.IntRange(1), metavar="N", help="List at most N; 200 by default.")
@_tab_options
@click.pass_obj
def inspect_command(otto: Invocation, /, **fields: object) -> None:
    """List the page's buttons, links and fields, each with a target to paste into a step.

    Needs `otto dev --allow-control`.
    """
    otto.finish(otto.ask("control.inspect", given(fields), starts=False), _element_list)


def _element_list(page: Any) -> str:
    """Not a table, which would cut the targets short."""
    lines = [f"{element['role'] or element['tag']:10} {element['yaml']}" for element in page["elements"]]
    return "\n".join([f"{page['title']} ({page['url']})", *lines])


@click.group()
def storage_command() -> None:
    """Read or write the local storage of the control tab's page. Needs `otto dev --allow-control`."""


@storage_command.command("get")
@click.option("--key", required=True, metavar="K", help="The key to read.")
@_tab_options
@click.pass_obj
def read(otto: Invocation, /, **fields: object) -> None:
    """Print the text that is stored under a key, or null."""
    otto.finish(otto.ask("control.storage_get", given(fields), starts=False))


@storage_command.command("set")
@click.option("--key", required=True, metavar="K", help="The key to write.")
@click.argument("text", required=False, metavar="[VALUE]")
@click.option("--value", metavar="TEXT", help="The text to store; the same as VALUE.")
@_tab_options
@click.pass_obj
def write(otto: Invocation, /, text: str | None, **fields: object) -> None:
    """Store text under a key."""
    otto.finish(otto.ask("control.storage_set", given({"value": text}) | given(fields), starts=False))


@click.command()
@click.argument("code")
@_tab_options
@click.pass_obj
def eval_command(otto: Invocation, /, **fields: object) -> None:
    """Run JavaScript in the control tab's page, and print its last value. A promise is awaited.

    Needs `otto dev --allow-eval`.
    """
    # Without the token, the service says what is missing.
    with suppress(OSError):
        fields["token"] = otto.settings.eval_token_file.read_text("utf-8")
    answer = otto.ask("control.eval", given(fields), starts=False)
    otto.finish(answer, lambda _: json_text.dumps(answer["result"]))
