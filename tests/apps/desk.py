"""The `otto` program, and the jobs that every application's tests do with it."""

import json
import queue
from contextlib import contextmanager, suppress
from pathlib import Path

import openpyxl

from otto_dsl.browser.tabs import capture
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from tests.apps.records import PASSWORD, USERS
from tests.support.cli import Otto, Outcome
from tests.support.person import Person

SITE = "127.0.0.1"
JOB_SECONDS = 1200


class Desk(Otto):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.recording_tabs = queue.SimpleQueue()
        # What the latest `otto record` gave.
        self.recorded = None
        # A local application needs no pause between rows.
        self.write("site.yaml", "pace: 10ms", site=SITE)

    def __call__(self, *arguments, **options):
        return super().__call__(*arguments, timeout=JOB_SECONDS, **options)

    @contextmanager
    def recording(self, url, name):
        """`otto record --save`, with the person at its window. The dry run must work."""
        with self.start("record", url, "--save", name, "--json") as process:
            try:
                person = Person(self.recording_tabs.get(timeout=JOB_SECONDS / 4), Deadline(JOB_SECONDS), 90)
                person.sees("otto is recording")
                try:
                    yield person
                finally:
                    # For whoever looks into a failure.
                    (self.folder / f"{name}.png").write_bytes(
                        capture.screenshot(person.tab, Deadline(60), "png")
                    )
                # The window may close before the click is known to have arrived.
                with suppress(CommandError):
                    person.presses("Finish")
                output = process.communicate(timeout=JOB_SECONDS)
            finally:
                process.kill()
        self.recorded = Outcome(process.returncode, *output).value
        print(Path(self.recorded["file"]).read_text(), self.recorded["dryRun"])
        assert self.recorded["dryRun"]["worked"]

    def result_of(self, name, /, **inputs):
        return self("run", SITE, name, *(f"{key}={value}" for key, value in inputs.items())).value

    def learn(self, url, name, /, **examples):
        """The rows that the learned command gives."""
        learned = self(
            "learn", url, "--save", name, *(f"{key}={value}" for key, value in examples.items())
        ).value
        print(Path(learned["file"]).read_text())
        return self.result_of(name)["rows"]

    def batch(self, name, records):
        """Fill in the spreadsheet that the recorder wrote, and run it. Gives each row's outcome."""
        book = openpyxl.load_workbook(self.recorded["sheet"])
        for number, record in enumerate(records, 2):
            for heading in book.active[1]:
                book.active.cell(number, heading.column, record[heading.value])
        book.save(self.recorded["sheet"])
        out = self.folder / f"{name}.json"
        outcome = self("batch", SITE, name, "--inputs", self.recorded["sheet"], "--yes", "--out", out)
        assert out.exists(), outcome.stdout
        rows = json.loads(out.read_text("utf-8"))
        assert [(row["status"], row["error"]) for row in rows] == [("done", None)] * len(records)
        return [row["result"] for row in rows]

    def add_and_replay_check(self, name, **inputs):
        """The result that the check expects."""
        assert self("check", "--add", SITE, name, *(f"{key}={value}" for key, value in inputs.items())).value
        (result,) = self.home.glob(f"commands/{SITE}/checks/{name}.json")
        assert self("check", result.with_suffix(".yaml")).value
        return json.loads(result.read_text("utf-8"))


def sign_in(person, user_field, password_field):
    person.type(user_field, USERS[0])
    person.type(password_field, f"{PASSWORD}\n")
