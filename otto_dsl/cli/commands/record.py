"""`otto record`."""

from pathlib import Path
from typing import Any

import click

from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.record import codegen
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import shell_quote
from otto_dsl.language.model import folders
from otto_dsl.language.model.bundled import command_folders


@click.command()
@click.argument("url")
@click.option("--out", type=click.Path(path_type=Path), help="The file to write. It must not exist yet.")
@click.pass_obj
def command(otto: Invocation, url: str, out: Path | None) -> None:
    """Use a site in a window, and otto writes the command that does it again."""
    from otto_dsl.authoring.learn import codegen as learning

    yaml_writer.check_free(out)
    draft = otto.ask("record", {"url": url})
    if len(draft["steps"]) == 1 and not draft["signIn"]:
        otto.finish(
            {"file": None, "authFiles": []}, lambda _: "Nothing was recorded, so no file was written."
        )
        return
    auth_files = _save_auth_pair(otto, draft) if draft["signIn"] else []
    text = yaml_writer.to_yaml(codegen.command_of(draft))
    file = yaml_writer.save(text, out, Path(), learning.file_name_for(draft["steps"][0]["main"]))
    lines = [
        text,
        *(f"Wrote {each}" for each in [*auth_files, file]),
        f"Run it with: {shell_quote.program()} run {shell_quote.path(file)}",
    ]
    otto.finish({"file": str(file.resolve()), "authFiles": auth_files}, lambda _: "\n".join(lines))


def _save_auth_pair(otto: Invocation, draft: Any) -> list[str]:
    """In the user's own commands, where a single file finds them. A site's existing ones are kept."""
    site = codegen.site_of(draft)
    existing = folders.command_files(folders.site_folders(command_folders(otto.settings)).get(site, ()))
    return [
        str(yaml_writer.save(yaml_writer.to_yaml(command), None, otto.settings.own_commands / site, name))
        for name, command in codegen.auth_pair(draft).items()
        if name not in existing
    ]
