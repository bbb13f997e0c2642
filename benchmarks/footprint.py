"""What otto costs when it does little: the time to start, and the service's memory."""

from __future__ import annotations

import statistics
from concurrent.futures import ThreadPoolExecutor

from benchmarks import pages
from benchmarks.field import Field
from benchmarks.harness import megabytes, race, settle

BASELINE = 'python -c "import click"'
STARTS = ("--help", "capabilities", "commands list")
MEMORY_AFTER_RUNS = (1, 100, 500, 1000)


def starts(field: Field) -> dict[str, float]:
    def succeeds(arguments: str):
        return lambda: field.bench.otto.plain(*arguments.split()).code == 0

    contestants = {BASELINE: lambda: field.python("-c", "import click") == ""}
    contestants |= {arguments: succeeds(arguments) for arguments in STARTS}
    return {name: statistics.median(seconds) for name, seconds in race(contestants, True, field.runs).items()}


def memory(field: Field) -> dict[str, float]:
    """Megabytes of a new service when it is idle, by the number of runs so far."""
    field.bench.otto.stop()
    url, found, done = f"{field.url}/rows?count=20", {}, 0
    with ThreadPoolExecutor(2) as pool:
        for runs in MEMORY_AFTER_RUNS:
            for result in pool.map(lambda _: field.api_run("rows", url=url), range(runs - done)):
                assert result == pages.rows(20)
            done = runs
            settle()
            found[str(runs)] = megabytes(field.cli("status").result["pid"])
    return found
