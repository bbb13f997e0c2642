"""`otto extract-content`."""

import click

from otto_dsl.cli import fast_path
from otto_dsl.cli.group import given, with_options
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.out_files import OutFile
from otto_dsl.formats import writers

_ACTIONS = {
    "markdown": "extract_markdown",
    "clean_html": "extract_clean_html",
    "distilled_html": "extract_distilled_html",
    "raw_html": "extract_html",
    "text": "extract_text",
}


@click.command()
@click.argument("url", required=False)
@click.option("--format", type=click.Choice(list(_ACTIONS)), default="markdown", help="markdown by default.")
@click.option("--selector", metavar="CSS", help="Read this one element, instead of the whole page.")
@click.option(
    "--max-chars",
    "maxChars",
    type=click.IntRange(1),
    metavar="N",
    help="Stop after N characters; 500,000 by default.",
)
@click.option(
    "--out", type=click.Path(), metavar="FILE", help="Save the content. A .json gets its metadata too."
)
@with_options(fast_path.FORCE, fast_path.TAB_SESSION, fast_path.TIMEOUT)
@click.pass_obj
def command(otto: Invocation, /, format: str, out: str | None, force: bool, **fields: object) -> None:
    """Print a page, or an open tab, as markdown, HTML or text.

    markdown and distilled_html leave out menus and other boilerplate. clean_html drops scripts and
    styles, and keeps what selectors need.
    """
    file = None if out is None else OutFile.checked(otto, out, force=force)
    value = otto.ask(f"primitive.dom.{_ACTIONS[format]}", given(fields))
    content = value["text" if format == "text" else "content"]
    if file is None:
        otto.finish(value, lambda _: content)
    elif writers.format_of(file.path) in (None, "markdown"):
        file.save_bytes(content.encode(errors="replace"))
        otto.finish(value, lambda _: None)
    else:
        otto.finish(value, out=file)
