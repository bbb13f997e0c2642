"""When a watch runs: every so often ("1h"), or at times of the day ("08:00 Mon-Fri")."""

import os
import re
from datetime import datetime, time, timedelta
from typing import NamedTuple

from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import zones

MINUTE, DAY = 60, 86400
MAX_INTERVAL_DAYS = 366

_UNITS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        DAY: "d day days",
        7 * DAY: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_AMOUNT = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)? ?([a-z]+) ?")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_GROUPS = {"daily": "mon-sun", "weekdays": "mon-fri", "weekends": "sat-sun"}
_TIME = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{2}))?([ap]m)?")
_EVERY_HINT = "Write it like 15m, 1h, 1d or 1w."
_AT_HINT = 'Write it like "08:00", "08:00 Mon-Fri" or "08:00,17:30 Sat,Sun".'


class Schedule(NamedTuple):
    """As the user wrote it. Times are seconds since the epoch."""

    every: str | None = None
    at: str | None = None
    timezone: str | None = None

    def __str__(self) -> str:
        return f"every {self.every}" if self.every else f"at {self.at}" if self.at else "on request"

    @property
    def is_set(self) -> bool:
        return bool(self.every or self.at)

    def first(self, now: float) -> float | None:
        """An interval starts at once."""
        return now // MINUTE * MINUTE if self.every else self.next_after(now, now)

    def next_after(self, now: float, last_due: float) -> float | None:
        """The times that were missed are skipped. An interval keeps in step with `last_due`."""
        if self.every:
            interval = parse_every(self.every)
            return last_due + ((now - last_due) // interval + 1) * interval
        if not self.at:
            return None
        times, weekdays = parse_at(self.at)
        zone = zones.of_user(self.timezone or os.environ.get("TZ"))
        today = datetime.fromtimestamp(now, zone).date()
        days = (today + timedelta(days=number) for number in range(8))
        # A time that comes twice as the clocks go back is the first. One that they skip is an hour later.
        moments = (
            datetime.combine(day, each, zone).timestamp()
            for day in days
            if day.weekday() in weekdays
            for each in times
        )
        return min(moment for moment in moments if moment > now)


def parse_every(text: str) -> float:
    """In seconds."""
    written = text.strip().lower()
    amounts = _AMOUNT.findall(written)
    is_known = amounts and not _AMOUNT.sub("", written) and all(unit in _UNITS for _, unit in amounts)
    if not is_known:
        raise _invalid(f'"{text}" is not a length of time.', _EVERY_HINT)
    seconds = sum(float(amount or 1) * _UNITS[unit] for amount, unit in amounts)
    if not MINUTE <= seconds <= MAX_INTERVAL_DAYS * DAY:
        raise _invalid(f'"{text}" is not between 1 minute and {MAX_INTERVAL_DAYS} days.', _EVERY_HINT)
    return seconds


def parse_at(text: str) -> tuple[set[time], set[int]]:
    """The times of the day, and the days of the week. Monday is 0."""
    written = re.sub(r"\s*[-–]\s*", "-", re.sub(r"\s+(?=[ap]m\b)", "", text.lower()))
    words = written.replace(",", " ").split()
    times = {_time(word) for word in words if word[0].isdigit()}
    days = {day for word in words if not word[0].isdigit() for day in _days(word)}
    if not times:
        raise _invalid(f'"{text}" has no time of day.', _AT_HINT)
    return times, days or set(range(7))


def _time(word: str) -> time:
    if (found := _TIME.fullmatch(word)) and (found[2] or found[3]):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)
    raise _invalid(f'"{word}" is not a time of day.', _AT_HINT)


def _days(word: str) -> list[int]:
    first, dash, last = _DAY_GROUPS.get(word, word).partition("-")
    start, end = _day(first, word), _day(last if dash else first, word)
    return [(start + number) % 7 for number in range((end - start) % 7 + 1)]


def _day(name: str, word: str) -> int:
    for number, day in enumerate(_DAYS):
        if len(name) >= 2 and f"{day}s".startswith(name):
            return number
    raise _invalid(f'"{word}" is not a day of the week, or a range of days.', _AT_HINT)


def _invalid(message: str, hint: str) -> CommandError:
    return CommandError("invalid_schedule", message, hint=hint)
