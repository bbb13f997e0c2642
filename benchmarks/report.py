"""Results as Markdown tables, for the terminal and for docs/benchmarks.md."""

from __future__ import annotations

import re
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import footprint
from benchmarks.field import FLOORS
from benchmarks.harness import markdown_table
from benchmarks.races import OTTO, ROWS
from benchmarks.wide import FEATURES

Results = dict[str, Any]


class Comparison(NamedTuple):
    work: str
    peer: str
    otto_seconds: float
    peer_seconds: float
    target: float | None
    floors: list[float | None]

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.otto_seconds

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target


def comparisons(results: Results) -> Iterator[Comparison]:
    for name, row in ROWS.items():
        medians = {who: statistics.median(seconds) for who, seconds in results.get(name, {}).items()}
        for peer, seconds in medians.items():
            if peer not in (OTTO, *FLOORS):
                yield Comparison(
                    row.work, peer, medians[OTTO], seconds, row.targets.get(peer), [*map(medians.get, FLOORS)]
                )


def tables(results: Results) -> dict[str, str]:
    """By the name of their place in the docs. A table with no rows is left out."""
    parts = {
        "races": (
            ["Work", "otto", "Peer", "Peer's time", "otto's speed", "Target", *FLOORS],
            _races(results),
        ),
        "memory": (["Runs so far", "The idle service", "Target"], _memory(results.get("memory", {}))),
        "starts": (["Command", "Time", "Times the baseline", "Target"], _starts(results.get("starts", {}))),
        "features": (["Work", "Small", "Time", "Large", "Time", "Growth"], _features(results)),
    }
    return {name: markdown_table(columns, rows) for name, (columns, rows) in parts.items() if rows}


def write_into(page: Path, sections: dict[str, str]) -> None:
    """Replace what stands between `<!-- NAME -->` and `<!-- /NAME -->`."""
    text = page.read_text("utf-8")
    for name, section in sections.items():
        before, _, after = re.split(f"<!-- /?{name} -->", text)
        text = f"{before}<!-- {name} -->\n{section}\n<!-- /{name} -->{after}"
    page.write_text(text, "utf-8")


def _races(results: Results) -> list[list[str]]:
    return [
        [
            each.work,
            _ms(each.otto_seconds),
            each.peer,
            _ms(each.peer_seconds),
            f"{each.ratio:.2f}x",
            _verdict(f"{each.target:g}x", each.missed) if each.target else "",
            *(f"{_ms(floor)} ({each.peer_seconds / floor:.1f}x)" if floor else "" for floor in each.floors),
        ]
        for each in comparisons(results)
    ]


def _memory(megabytes: dict[str, float]) -> list[list[str]]:
    most = footprint.MOST_MEGABYTES
    return [
        [f"{int(runs):,}", f"{size:.0f} MB", _verdict(f"under {most} MB", size >= most)]
        for runs, size in megabytes.items()
    ]


def _starts(seconds: dict[str, float]) -> list[list[str]]:
    if not seconds:
        return []
    baseline = seconds[footprint.BASELINE]
    rows = [[f"`{footprint.BASELINE}`", _ms(baseline), "1.0", ""]]
    for arguments, most in footprint.STARTS.items():
        times = seconds[arguments] / baseline
        verdict = _verdict(f"within {most}", times > most)
        rows.append([f"`otto {arguments}`", _ms(seconds[arguments]), f"{times:.1f}", verdict])
    return rows


def _features(results: Results) -> list[list[str]]:
    rows = []
    for name, feature in FEATURES.items():
        if seconds := results.get(name):
            cells = [
                cell for size in seconds for cell in (f"{int(size):,} {feature.unit}", _ms(seconds[size]))
            ]
            small, *large = seconds.values()
            rows.append([feature.work, *cells, *([f"{large[0] / small:.1f}x"] if large else ["", "", ""])])
    return rows


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def _verdict(target: str, missed: bool) -> str:
    return f"{target}: **missed**" if missed else f"{target}: met"
