"""`otto import`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import shell_quote
from otto_dsl.cli.ui.messages import short_path
from otto_dsl.core.errors import CommandError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The new file, or a folder. Further tests of a project are written beside it.",
)
@click.pass_obj
def command(otto: Invocation, file: Path, out: Path | None) -> None:
    """Turn a Chrome DevTools Recorder JSON file or a Selenium IDE .side project into commands."""
    from otto_dsl.authoring import importers
    from otto_dsl.authoring.codegen import yaml_writer

    yaml_writer.check_free(out)
    flows = importers.read_flows(file)
    folder, prefix = (out.parent, f"{out.stem}-") if out and not out.is_dir() else (out or Path(), "")
    written: list[str] = []
    refusals: list[CommandError] = []
    for flow in flows:
        try:
            text = flow.to_yaml()
        except CommandError as refusal:
            refusals.append(refusal)
        else:
            written.append(
                str(yaml_writer.save(text, None if written else out, folder, prefix + flow.name).absolute())
            )
    if not written:
        raise refusals[0]
    left_out = list(dict.fromkeys(each for flow in flows for each in flow.left_out))
    for warning in (*(each.sentence for each in left_out), *(each.message for each in refusals)):
        otto.warn(warning)
    otto.finish(
        {"file": written[0], "files": written, "notCarried": [each._asdict() for each in left_out]}, _pretty
    )


def _pretty(value: dict[str, Any]) -> str:
    wrote = [f"Wrote {short_path(file)}" for file in value["files"]]
    run = f"{shell_quote.program()} run {shell_quote.path(value['file'])}"
    return "\n".join([*wrote, f"Read it over, then run it with: {run}"])
