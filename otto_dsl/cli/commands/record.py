"""`otto record`."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import TYPE_CHECKING

import click

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.record.saving import save_auth_pair
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import shell_quote
from otto_dsl.language.model.bundled import command_folders

if TYPE_CHECKING:
    from otto_dsl.authoring.record.action import Recorded


@click.command()
@click.argument("url")
@click.option("--out", type=click.Path(path_type=Path), help="The file to write. It must not exist yet.")
@click.option("--save", metavar="NAME", help="Write it among your own commands, under this name.")
@click.pass_obj
def command(otto: Invocation, url: str, out: Path | None, save: str | None) -> None:
    """Use a site in a window, and otto writes the command that does it again."""
    from otto_dsl.actions.call import web_address
    from otto_dsl.authoring.learn.codegen import file_name_for
    from otto_dsl.authoring.repair.proposal import save_baseline

    url = web_address(url)
    site = yaml_writer.site_of(url)
    if out and save:
        raise usage_error("Give --out or --save, not both.")
    if save:
        out = yaml_writer.own_file(otto.settings.own_commands, command_folders(otto.settings), site, save)
    yaml_writer.check_free(out)
    recorded: Recorded | None = otto.ask("record", {"url": url})
    if not recorded:
        nothing = dict.fromkeys(("file", "sheet", "dryRun")) | {"authFiles": list[str]()}
        return otto.finish(nothing, lambda _: "Nothing was recorded, so no file was written.")
    auth_files = save_auth_pair(otto.settings, site, recorded["authPair"])
    file = yaml_writer.save(recorded["text"], out, Path(), file_name_for(url))
    if recorded["dryRun"]:
        examples = recorded["examples"].items()
        save_baseline(otto.ask, file, {name: str(value) for name, value in examples if value is not None})
    sheet = _save_sheet(otto, Path(file.name) if save else file, list(recorded["examples"]))
    program, report = shell_quote.program(), recorded["dryRun"]
    named = f"{site} {save}" if save else shell_quote.path(file)
    lines = [recorded["text"], *(f"Wrote {each}" for each in [*auth_files, file])]
    if report and report["worked"]:
        lines.append(report["message"])
    else:
        otto.warn(report["message"] if report else "The command has not been tried.")
    inputs = "".join(f" {name}=..." for name in recorded["examples"])
    lines.append(f"Run it with: {program} run {named}{inputs}")
    if sheet:
        batch = f"{program} batch {named} --inputs {shell_quote.path(sheet)}"
        lines.append(f"For many rows, fill in {sheet}, and run: {batch}")
    files = {"file": str(file.resolve()), "authFiles": auth_files, "sheet": sheet and str(sheet.resolve())}
    return otto.finish(files | {"dryRun": report}, lambda _: "\n".join(lines))


def _save_sheet(otto: Invocation, beside: Path, columns: list[str]) -> Path | None:
    """A spreadsheet with a column for each input. It has no example row, which a batch would send again."""
    from otto_dsl.formats.xlsx import write_workbook

    if not columns:
        return None
    names = (f"{beside.stem}-inputs{f'-{number}' * (number > 1)}.xlsx" for number in itertools.count(1))
    sheet = next(path for path in map(beside.with_name, names) if not path.exists())
    try:
        with sheet.open("xb") as file:
            write_workbook([dict.fromkeys(columns)], file)
    except OSError as error:
        otto.warn(f"Could not write {sheet}: {error.strerror}.")
        return None
    return sheet
