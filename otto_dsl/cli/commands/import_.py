"""`otto import`."""

from pathlib import Path

import click

from otto_dsl.authoring import importers
from otto_dsl.authoring.codegen import yaml_writer
from otto_dsl.authoring.sharing import archive, importing
from otto_dsl.cli.batch.progress import can_ask, read_answer
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import shell_quote
from otto_dsl.cli.ui.terminal import short_path
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    help="The new file, or a folder. A project's other tests are written next to it.",
)
@click.option("--name", metavar="NAME", help="Another name for an exported command.")
@click.option("--yes", is_flag=True, help="Add an exported command without asking.")
@click.pass_obj
def command(otto: Invocation, file: Path, out: Path | None, name: str | None, yes: bool) -> None:
    """Add a command from `otto export`, or convert a Chrome Recorder JSON file or a Selenium IDE project.

    For an exported command, otto first shows which sites it opens, whether it writes and whether it holds
    code, and asks. It then goes among your own commands.
    """
    if not archive.is_archive(file):
        if name:
            raise usage_error("--name goes with an exported command.", "Name the new file with --out.")
        _convert(otto, file, out)
    elif out:
        raise usage_error("An exported command goes among your own commands.", "Leave out --out.")
    else:
        _add_exported(otto, file, name, yes)


def _add_exported(otto: Invocation, file: Path, name: str | None, agreed: bool) -> None:
    with file.open("rb") as stream:
        prepared = importing.prepare(archive.read(stream.read(limits.IMPORT_BYTES + 1)), otto.settings, name)
    summary = prepared.summary
    named = f"{summary['site']} {summary['command']}"
    otto.say(f"{named}: {' '.join(summary['description'].split())}")
    otto.say("\n".join(f"  {sentence}" for sentence, _ in prepared.facts()))
    if prepared.files and not agreed:
        if not can_ask():
            message, hint = "Nothing was imported, because nobody confirmed it.", "Add --yes to import it."
            raise CommandError("confirmation_required", message, hint=hint, details=dict(summary))
        if read_answer("\nImport it? [y/N] ").strip().lower() not in ("y", "yes"):
            raise CommandError("cancelled", "Nothing was imported.", hint="Answer y to import it.")
    written = list(map(str, prepared.install(otto.settings)))
    lines = [f"Wrote {short_path(path)}" for path in written] or ["You have this command already."]
    lines.append(f"Run it with: {shell_quote.program()} run {named}")
    otto.finish({**summary, "files": written}, lambda _: "\n".join(lines))


def _convert(otto: Invocation, file: Path, out: Path | None) -> None:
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
