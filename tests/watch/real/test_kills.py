"""A run is killed at a line of otto's own code, chosen by a seed. The next run must make up for it."""

import csv
import multiprocessing
import os
import random
import signal
import sys
from itertools import count

import openpyxl
import pytest

from otto_dsl.watch.runner import WatchRun
from tests.support.watching import changes

KILLS = 40
TRACED = tuple(
    os.path.join("otto_dsl", *name.split("/"))
    for name in (
        *("watch/runner.py", "watch/out_file.py", "watch/notify.py", "watch/history.py"),
        *("formats/written_files.py", "core/atomic_write.py"),
    )
)


def run_killed(desk, at_line):
    """Gives the exit status, and how many lines ran from the moment that the rows had been read."""
    # Apprise's threads do not survive a fork, so this process itself must never have sent a message.
    context = multiprocessing.get_context("fork")
    lines = context.RawValue("i", 0)

    def count_line(frame, event, argument):
        lines.value += event == "line"
        if lines.value == at_line:
            os.kill(os.getpid(), signal.SIGKILL)
        return count_line

    def trace(frame, event, argument):
        has_begun = lines.value or frame.f_code is WatchRun.store.__code__
        return count_line if has_begun and frame.f_code.co_filename.endswith(TRACED) else None

    def run():
        sys.settrace(trace)
        desk.watches.run("w")

    desk.otto.close()
    (child := context.Process(target=run)).start()
    child.join()
    return child.exitcode, lines.value


def saved_ids(name):
    if name.endswith(".xlsx"):
        return [row[0] for row in openpyxl.load_workbook(name).active.values][1:]
    with open(name, encoding="utf-8-sig", newline="") as file:
        return [row["id"] for row in csv.DictReader(file)]


@pytest.mark.timeout(900)
@pytest.mark.parametrize("out", ["new.csv", "new.xlsx"])
def test_a_killed_run_loses_no_change_and_appends_no_row_twice(desk, webhook, out):
    desk.add(out=out, notify=webhook.address)
    desk.run([])
    rows, ids = [], (f"row{number:03}" for number in count())

    def add_row():
        rows.append({"id": next(ids)})
        desk.show(rows)

    for _ in range(2):
        add_row()
        status, length = run_killed(desk, None)
        assert status == 0
    chance, statuses = random.Random(out), []
    # One kill in each of KILLS equal stretches of a run.
    for stretch in range(KILLS):
        add_row()
        statuses.append(run_killed(desk, 1 + int((stretch + chance.random()) * length / KILLS))[0])
        if chance.random() < 0.3:
            run_killed(desk, chance.randrange(1, length))  # the run that should recover is killed too
        assert run_killed(desk, None)[0] == 0
        summary = desk.watches.show("w")
        assert (summary["unsentMessages"], summary["unsavedRows"]) == (0, 0)

    expected = [row["id"] for row in rows]
    assert statuses == [-signal.SIGKILL] * KILLS
    assert saved_ids(out) == expected
    assert [each for run in desk.watches.history("w") for each in changes(run)[0]] == expected
    # A message comes again if the run was killed just after sending it.
    told = [each["message"].removeprefix("New | ") for each in webhook.messages]
    assert list(dict.fromkeys(told)) == expected
