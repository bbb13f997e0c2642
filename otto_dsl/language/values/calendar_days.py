"""Which day the parts of a date name: the order of day and month, the century, a missing year."""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from otto_dsl.language.values import locales
from otto_dsl.language.values.locales import Unclear

if TYPE_CHECKING:
    from otto_dsl.language.values.date_words import Token

PICK = "Pick the date with `match`, or with a narrower target. A `time` element often has `attr: datetime`."
ADD_LOCALE = "Add the site's language to the command: `locale: en-US` (month first), or en-GB, de, fr, ja..."
# The years, before and after this one, that two digits are taken to stand for.
YEARS_BACK, YEARS_AHEAD = 60, 10
# A date without a year may belong to last year or next year if that puts it this near.
NEAR = timedelta(days=92)
_HALF_YEAR = timedelta(days=183)
_BUDDHIST_ERA = 543
# Languages whose sites often count years in a calendar of their own, so that two digits do not say which.
_OWN_CALENDAR = ("th", "fa", "ps", "ne", "am")


class Parts(NamedTuple):
    year: str | None  # as written
    month: int
    day: int


def parts_of_digits(written: tuple[str, ...], locale: str | None) -> list[Parts]:
    """Each way to read a date such as 03/04/26 or 03/04, which is given as its separator and its numbers."""
    separator, *numbers = written
    if len(numbers) == 2 and len(max(numbers, key=len)) == 4:
        month, year = sorted(numbers, key=len)
        return [Parts(year, int(month), 1)]
    own = _order_of(locale) if locale else None
    if len(numbers[0]) > 2:
        orders = ["ydm" if own and own.order == "ydm" and separator == own.separator else "ymd"]
    elif len(numbers) == 2:
        orders = [own.order.replace("y", "")] if own and own.is_firm else ["dm", "md"]
    elif own and own.order[0] != "y":
        orders = [own.order]
    elif len(numbers[2]) > 2:
        orders = ["dmy", "mdy"]
    else:
        orders = [own.order] if own and own.is_firm else ["dmy", "mdy", "ymd"][: 1 + len(numbers[0])]
    places = ((each.find("y"), each.index("m"), each.index("d")) for each in orders)
    return [Parts(numbers[y] if y >= 0 else None, int(numbers[m]), int(numbers[d])) for y, m, d in places]


def parts_of_words(month: int, numbers: list[Token], is_month_first: bool, locale: str | None) -> Parts:
    """For a month that is named, with the numbers around it."""
    years = [each for each in numbers if _is_year(each)]
    days = [each for each in numbers if not _is_year(each)]
    if len(days) == 2 and not years:
        # "Jan 5 - 7" is a span of days, and "26 Jan 05" could start with its year.
        is_span = "-" in days[1].gap and is_month_first and "-" not in days[0].gap
        if is_span or (locale and _order_of(locale).order[0] == "y" and _order_of(locale).is_firm):
            raise Unclear("has no number that is clearly the year", PICK)
        years.append(days.pop())
    if len(years) > 1 or len(days) > 1:
        raise Unclear("has more numbers than one date has", PICK)
    return Parts(years[0].values[0] if years else None, month, int(days[0].values[0]) if days else 1)


def _is_year(number: Token) -> bool:
    return len(number.values[0]) > 2 or number.gap.endswith("'") or number.text[-1] in "年년"


def day_of(readings: list[Parts], weekdays: set[int], locale: str | None, today: date) -> date:
    """The one day that fits a reading, and the weekday if there is one."""
    days = {day for parts in readings for day in _days(parts, locale, today)}
    if not days:
        where = f" in the order of the locale {locale}" if locale and readings[0].month > 12 else ""
        raise Unclear(f"is not a day in the calendar{where}", ADD_LOCALE if where else PICK)
    if weekdays:
        days = {day for day in days if day.weekday() in weekdays}
        if not days:
            raise Unclear("has a weekday that does not fit its date", PICK)
    has_year = readings[0].year is not None
    if len(days if has_year else {(day.month, day.day) for day in days}) > 1:
        choice = "the year first or last" if len({day.year for day in days}) > 1 and has_year else ""
        raise Unclear(f"could have {choice or 'the day first or the month first'}", ADD_LOCALE)
    day = days.pop() if len(days) == 1 else _in_likely_year(days, today)
    if len(readings[0].year or "") == 2 and not -YEARS_BACK <= day.year - today.year <= YEARS_AHEAD:
        hint = "Put the century in with an expression, as in `(text[:6] ~ '19' ~ text[6:]) | date`."
        raise Unclear("has a year that could be in this century or the last", hint)
    return day


def _days(parts: Parts, locale: str | None, today: date) -> list[date]:
    found = []
    years = (
        range(today.year - 1, today.year + 2) if parts.year is None else [_year(parts.year, locale, today)]
    )
    for year in years:
        try:
            found.append(date(year, parts.month, parts.day))
        except ValueError:
            continue
    return found


def _year(written: str, locale: str | None, today: date) -> int:
    year = int(written)
    if len(written) == 4:
        return gregorian_year(year, locale)
    if len(written) != 2 or (locale and locales.load(locale).language in _OWN_CALENDAR):
        raise _other_calendar()
    earliest = today.year - YEARS_BACK
    return earliest + (year - earliest) % 100


def gregorian_year(year: int, locale: str | None) -> int:
    """Thai years are converted. Those of the Islamic, Persian and Nepali calendars are refused."""
    if 1500 <= year < 2060:
        return year
    language = locales.load(locale).language if locale else None
    if 2400 <= year < 2700 and language == "th":
        return year - _BUDDHIST_ERA
    if 2400 <= year < 2700 or 1300 <= year < 1500 or language == "ne":
        raise _other_calendar()
    return year


def _other_calendar() -> Unclear:
    hint = "otto reads Gregorian years, and four-digit Thai ones with `locale: th`. Keep other dates as text."
    return Unclear("has a year that could belong to another calendar", hint)


def _in_likely_year(days: set[date], today: date) -> date:
    """Sites leave out the year for a date of this year, or for one that is near."""
    nearest = min(days, key=lambda day: abs(day - today))
    is_near = abs(nearest - today) <= NEAR
    if is_near and nearest.year <= today.year:
        return nearest
    this_year = [day for day in days if day.year == today.year and day - today <= _HALF_YEAR]
    if is_near or not this_year:
        hint = "Add the year in an expression, as in `(text ~ ' ' ~ now | date('%Y')) | date` for this year."
        raise Unclear("has no year, and could be in the past or the future", hint)
    return this_year[0]


class _Order(NamedTuple):
    order: str  # such as "dmy"
    separator: str
    # Canada and Sweden put the year first only when it has four digits, and otherwise use other orders.
    is_firm: bool


@cache
def _order_of(locale: str) -> _Order:
    formats = locales.load(locale).date_formats
    short, long = (re.sub("'[^']*'", "", formats[width].pattern) for width in ("short", "long"))
    order, spelled = ("".join(dict.fromkeys(re.findall("[yMd]", each))).lower() for each in (short, long))
    separator = "".join(re.findall("[./-]", short)[:1])
    return _Order(order, separator, order[0] != "y" or spelled[0] == "y" or "yy" in short)
