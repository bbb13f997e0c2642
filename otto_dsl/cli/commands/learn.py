"""`otto learn`."""

from pathlib import Path
from typing import Any

import click

from otto_dsl.cli.fast_path import text_inputs
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.cli.ui import shell_quote, tables
from otto_dsl.core.errors import CommandError

_ROWS_SHOWN = 10
_ROWS_OFFERED = 3
_ONWARD = {"next": "The command goes on to the next pages.", "scroll": "The command scrolls for more."}


@click.command()
@click.argument("url")
@click.argument("values", nargs=-1, metavar='[NAME="VALUE"]...')
@click.option(
    "--pick", type=click.IntRange(1), metavar="N", help="Without values: take the Nth list offered."
)
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="The new file to write.")
@click.pass_obj
def command(otto: Invocation, url: str, values: tuple[str, ...], pick: int | None, out: Path | None) -> None:
    """Write a command from values that you can see on a page.

    Give the values of one row, each under the name that you want for its column. Some may be from the page
    that the row links to. Without values, otto shows the lists and tables that it finds.
    """
    from otto_dsl.actions.call import web_address
    from otto_dsl.authoring.codegen import yaml_writer

    url, examples = web_address(url), text_inputs(values, {})
    _check(examples, pick, out)
    yaml_writer.check_free(out)
    if examples:
        page = otto.ask("learn.examples", {"url": url, "examples": examples})
        return _write(otto, url, page, page["lists"][0], out)
    page = otto.ask("learn.lists", {"url": url, "pick": pick})
    lists = page["lists"]
    if not lists:
        hint = f'Give a value that you can see there: otto learn "{url}" title="..."'
        raise CommandError("value_not_found", "otto found no list or table on the page.", hint=hint)
    if pick is None:
        offers = [
            {"number": n, "count": each["count"], "rows": each["rows"][:_ROWS_OFFERED]}
            for n, each in enumerate(lists, 1)
        ]
        return otto.finish({"lists": offers}, lambda _: _offers(url, offers))
    if pick > len(lists):
        raise usage_error(
            f"There is no list {pick}: the last is {len(lists)}.", "Leave out --pick to see them."
        )
    return _write(otto, url, page, lists[pick - 1], out)


def _check(examples: dict[str, str], pick: int | None, out: Path | None) -> None:
    if examples and pick:
        raise usage_error("Give values or --pick, not both.", "With values, otto finds their list itself.")
    if out and not out.is_dir() and out.suffix.lower() not in (".yaml", ".yml"):
        hint = f"Write the command first, then save its rows with: otto run FILE.yaml --out {out}"
        raise usage_error("--out names the command to write, so it must end in .yaml.", hint)
    for name, value in examples.items():
        if not value.strip():
            hint = "Put single quotes around a value that has a $ in it: price='$5'"
            raise usage_error(f'The value for "{name}" is empty.', hint)
        if name.startswith("_"):
            raise usage_error(
                f'A column called "{name}" would be left out of the result.', "Take the _ away."
            )


def _write(otto: Invocation, url: str, page: dict[str, Any], found: dict[str, Any], out: Path | None) -> None:
    from otto_dsl.authoring.codegen import yaml_writer
    from otto_dsl.authoring.learn import codegen

    text = yaml_writer.to_yaml(codegen.command_for(url, page, found))
    file = yaml_writer.save(text, out, Path(), codegen.file_name_for(url))
    more = "next" if found["next"] else "scroll" if found["scroll"] else None
    value = {"file": str(file.absolute()), "more": more, "count": found["count"], "rows": found["rows"]}
    otto.finish(value, lambda _: _summary(file, found, more))


def _summary(file: Path, found: dict[str, Any], more: str | None) -> str:
    shown, count = found["rows"][:_ROWS_SHOWN], found["count"]
    part = f", {len(shown)} shown" if len(shown) < count else ""
    notes = [
        f"{count:,} row{'s' * (count != 1)} on this page{part}.",
        *(["The command opens each row's own page."] if "details" in found else []),
        *([_ONWARD[more]] if more else []),
    ]
    run = f"{shell_quote.program()} run {shell_quote.path(file)} --out rows.csv"
    advice = ["To try just a few rows first, add limit=20."] if more else []
    return "\n".join([tables.of_records(shown), "", *notes, f"Wrote {file}. Run it with: {run}", *advice])


def _offers(url: str, offers: list[dict[str, Any]]) -> str:
    shown = [
        f"List {each['number']}: {each['count']} rows\n{tables.of_records(each['rows'])}\n" for each in offers
    ]
    return "\n".join(
        [*shown, f'Write the command for one with: {shell_quote.program()} learn "{url}" --pick 1']
    )
