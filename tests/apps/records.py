"""The records that the applications start with, and those that the tests add."""

from datetime import date, timedelta
from typing import NamedTuple

USERS = ["alice", "bob", "carol"]
PASSWORD = "only-for-this-test-1"
DEPARTMENTS = ["Finance", "Sales", "Legal", "Support"]

_THINGS = ["Printer", "Invoice", "Laptop", "Badge", "Chair", "Router", "Kettle"]
_REMARKS = ["is late", "for Zoë", "& cables", "order 007", "(urgent)"]


class Record(NamedTuple):
    title: str
    department: str
    amount: str
    due: str
    paid: bool
    owner: str | None
    note: str | None


def _record(number):
    return Record(
        title=f"{_THINGS[number % 7]} {_REMARKS[number % 5]} T{number:03}",
        department=DEPARTMENTS[number % 4],
        amount=f"{number * 37 % 900 + 5}.{number * 13 % 100:02}",
        due=str(date(2026, 1, 1) + timedelta(days=number * 53 % 400)),
        paid=number % 3 == 1,
        owner=USERS[number % 3],
        note=f"Call the supplier about R-{number * 7919}.",
    )


SEEDED = [_record(number) for number in range(1, 46)]


def new_records(first):
    """Ten rows for a batch. Some have blank cells, and one has text that looks like markup."""
    records = [_record(number) for number in range(first, first + 10)]
    records[2] = records[2]._replace(note=None)
    records[4] = records[4]._replace(owner=None)
    records[6] = records[6]._replace(note='Say "<b>yes</b>" & ${{ 1 }}')
    records[9] = records[9]._replace(owner=None, note=None)
    return records
