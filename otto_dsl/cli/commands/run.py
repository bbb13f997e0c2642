"""`otto run`, `otto test` and `otto cmd`, for the command lines that need click: help and mistakes."""

import click

from otto_dsl.cli import completers, fast_path
from otto_dsl.cli.completers import run_arguments
from otto_dsl.cli.group import click_option, given, with_options
from otto_dsl.cli.invocation import Invocation


def _make_command(description: str) -> click.Command:
    @click.command(help=description)
    @click.argument(
        "arguments", nargs=-1, metavar="SITE COMMAND [NAME=VALUE]...", shell_complete=run_arguments
    )
    @with_options(*fast_path.OPTIONS)
    @click.pass_obj
    def command(otto: Invocation, /, arguments: tuple[str, ...], **options: object) -> None:
        fast_path.run(otto, arguments, given(options))

    return command


command = _make_command(
    """Run a site's command, or a command file.

    Each NAME=VALUE is an input, read as its declared type. `otto commands show SITE COMMAND` lists them.

    \b
      otto run shop.example search query="red shoes" limit=20
      otto run shop.example search query=boots --out boots.xlsx
      otto run my-command.yaml
    """
)
test_command = _make_command(
    """Run a command's `test` steps. A command that has none runs as with `otto run`.

    \b
      otto test shop.example search --payload '{"query": "boots"}'
    """
)


@click.command()
@click_option(fast_path.ACTION, required=True, shell_complete=completers.actions)
@with_options(*fast_path.ACTION_OPTIONS[1:])
@click.pass_obj
def cmd_command(otto: Invocation, /, **options: object) -> None:
    """Perform any action, by its name. `otto --ai-help` lists them.

    \b
      otto cmd --action primitive.tab.open --payload '{"url": "https://shop.example/"}'
      otto cmd --action primitive.dom.extract_text --tab-session ID
    """
    fast_path.act(otto, given(options))
