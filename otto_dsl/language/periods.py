"""`date is during 'last month'`: a period is as wide as its words."""

from __future__ import annotations

import re
from datetime import date, datetime, timedelta
from typing import Any

from otto_dsl.language.conversions import to_date, to_text
from otto_dsl.language.operators import failure

_NAMED = re.compile(r"(last|this|next) (week|month|quarter|year)")
_RECENT = re.compile(r"(?:the )?(?:last|past) (\d{1,4}) (day|week|month|year)s?")
_YEAR_OR_MONTH = re.compile(r"([12]\d{3})(?:-(0[1-9]|1[0-2]))?")
_MONTH_IN_WORDS = re.compile(r"([^\W\d]+)\.?,?( \d{4})?")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


def is_during(locale: str | None, now: datetime, value: Any, period: Any) -> bool:
    first, end = _days_of(" ".join((to_text(period) or "").lower().split()), locale, now)
    day = _day(value, locale, now)
    return day is not None and first <= day < end


def _days_of(period: str, locale: str | None, now: datetime) -> tuple[date, date]:
    """The first day, and the day after the last."""
    today = now.date()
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
    day = _day(f"{recent[1]} {recent[2]}s ago" if recent else period, locale, now)
    if day is None:
        hint = "Write it like 'last month', 'this year', 'the last 30 days', 'March 2026' or '2026-03-05'."
        raise failure(f'"{period}" is not a period of time.', hint)
    if recent:
        return day + timedelta(days=1), today + timedelta(days=1)
    # A month's name, unlike "yesterday" or "monday", makes a date with a day before it too.
    name = _MONTH_IN_WORDS.fullmatch(period)
    if name and day.day == 1 and _day(f"15 {name[1]} {day.year}", locale, now) == day.replace(day=15):
        return _months(day.year, day.month, 1)
    return day, day + timedelta(days=1)


def _months(year: int, month: int, count: int) -> tuple[date, date]:
    """`month` may lie outside 1 to 12."""
    first, end = (date(year + (each - 1) // 12, (each - 1) % 12 + 1, 1) for each in (month, month + count))
    return first, end


def _day(value: Any, locale: str | None, now: datetime) -> date | None:
    moment = to_date(value, locale, now)
    return date.fromisoformat(moment[:10]) if moment else None
