"""What the practice shop holds. Only the invoices' dates change from day to day."""

import csv
import re
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

_INVOICE_DAYS = (24, 12, 1)
_INVOICE_MONTHS = 4
_CHORES = ("Repotted", "Watered", "Took cuttings of", "Fed", "Pruned", "Dusted", "Found new leaves on")


@dataclass(frozen=True)
class Plant:
    code: str
    name: str
    species: str
    light: str
    water: str
    height: int
    price: float
    stock: int

    @property
    def path(self) -> str:
        return "/plants/" + re.sub(r"\W+", "-", self.name.lower().replace("'", ""))


@dataclass(frozen=True)
class Invoice:
    number: str
    issued: date
    plant: Plant
    quantity: int

    @property
    def total(self) -> float:
        return self.plant.price * self.quantity


def _read_plants() -> list[Plant]:
    lines = Path(__file__).with_name("plants.csv").read_text("utf-8").splitlines()
    return [
        Plant(f"P-{100 + number}", name, species, light, water, int(height), float(price), number * 37 % 61)
        for number, (name, species, light, water, height, price) in enumerate(csv.reader(lines[1:]), 1)
    ]


PLANTS = _read_plants()

# The greenhouse diary, newest first.
NOTES = [
    {
        "title": f"Day {day}",
        "text": f"{_CHORES[day % len(_CHORES)]} the {PLANTS[day * 5 % len(PLANTS)].species}.",
        "likes": day * 13 % 40 + 2,
    }
    for day in range(60, 0, -1)
]


def search(words: str) -> list[Plant]:
    wanted = words.strip().casefold()
    return [plant for plant in PLANTS if wanted in f"{plant.name} {plant.species}".casefold()]


def invoices(today: date) -> list[Invoice]:
    """Three a month, newest first."""
    days: list[date] = []
    month = today
    for _ in range(_INVOICE_MONTHS):
        days += [month.replace(day=day) for day in _INVOICE_DAYS if day <= month.day]
        month = month.replace(day=1) - timedelta(days=1)
    return [
        Invoice(f"INV-{day:%y%m%d}", day, PLANTS[(day.month * 3 + day.day) % len(PLANTS)], day.day % 5 + 1)
        for day in days
    ]
