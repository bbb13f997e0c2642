"""`otto commands list` and `otto commands show`."""

import click

from otto_dsl.cli import catalogue, completers
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import tables
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core import json_text
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.descriptor import Descriptor, InputField, describe_input
from otto_dsl.language.model.folders import unknown_command


@click.group()
def command() -> None:
    """List the commands, or show one with its inputs."""


@command.command("list")
@click.option("--site", metavar="SITE", help="Only this site's commands.", shell_complete=completers.sites)
@click.pass_obj
def list_commands(otto: Invocation, site: str | None) -> None:
    """List every command. A file that does not load is listed with its error."""
    otto.finish({"commands": catalogue.descriptors(otto.settings, site)}, _listing)


@command.command()
@click.argument("site", shell_complete=completers.sites)
@click.argument("name", metavar="COMMAND", shell_complete=completers.commands)
@click.pass_obj
def show(otto: Invocation, site: str, name: str) -> None:
    """Show what a command does, and its inputs."""
    of_site = {each["id"]: each for each in catalogue.descriptors(otto.settings, site)}
    if not (found := of_site.get(name)):
        raise unknown_command(site, name, of_site)
    if found.get("error"):
        raise CommandError.from_json(found["error"])
    otto.finish(found, _description)


def _listing(value: dict[str, list[Descriptor]]) -> str:
    rows = [
        [
            each["site"],
            each["id"],
            f"DOES NOT LOAD: {each['error']['message']}" if each.get("error") else each["description"],
        ]
        for each in value["commands"]
    ]
    return tables.table(["site", "command", "description"], rows)


def _description(descriptor: Descriptor) -> str:
    fields = descriptor.get("inputFields") or []
    needed = [f"{field['name']}=..." for field in fields if _requirement(field) == "needed"]
    lines = [
        descriptor["description"].strip(),
        "",
        " ".join(["  otto run", descriptor["site"], descriptor["id"], *needed]),
    ]
    if fields:
        lines += ["", "Inputs"]
    for field in fields:
        lines.append(f"  {field['name']} ({field['type']}, {_requirement(field)})")
        if about := describe_input(field):
            lines.append(f"      {about}")
    lines.append("")
    if names := descriptor.get("inputAtLeastOneOf"):
        lines.append(f"Give at least one of: {', '.join(names)}.")
    if descriptor.get("commits"):
        lines.append("It changes something on the site. --dry-run stops before that.")
    if descriptor.get("requiresAuth"):
        lines.append(f"Sign in first: otto login {descriptor['site']}")
    return "\n".join([*lines, f"File: {short_path(descriptor['file'])}"])


def _requirement(field: InputField) -> str:
    if "default" in field:
        return "optional" if field.get("secret") else f"default {json_text.dumps(field['default'])}"
    if "requiredWhen" in field:
        return "sometimes needed"
    return "optional" if field.get("optional") else "needed"
