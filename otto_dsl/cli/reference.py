"""The commands, options and actions as data, read from their declarations, for --ai-help and the docs."""

import inspect
from collections.abc import Iterator

import click

from otto_dsl.actions.registry import ACTIONS
from otto_dsl.cli import options
from otto_dsl.cli.group import root
from otto_dsl.core.settings import OUTPUTS, SETTINGS


def commands() -> list[dict[str, object]]:
    """Each has its `forms`: itself, or its subcommands."""
    group = root()
    top = click.Context(group, info_name="otto")
    found = {name: group.get_command(top, name) for name in group.list_commands(top)}
    return [
        {
            "name": name,
            "summary": command.short_help,
            "forms": list(_forms(click.Context(command, top, name))),
        }
        for name, command in found.items()
        if command
    ]


def _forms(context: click.Context) -> Iterator[dict[str, object]]:
    command = context.command
    if isinstance(command, click.Group):
        for name, inner in command.commands.items():
            yield from _forms(click.Context(inner, context, name))
        return
    records = (each.get_help_record(context) for each in command.params if isinstance(each, click.Option))
    arguments = [each.make_metavar(context) for each in command.params if isinstance(each, click.Argument)]
    yield {
        "usage": " ".join([context.command_path, *arguments]),
        "description": inspect.cleandoc(command.help or "").replace("\b\n", ""),
        "options": [{"name": name, "description": about} for name, about in filter(None, records)],
    }


def global_options() -> list[dict[str, object]]:
    by_flag = {setting.flag: setting for setting in SETTINGS}
    return [
        {
            "name": option.flag,
            "description": option.description,
            "values": list(OUTPUTS) if option.flag == "--output" else None,
            "default": setting.default if (setting := by_flag.get(option.flag)) else None,
            "argument": option.metavar,
            "variable": setting and setting.variable,
            "configKey": setting and setting.key,
        }
        for option in options.GLOBAL
    ]


def actions() -> list[dict[str, object]]:
    return [
        {"name": name, "summary": action.summary, "payload": action.payload_schema()}
        for name, action in ACTIONS.items()
    ]
