"""python -m benchmarks [ROW ...]"""

from __future__ import annotations

import json
import time
from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import footprint, report
from benchmarks.chart import chart
from benchmarks.field import ROOT, Field
from benchmarks.harness import bench
from benchmarks.peers.with_agent_browser import PACKAGE
from benchmarks.publish import PAGE, describe_machine, publish_option, write_into
from benchmarks.races import ROWS
from benchmarks.wide import FEATURES

MEASURES = {
    **{name: row.measure for name, row in ROWS.items()},
    "memory": footprint.memory,
    "starts": footprint.starts,
    **{name: feature.measure for name, feature in FEATURES.items()},
}
GROUPS = {"peers": list(ROWS), "features": list(FEATURES)}
PUBLISHED = ROOT / "benchmarks" / "results.json"


@click.command(epilog=f"Rows: {', '.join(MEASURES)}. Groups of them: {', '.join(GROUPS)}.")
@click.argument("rows", nargs=-1, type=click.Choice([*MEASURES, *GROUPS]), metavar="[ROW]...")
@click.option(
    "--runs", type=click.IntRange(1), default=15, show_default=True, help="Long rows take three at most."
)
@click.option("--json", "json_file", type=Path, help="Save every timing in this file.")
@publish_option
def main(rows: tuple[str, ...], runs: int, json_file: Path | None, publish: bool) -> None:
    """Time otto beside its peers, and verify that all give the same result."""
    results = {"machine": _machine()}
    with bench() as started:
        field = Field(started, runs)
        for name in [each for row in rows for each in GROUPS.get(row, [row])] or MEASURES:
            click.echo(f"{name} ... ", nl=False, err=True)
            began = time.monotonic()
            results[name] = MEASURES[name](field)
            click.echo(f"{time.monotonic() - began:.0f} s", err=True)
            for each in report.comparisons({name: results[name]}):
                click.echo(f"  {each.ratio:.2f}x {each.peer}", err=True)
            if publish:
                _publish(json.loads(PUBLISHED.read_bytes()) | results)
    click.echo("\n\n".join(["", *report.tables(results).values(), results["machine"]]))
    if json_file:
        _save(results, json_file)


def _publish(results: report.Results) -> None:
    _save(results, PUBLISHED)
    write_into(PAGE, report.tables(results) | {"machine": results["machine"]})
    write_into(ROOT / "README.md", {"speed": report.summary(results)})
    PAGE.with_suffix(".svg").write_text(chart(list(report.comparisons(results))), "utf-8")


def _save(results: report.Results, file: Path) -> None:
    rounded = json.loads(json.dumps(results), parse_float=lambda number: round(float(number), 4))
    file.write_text(json.dumps(rounded, indent=1) + "\n")


def _machine() -> str:
    agent_browser = json.loads((PACKAGE / "package.json").read_bytes())["version"]
    return (
        f"{describe_machine()}, Playwright {version('playwright')},"
        f" Selenium {version('selenium')}, agent-browser {agent_browser},"
        f" Scrapy {version('scrapy')}, Crawlee {version('crawlee')},"
        f" check-jsonschema {version('check-jsonschema')}."
    )


if __name__ == "__main__":
    main()
