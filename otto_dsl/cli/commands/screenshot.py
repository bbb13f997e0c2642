"""`otto screenshot`."""

import base64

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.out_files import OutFile

_OTHER_PICTURES = (".avif", ".bmp", ".gif", ".pdf", ".svg", ".tif", ".tiff", ".webp")


@click.command()
@click.argument("url", required=False)
@click.option("--out", type=click.Path(), metavar="FILE", help="The picture's file: .png or .jpg.")
@click.option("--mode", type=click.Choice(["viewport", "full_page"]), help="viewport by default.")
@click.option("--full-page", "mode", flag_value="full_page", help="The same as --mode full_page.")
@click.option("--format", type=click.Choice(["png", "jpeg"]), help="By default, the file's ending decides.")
@click.option("--quality", type=click.IntRange(1, 100), metavar="N", help="For jpeg; 80 by default.")
@click.option("--max-bytes", "maxBytes", type=click.IntRange(1), metavar="N", help="Shrink it until it fits.")
@with_options(fast_path.FORCE, fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, out: str | None, force: bool, **fields: object) -> None:
    """Save a picture of a page, or of an open tab. With --json and no --out, the envelope holds it."""
    if out is None:
        if not otto.prints_envelopes:
            raise usage_error("Say where to save the picture.", "Add --out page.png")
        otto.finish(otto.ask("primitive.page.screenshot", given(fields)))
        return
    file = OutFile.checked(otto, out, force=force)
    if out.lower().endswith(_OTHER_PICTURES):
        raise usage_error(f"otto cannot save a picture as {out}.", "End the name in .png or .jpg.")
    by_ending = {"format": "jpeg" if out.lower().endswith((".jpg", ".jpeg")) else "png"}
    value = otto.ask("primitive.page.screenshot", by_ending | given(fields))
    file.save_bytes(base64.b64decode(value.pop("contentBase64")))
    otto.finish({"path": str(file.path.absolute()), **value}, lambda _: None)
