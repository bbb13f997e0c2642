"""Dates as pages write them: an epoch, ISO, "3h", "last month", "5 January 2026"."""

from __future__ import annotations

import calendar
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from otto_dsl.errors import CommandError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_TEXT = re.compile(r"\d{9,16}(\.\d+)?")
_ISO = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[-+]\d\d(:?\d\d)?)?|(?!,? \d|\d))")
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d\d?)([/.-]) ?(\d\d?)(?:\2 ?(\d{4}|\d\d))?(?![\d:]|[/.-]\d)")
_TIME = re.compile(r"\d\d?:\d\d(:\d\d)?( ?[ap]m\b)?( ?(Z|[A-Z]{3,4}\b|[-+]\d\d:?\d\d))?", re.IGNORECASE)
_AGO = re.compile(r"(?:[^\W\d]+:? )*?(?<!in )(\d{1,4}|an? |last ) ?([a-z]+)\.?(?: ago\b\D*| ?[•·|].*)?")
_UNITS = {
    spelling: span
    for spellings, span in {
        "s sec second": timedelta(seconds=1),
        "m min minute": timedelta(minutes=1),
        "h hr hour": timedelta(hours=1),
        "d day": timedelta(days=1),
        "w wk week": timedelta(weeks=1),
    }.items()
    for spelling in spellings.split()
}
_MONTHS_IN = {"mo": 1, "month": 1, "y": 12, "yr": 12, "year": 12}
_DAYS_AGO = {"now": 0, "just now": 0, "today": 0, "yesterday": 1, "tomorrow": -1}
# Trying every language that dateparser has takes seconds, and finds dates in ordinary words.
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
_LONGEST_DATE = 200


def to_date(value: Any, locale: str | None, now: datetime, format: str | None = None) -> str | None:
    """The moment in UTC, as ISO 8601 or in a strftime `format`; null if the value names none."""
    try:
        if isinstance(value, str) and len(value) <= _LONGEST_DATE:
            moment = _from_text(" ".join(value.split()), locale, _in_utc(now))
        else:
            moment = _from_epoch(value) if type(value) in (int, float) else None
    except (OverflowError, ValueError):
        return None
    if moment is None:
        return None
    return moment.strftime(format) if format else f"{moment.isoformat()[:19]}Z"


def _from_epoch(number: float) -> datetime:
    # As seconds, 1e11 would be the year 5138: such numbers count milliseconds or microseconds.
    size = abs(number)
    return _EPOCH + timedelta(seconds=number / (1 if size < 1e11 else 1e3 if size < 1e14 else 1e6))


def _from_text(text: str, locale: str | None, now: datetime) -> datetime | None:
    if _EPOCH_TEXT.fullmatch(text):
        return _from_epoch(float(text))
    with suppress(ValueError):
        return _in_utc(datetime.fromisoformat(text))
    if iso := _ISO.search(text):
        return _in_utc(datetime.fromisoformat(iso[0]))
    if relative := _relative(text.lower(), now):
        return relative
    for numeric in _DAY_AND_MONTH.finditer(text):
        if numeric[4] or text == numeric[0] + "." * (numeric[2] == "."):  # 4.5 is a number, 4.5. a date
            time = _TIME.search(text, numeric.end())
            day = _numeric_day(numeric, locale, now)
            return _in_words(f"{day:%Y-%m-%d} {time[0]}", None, now) if time else day
    # dateparser passes over signs that it does not know, and would read $12.75 as December 1975.
    may_be_a_date = re.search(r"[^\W\d]", text) or re.fullmatch(r"\d[\d .,]*[/:-][\d .,/:+-]+", text)
    return _in_words(text, locale, now) if may_be_a_date else None


def _relative(text: str, now: datetime) -> datetime | None:
    if text in _DAYS_AGO:
        return now - timedelta(days=_DAYS_AGO[text])
    found = _AGO.fullmatch(text)
    if not found or (found.start(1) and text.startswith(("in ", "dans ", "en "))):
        return None
    count = int(found[1]) if found[1].isdigit() else 1
    unit = found[2].removesuffix("s") if len(found[2]) > 2 else found[2]
    if unit in _MONTHS_IN:
        year, month = divmod(now.year * 12 + now.month - 1 - count * _MONTHS_IN[unit], 12)
        return now.replace(year, month + 1, min(now.day, calendar.monthrange(year, month + 1)[1]))
    return now - count * _UNITS[unit] if unit in _UNITS else None


def _numeric_day(found: re.Match[str], locale: str | None, now: datetime) -> datetime:
    day, month = int(found[1]), int(found[3])
    if day != month and max(day, month) <= 12 and not locale:
        raise CommandError(
            "expression_failed",
            f'"{found[0]}" could have the day first or the month first.',
            hint="Add the site's language to the command: `locale: en-US` (month first), or en-GB, de, fr...",
        )
    if month > 12 or (day <= 12 and locale and _month_comes_first(locale)):
        day, month = month, day
    year = found[4] or str(now.year)
    return datetime.strptime(f"{year} {month} {day}", f"%{'Y' if len(year) == 4 else 'y'} %m %d").replace(
        tzinfo=UTC
    )


@cache
def _known_locale(locale: str) -> Any:
    """dateparser's data for the locale, or else for its language, or else for English."""
    from dateparser.languages.loader import default_loader

    language, _, region = locale.partition("-")
    for name in (f"{language.lower()}-{region.upper()}", language.lower()):
        with suppress(ValueError):
            return default_loader.get_locale(name)
    return default_loader.get_locale("en")


def _month_comes_first(locale: str) -> bool:
    return "MD" in _known_locale(locale).info["date_order"]


@lru_cache(maxsize=4096)
def _in_words(text: str, locale: str | None, now: datetime) -> datetime | None:
    import dateparser
    from dateparser.search import search_dates

    settings: Any = {
        "RELATIVE_BASE": now.replace(tzinfo=None),
        "TIMEZONE": "UTC",
        "RETURN_AS_TIMEZONE_AWARE": True,
        "PREFER_DAY_OF_MONTH": "first",
        "PREFER_MONTH_OF_YEAR": "first" if re.search(r"\d{4}", text) else "current",
        "PREFER_DATES_FROM": "current_period" if re.search(r"\d", text) else "past",
    }
    own = list(dict.fromkeys([_known_locale(locale or "en").shortname.split("-")[0], "en"]))
    moment = dateparser.parse(text, languages=own, settings=settings)
    if not moment and re.search(r"\d", text):
        if not locale:
            moment = dateparser.parse(text, languages=list(_COMMON_LANGUAGES), settings=settings)
        # Among other words, only what has a year is sure to be a date.
        among = [] if moment else search_dates(text, languages=own[:1], settings=settings) or []
        moment = next((date for words, date, *_ in among if _is_whole_date(words, text)), moment)
    return _in_utc(moment) if moment else None


def _is_whole_date(words: str, text: str) -> bool:
    """Of "31 Feb 2026", dateparser finds "Feb 2026"."""
    lost_its_day = words[0].isalpha() and re.search(rf"\b\d\d?\w{{0,2}}\.? {re.escape(words)}", text)
    return bool(re.search(r"\S \d{4}\b", words)) and not lost_its_day


def _in_utc(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
