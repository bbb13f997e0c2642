"""Timing a feature on a small input, and on one ten times as large."""

from __future__ import annotations

import statistics
from collections.abc import Callable
from typing import Any, NamedTuple

from benchmarks.field import Field
from benchmarks.harness import Timed, race

RUNS = 3

Work = Callable[[], Timed]


class Feature(NamedTuple):
    """`prepare` sets a size up, and gives work whose result is the size that it found."""

    work: str
    unit: str
    small: int
    prepare: Callable[[Field, int], Work]
    grows: bool = True

    def measure(self, field: Field) -> dict[str, float]:
        sizes = (self.small, self.small * 10) if self.grows else (self.small,)
        runs = min(field.runs, RUNS)
        return {
            str(size): statistics.median(race({self.work: self.prepare(field, size)}, size, runs)[self.work])
            for size in sizes
        }


def sized(work: Work, size_of: Callable[[Any], int]) -> Work:
    def run() -> Timed:
        seconds, value = work()
        return Timed(seconds, size_of(value))

    return run
