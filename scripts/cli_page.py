"""docs/reference/cli.md, made from the commands and the action table."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from otto_dsl.cli import reference
from otto_dsl.cli.command_table import SECTIONS
from otto_dsl.core import json_text
from scripts.markdown import page, table

_OPENING = """\
Results go to stdout; progress, warnings and errors go to stderr. The exit status is 0 for success, 1 for a
failure, 2 for a wrong command line or setting, and 130 for Ctrl-C. Where Ctrl-C is the way to end a command
(`dev`, `--follow`, a stream), it is 0. [Agents](agents.md) describes the JSON envelope.

## Options of every command

They may come before or after the command. Most are also [settings](settings.md)."""
_ACTIONS = """\
## Actions

`otto cmd --action NAME --payload JSON` performs an action, as `Otto.action` does in [Python](python.md).
A site may give a command its own action name, under `aliases` in its site.yaml. It takes the fields of
`command.run`, except `site`, `command` and `file`. The `control` actions need the flags of `otto dev`."""


def render() -> str:
    return page("The command line", *_blocks())


def _blocks() -> Iterator[str]:
    yield _OPENING
    yield table(
        ["option", "meaning"],
        (
            [f"`{each['name']} {each['argument'] or ''}".strip() + "`", each["description"]]
            for each in reference.global_options()
        ),
    )
    commands = {command["name"]: command for command in reference.commands()}
    for title, names in SECTIONS.items():
        yield f"## {title}"
        for name in names:
            yield f"### otto {name}"
            for form in commands[name]["forms"]:
                yield from _form(form)
    yield _ACTIONS
    for action in reference.actions():
        yield f"### {action['name']}\n\n{action['summary']}"
        fields, needed = action["payload"]["properties"], action["payload"]["required"]
        if fields:
            yield table(
                ["field", "type", "default", "meaning"],
                (_field(name, each, needed) for name, each in fields.items()),
            )


def _form(form: dict[str, Any]) -> Iterator[str]:
    yield f"```\n{form['usage']}\n```"
    for paragraph in form["description"].split("\n\n"):
        yield f"```\n{paragraph}\n```" if paragraph.startswith(" ") else paragraph
    if form["options"]:
        yield table(
            ["option", "meaning"], ([f"`{each['name']}`", each["description"]] for each in form["options"])
        )


def _field(name: str, schema: dict[str, Any], needed: list[str]) -> list[str]:
    default = f"`{json_text.dumps(schema['default'])}`" if "default" in schema else ""
    kind = ", ".join(f"`{word}`" for word in schema.get("enum", ())) or schema.get("type", "")
    return [f"`{name}`", kind, "required" if name in needed else default, schema["description"]]
