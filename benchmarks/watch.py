"""What a watch costs: comparing many rows, a year of history, and a tick with nothing due.

python -m benchmarks.watch
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import click

from benchmarks.harness import markdown_table
from benchmarks.publish import publish_option, show
from otto_dsl.core import settings
from otto_dsl.formats.flatten import Record
from otto_dsl.watch import definition, history, reading
from otto_dsl.watch.compare import compare
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.records import Snapshot
from otto_dsl.watch.runner import WatchRun
from otto_dsl.watch.schedulers.entry import Entry
from otto_dsl.watch.watches import Watches

ROWS, YEAR_ROWS, HOURS, WATCHES, RUNS = 100_000, 1000, 365 * 24, 20, 5


def rows_of(count: int, hours_later: int = 0, changed_every: int = 0) -> list[Record]:
    return [
        {
            "id": number,
            "name": f"{'Pot' if changed_every and number % changed_every == 0 else 'Plant'} {number}",
            "link": f"https://shop.example/plants/{number}",
            "price": number % 977 + 0.5,
            "seen": f"{number % 20 + 2 + hours_later} hours ago",
        }
        for number in range(count)
    ]


def seconds(work: Callable[[], object]) -> list[str]:
    """The medians of the CPU time, with that of child processes, and of the time on the clock."""
    times = []
    for _ in range(RUNS):
        cpu, clock = sum(os.times()[:4]), time.perf_counter()
        work()
        times.append((sum(os.times()[:4]) - cpu, time.perf_counter() - clock))
    return [f"{statistics.median(each) * 1000:,.0f}" for each in zip(*times, strict=True)]


def comparing(changed_every: int, hours_later: int) -> list[str]:
    old, rows = Snapshot(rows_of(ROWS), key=("id",)), rows_of(ROWS, hours_later, changed_every)
    random.Random(1).shuffle(rows)

    def work() -> None:
        if len(compare(old, Snapshot(rows, key=("id",))).differences) != ROWS // changed_every:
            raise SystemExit("The comparison gave a wrong answer.")

    return seconds(work)


def megabytes_in_a_year(home: Path, command: Path) -> float:
    """Each hour's rows go through all that a run does after it has read them."""
    own = settings.load({"home": home})
    Watches(own).add("year", command)
    folder, rows, start = WatchFolder(own.home), rows_of(YEAR_ROWS), time.time() - HOURS * 3600
    job = reading.prepare(definition.load(folder.file("year")), {}, own)
    before = folder.history.stat().st_size
    with history.opened(folder.history) as opened:
        past = opened.of("year")
        for hour in range(HOURS):
            read = reading.Reading(Snapshot(rows, start + hour * 3600), [], [])
            WatchRun(folder, past, own).store(job, read, past.snapshot())
        if past.last_run()[0] != HOURS:
            raise SystemExit("Some runs were not stored.")
    return (folder.history.stat().st_size - before) / 1e6


def ticking(home: Path, command: Path) -> list[str]:
    watches = Watches(settings.load({"home": home}))
    for number in range(WATCHES):
        watches.add(f"w{number}", command, at=time.strftime("%H:%M", time.localtime(time.time() - 120)))
    entry, env = Entry.of(str(home)), {"PATH": os.defpath}
    subprocess.run(entry.command, env=env, check=True)
    times = seconds(lambda: subprocess.run(entry.command, env=env, check=True))
    if (home / "profiles").exists() or watches.show("w0")["runs"]:
        raise SystemExit("The tick started a run.")
    return times


@click.command()
@publish_option
def main(publish: bool) -> None:
    os.environ["OTTO_SCHEDULER"] = "none"
    with tempfile.TemporaryDirectory(prefix="otto-bench-") as name:
        home, command = Path(name, "home"), Path(name, "rows.yaml")
        command.write_text("description: Rows.\nsite: shop.example\nsteps:\n  - return: []\n")
        size = megabytes_in_a_year(home, command)
        rows = [
            ["Compare 100,000 shuffled rows, of which 1% changed", *comparing(100, 0)],
            ["The same, where every row has another name and another relative time", *comparing(1, 1)],
            [
                f"A tick with {WATCHES + 1} watches, that year of history, and nothing due",
                *ticking(home, command),
            ],
            ["Python's own start", *seconds(lambda: subprocess.run([sys.executable, "-c", ""], check=True))],
        ]
    year = f"A year of hourly runs of an unchanged list of 1,000 rows adds {size:.2f} MB to the history."
    show("watch", markdown_table(["Work", "CPU ms", "ms"], rows), year, publish=publish)


if __name__ == "__main__":
    main()
