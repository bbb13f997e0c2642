"""`otto export`."""

from pathlib import Path

import click

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.sharing import archive, exporting
from otto_dsl.cli import catalogue, completers
from otto_dsl.cli.fast_path import which_command
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import shell_quote
from otto_dsl.core.atomic_write import replacing
from otto_dsl.language.model.bundled import command_folders


@click.command()
@click.argument("site", shell_complete=completers.sites)
@click.argument("name", required=False, metavar="COMMAND", shell_complete=completers.commands)
@click.option(
    "--out", type=click.Path(path_type=Path), help=f"The new file. The default is COMMAND{archive.SUFFIX}."
)
@click.pass_obj
def command(otto: Invocation, site: str, name: str | None, out: Path | None) -> None:
    """Pack a command into one file, which someone else adds with `otto import`.

    The file also holds the commands that it calls, its site.yaml and its hooks. It holds no login, check or
    recording. A .yaml file can be given instead of SITE COMMAND.
    """
    which, _ = which_command([site, *([name] if name else [])])
    found = catalogue.load(otto.settings, which)
    file = out if out and not out.is_dir() else (out or Path()) / f"{found.id}{archive.SUFFIX}"
    yaml_writer.check_free(file)
    packed = exporting.export(found, command_folders(otto.settings), otto.warn)
    with replacing(file) as stream:
        stream.write(packed.to_bytes())
    names, path = list(map(str, packed.files)), shell_quote.path(file)
    message = f"Wrote {path}, with {', '.join(names)}.\nIts receiver adds it with: otto import {path}"
    otto.finish({"file": str(file.absolute()), "files": names}, lambda _: message)
