"""`otto import`."""

from pathlib import Path

import click

from otto_dsl.authoring import importers
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import shell_quote
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core.errors import CommandError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The new file, or a folder. A project's other tests are written next to it.",
)
@click.pass_obj
def command(otto: Invocation, file: Path, out: Path | None) -> None:
    """Turn a Chrome DevTools Recorder JSON file or a Selenium IDE .side project into commands."""
    yaml_writer.check_free(out)
    flows = importers.read_flows(file)
    folder, prefix = (out.parent, f"{out.stem}-") if out and not out.is_dir() else (out or Path(), "")
    written: list[str] = []
    errors: list[CommandError] = []
    for flow in flows:
        try:
            text = flow.to_yaml()
        except CommandError as error:
            errors.append(error)
        else:
            written.append(
                str(yaml_writer.save(text, None if written else out, folder, prefix + flow.name).absolute())
            )
    if not written:
        raise errors[0]
    left_out = list(dict.fromkeys(each for flow in flows for each in flow.left_out))
    for warning in (*(each.sentence for each in left_out), *(each.message for each in errors)):
        otto.warn(warning)
    value = {"file": written[0], "files": written, "notCarried": [each._asdict() for each in left_out]}
    lines = [f"Wrote {short_path(path)}" for path in written]
    lines.append(f"Read it, then run it with: {shell_quote.program()} run {shell_quote.path(written[0])}")
    otto.finish(value, lambda _: "\n".join(lines))
