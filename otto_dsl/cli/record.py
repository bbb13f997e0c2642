"""`otto record`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from otto_dsl.cli import typed
from otto_dsl.cli.invocation import Invocation


@click.command()
@click.argument("url")
@click.option("--out", type=click.Path(path_type=Path), help="The file to write. It must not exist yet.")
@click.pass_obj
def command(otto: Invocation, url: str, out: Path | None) -> None:
    """Use a site in a window, and otto writes the command that does it again."""
    from otto_dsl.authoring import learning, recorded, writing

    writing.check_free(out)
    draft = otto.ask("record", {"url": url})
    if len(draft["steps"]) == 1 and not draft["signIn"]:
        otto.finish(
            {"file": None, "authFiles": []}, lambda _: "Nothing was recorded, so no file was written."
        )
        return
    auth_files = _save_auth_pair(otto, draft) if draft["signIn"] else []
    text = writing.to_yaml(recorded.command_of(draft))
    file = writing.save(text, out, Path(), learning.file_name_for(draft["steps"][0]["main"]))
    lines = [
        text,
        *(f"Wrote {each}" for each in [*auth_files, file]),
        f"Run it with: {typed.program()} run {typed.path(file)}",
    ]
    otto.finish({"file": str(file.resolve()), "authFiles": auth_files}, lambda _: "\n".join(lines))


def _save_auth_pair(otto: Invocation, draft: dict[str, Any]) -> list[str]:
    """Among the person's own commands, where a lone file finds them. A site's existing ones stay in use."""
    from otto_dsl.authoring import recorded, writing
    from otto_dsl.language import folders

    site = recorded.site_of(draft)
    existing = folders.command_files(folders.site_folders(otto.settings.command_folders).get(site, ()))
    return [
        str(writing.save(writing.to_yaml(command), None, otto.settings.own_commands / site, name))
        for name, command in recorded.auth_pair(draft).items()
        if name not in existing
    ]
