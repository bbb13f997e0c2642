"""`otto test`."""

from otto_dsl.cli.commands.run import make_command

command = make_command(
    """Run a command's `test` steps. A command that has none runs as with `otto run`.

    \b
      otto test shop.example search --payload '{"query": "boots"}'
    """
)
