"""`otto create`."""

import re
from pathlib import Path

import click

from otto_dsl.actions.call import web_address
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.create import scaffold
from otto_dsl.authoring.create.templates import TEMPLATES
from otto_dsl.cli import completers
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import shell_quote
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import command_folders

_TEMPLATE_LIST = "\b\nTemplates:\n" + "\n".join(f"  {name:8}{about}" for name, about in TEMPLATES.items())
_REQUIRED_INPUTS = {"search": ' query="some words"', "form": " name=Me message=Hello --dry-run"}


@click.command(epilog=_TEMPLATE_LIST)
@click.argument("site", shell_complete=completers.sites)
@click.argument("name", metavar="COMMAND")
@click.option(
    "--template",
    type=click.Choice(list(TEMPLATES), case_sensitive=False),
    default="list",
    help="The template to start from; list by default.",
)
@click.option(
    "--dir",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write DIR/SITE/COMMAND.yaml, and not in your own folder of commands.",
)
@click.pass_obj
def command(otto: Invocation, /, site: str, name: str, template: str, folder: Path | None) -> None:
    """Start a command from a commented template.

    SITE is a name, as in shop.example, or the address of the page to start from. For the site `localhost`,
    every template runs without changes on the practice site of `otto demo`.
    """
    searched = command_folders(otto.settings)
    sites = folders.site_folders(searched)
    site, url = _site_and_url(site, sites)
    name = _command_name(name)
    folder = (folder or otto.settings.own_commands).absolute()
    same_name = folders.command_files(sites.get(site, [])).get(name)

    file, hooks = scaffold.create(folder / site, name, template, url)

    is_found = folders.command_files(folders.site_folders(searched).get(site, [])).get(name) == file
    if same_name and is_found:
        otto.warn(f"`otto run {site} {name}` now runs the new file, in place of {same_name}.")
    named = f"{site} {name}" if is_found else shell_quote.path(file)
    run = f"{shell_quote.program()} run {named}{_REQUIRED_INPUTS.get(template, '')}"
    lines = [
        f"Wrote {short_path(file)}",
        *([f"Its function is at the end of {short_path(hooks)}"] if hooks else []),
        f"Edit it in a text editor, then run it with: {run}",
    ]
    value = {"site": site, "id": name, "template": template, "file": str(file), "hooks": hooks and str(hooks)}
    otto.finish(value, lambda _: "\n".join(lines))


def _site_and_url(given: str, known: dict[str, list[Path]]) -> tuple[str, str | None]:
    try:
        url = web_address(given)
        site = yaml_writer.site_of(url)
    except CommandError:
        hint = did_you_mean(given, known) or "Give its whole name, as in shop.example, or a page's address."
        raise usage_error(f'"{given}" is not the name of a site.', hint) from None
    return site, None if given.lower() == site else url


def _command_name(given: str) -> str:
    name = re.sub(r"(?i)\.ya?ml$", "", given)
    words = name.removeprefix("_").replace("_", "-")
    if not words[:1].isalpha() or yaml_writer.file_stem(words) != words:
        usable = yaml_writer.file_stem(name)
        hint = f'Try "{usable}".' if usable[0].isalpha() else "Start it with a letter, as in getPrices."
        raise usage_error(f'"{given}" cannot be the name of a command.', hint)
    return name
