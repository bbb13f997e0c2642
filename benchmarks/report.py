"""Results as Markdown tables, for the terminal and for the docs."""

from __future__ import annotations

import statistics
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks import footprint
from benchmarks.field import FLOORS
from benchmarks.harness import markdown_table
from benchmarks.races import OTTO, ROWS
from benchmarks.wide import FEATURES

Results = dict[str, Any]

RACE_COLUMNS = ("Work", "otto", "Other tool", "Its time", "otto's speed")
SUMMARY_ROWS = ("list", "form-api", "shop-do", "shop-unrendered", "gitea-export", "gitea-unrendered", "first")


class Comparison(NamedTuple):
    work: str
    peer: str
    otto_seconds: float
    peer_seconds: float
    floors: list[float | None]
    runs: int

    @property
    def ratio(self) -> float:
        return self.peer_seconds / self.otto_seconds


def comparisons(results: Results) -> Iterator[Comparison]:
    for name, row in ROWS.items():
        medians = {who: statistics.median(seconds) for who, seconds in results.get(name, {}).items()}
        for peer, seconds in medians.items():
            if peer not in (OTTO, *FLOORS):
                floors, runs = [*map(medians.get, FLOORS)], len(results[name][OTTO])
                yield Comparison(row.work, peer, medians[OTTO], seconds, floors, runs)


def tables(results: Results) -> dict[str, str]:
    """By the name of their place in the docs. A table with no rows is left out."""
    parts = {
        "races": (
            [*RACE_COLUMNS, *FLOORS, "Runs"],
            [[*_race(each), *_floors(each), each.runs] for each in comparisons(results)],
        ),
        "memory": (["Runs so far", "The idle service"], _memory(results.get("memory", {}))),
        "starts": (["Command", "Time", "Times the first row"], _starts(results.get("starts", {}))),
        "features": (["Work", "Small", "Time", "Large", "Time", "Growth"], _features(results)),
    }
    return {name: markdown_table(columns, rows) for name, (columns, rows) in parts.items() if rows}


def summary(results: Results) -> str:
    """The README's table."""
    chosen = {name: results[name] for name in SUMMARY_ROWS}
    return markdown_table(RACE_COLUMNS, map(_race, comparisons(chosen)))


def _race(each: Comparison) -> list[str]:
    return [each.work, _ms(each.otto_seconds), each.peer, _ms(each.peer_seconds), f"{each.ratio:.2f}x"]


def _floors(each: Comparison) -> list[str]:
    return [_ms(floor) if floor else "" for floor in each.floors]


def _memory(megabytes: dict[str, float]) -> list[list[str]]:
    return [[f"{int(runs):,}", f"{size:.0f} MB"] for runs, size in megabytes.items()]


def _starts(seconds: dict[str, float]) -> list[list[str]]:
    return [
        [
            f"`{name}`" if name == footprint.BASELINE else f"`otto {name}`",
            _ms(taken),
            f"{taken / seconds[footprint.BASELINE]:.1f}",
        ]
        for name, taken in seconds.items()
    ]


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
