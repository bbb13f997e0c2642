"""`date is during 'last month'`: whether a date is in a period."""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from otto_dsl.language.expressions.operators import failure
from otto_dsl.language.values.conversions import to_text
from otto_dsl.language.values.dates import read_date

if TYPE_CHECKING:
    from otto_dsl.language.expressions.template import Environment

_NAMED = re.compile(r"(last|this|next) (week|month|quarter|year)")
_RECENT = re.compile(r"(?:the )?(?:last|past) (\d{1,4}) (day|week|month|year)s?")
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:-(0[1-9]|1[0-2]))?")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def is_during(environment: Environment, value: Any, period: Any) -> bool:
    """Days begin and end in the user's time zone."""
    locale, now = environment.locale, environment.now
    first, end = _days_of(" ".join((to_text(period) or "").split()), locale, now, str(now.tzinfo))
    day = _day(value, locale, now, environment.timezone)
    return day is not None and first <= day < end


@lru_cache(maxsize=64)
def _days_of(written: str, locale: str | None, now: datetime, zone: str) -> tuple[date, date]:
    """The first day, and the day after the last. The cache needs `zone`, which `now` is compared without."""
    today, period = now.date(), written.lower()
    if found := _NAMED.fullmatch(period):
        shift = ("last", "this", "next").index(found[1]) - 1
        if found[2] == "week":
            monday = today - timedelta(days=today.weekday(), weeks=-shift)
            return monday, monday + timedelta(weeks=1)
        count = _MONTHS_IN[found[2]]
        return _months(today.year, today.month - (today.month - 1) % count + shift * count, count)
    if found := _YEAR_OR_MONTH.fullmatch(period):
        return _months(int(found[1]), int(found[2] or 1), 1 if found[2] else 12)
    recent = _RECENT.fullmatch(period)
    day = _day(f"{recent[1]} {recent[2]}s ago" if recent else written, locale, now)
    if day is None:
        hint = "Write it like 'last month', 'this year', 'the last 30 days', 'March 2026' or '2026-03-05'."
        raise failure(f'"{period}" is not a period of time.', hint)
    if recent:
        return day + timedelta(days=1), today + timedelta(days=1)
    from otto_dsl.language.values.date_text import names_month

    if day.day == 1 and names_month(written, locale):
        return _months(day.year, day.month, 1)
    return day, day + timedelta(days=1)


def _months(year: int, month: int, count: int) -> tuple[date, date]:
    """`month` may lie outside 1 to 12."""
    first, end = (date(year + (each - 1) // 12, (each - 1) % 12 + 1, 1) for each in (month, month + count))
    return first, end


def _day(value: Any, locale: str | None, now: datetime, timezone: str | None = None) -> date | None:
    found = read_date(value, locale, now, timezone)
    return found.astimezone(now.tzinfo).date() if isinstance(found, datetime) else found
