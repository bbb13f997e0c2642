"""How long the ledger takes to check 20,000 rows against 200,000 earlier ones, and in how much memory.

python -m benchmarks.ledger
"""

from __future__ import annotations

import statistics
import time
from pathlib import Path

import click
import psutil

from benchmarks.harness import Bench, bench, markdown_table, megabytes, sampling, settle
from benchmarks.publish import publish_option, show
from otto_dsl.actions.call import library_of
from otto_dsl.batch import ledger, resume
from otto_dsl.batch.batch import Batch
from otto_dsl.batch.inputs.reader import InputFile
from otto_dsl.batch.inputs.rows import read_rows
from otto_dsl.batch.ledger import DONE, Outcome
from otto_dsl.language.model.program import Command

ROWS, EARLIER_BATCHES, RUNS = 20_000, 10, 5
_COMMAND = """
description: Pay an invoice.
inputFields:
  - {name: name, type: string}
  - {name: amount, type: number}
  - {name: due, type: string}
  - {name: currency, type: string, default: EUR}
steps:
  - fetch: /pay
    json: ${{ input }}
    commit: true
"""


def write_sheet(path: Path, numbers: range) -> None:
    rows = (f"Customer {n},{n % 977}.{n % 97:02},2026-{n % 12 + 1:02}-{n % 28 + 1:02}" for n in numbers)
    path.write_text("\n".join(["name,amount,due", *rows]))


def fill_ledger(b: Bench, command: Command) -> None:
    intent = resume.Intent()
    for number in range(EARLIER_BATCHES):
        write_sheet(path := b.folder / f"earlier-{number}.csv", range(number * ROWS, (number + 1) * ROWS))
        with ledger.opened(b.otto.home / "state/default") as opened:
            batch = Batch(opened, command, read_rows(InputFile(path), command, {}))
            resume.begin(batch, intent, resume.plan(batch, intent))
            with opened.transaction():
                for entry in batch.entries.values():
                    sent = entry._replace(status=DONE, sent_at=time.time(), sent_from=path.name)
                    opened.update(sent, Outcome({"receipt": entry.id}))


def check_seconds(b: Bench, command: Command) -> float:
    """The CPU time of the ledger's own part: hashing the rows, looking them up, and deciding on each."""
    read = read_rows(InputFile(b.folder / "sheet.csv"), command, {})
    started = time.process_time()
    with ledger.opened(b.otto.home / "state/default") as opened:
        resume.plan(Batch(opened, command, read), resume.Intent())
    return time.process_time() - started


def measure(b: Bench, command: Command, numbers: range, expected: str) -> list[str]:
    """The whole `otto batch`, from its start until it refuses or asks."""
    write_sheet(b.folder / "sheet.csv", numbers)
    runs = []
    for _ in range(RUNS):
        settle()
        started, before = time.perf_counter(), psutil.Process().cpu_times()
        with (
            b.otto.start("batch", "shop.test", "pay", "--inputs", "sheet.csv") as client,
            sampling(lambda: megabytes(client.pid)) as samples,
        ):
            _, said = client.communicate()
        seconds, after = time.perf_counter() - started, psutil.Process().cpu_times()
        if expected not in said:
            raise SystemExit(f"The batch gave a wrong answer. {said}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        runs.append((check_seconds(b, command), cpu, seconds, max(samples)))
    *times, peak = zip(*runs, strict=True)
    return [*(f"{statistics.median(each):.2f}" for each in times), f"{max(peak):.0f}"]


@click.command()
@publish_option
def main(publish: bool) -> None:
    total = ROWS * EARLIER_BATCHES
    sheets = {
        "None": (range(total, total + ROWS), "It will run for 20,000 rows"),
        "All, in ten batches": (range(0, total, EARLIER_BATCHES), "has already sent 20,000"),
    }
    with bench() as b:
        fill_ledger(b, command := library_of([]).file(b.otto.write("pay.yaml", _COMMAND)))
        rows = [[name, *measure(b, command, *sheet)] for name, sheet in sheets.items()]
    columns = ["Rows sent before", "The check, CPU s", "`otto batch`, CPU s", "`otto batch`, s", "Peak MB"]
    show("ledger", markdown_table(columns, rows), publish=publish)


if __name__ == "__main__":
    main()
