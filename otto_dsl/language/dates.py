"""Dates as pages write them: an epoch, ISO, "3h", "5 January 2026". One that is unclear is refused."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import cache, lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from otto_dsl.language import date_words, locales, written_dates, zones
from otto_dsl.language.calendar_days import ADD_LOCALE, Unclear, gregorian_year

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_TEXT = re.compile(r"\d{9,16}(\.\d+)?")
_ISO = re.compile(
    r"\d{4}-?W?\d\d-?\d\d?(?P<time>T[\d:.,]+(Z|[-+][\d:]+)?| \d\d:\d\d(:[\d.]+(Z|[-+][\d:]+)?)?)?"
)
_HAS_TIME = re.compile(r"\d[:h時时시]|\d\.\d\d|\d ?([ap]\.?m|uhr)|noon|midnight|\d h ", re.IGNORECASE)
_UNITS = {
    spelling: unit
    for unit, spellings in {
        (0, 1): "s sec secs second seconds",
        (0, 60): "m min mins minute minutes",
        (0, 3600): "h hr hrs hour hours",
        (0, 86400): "d day days",
        (0, 7 * 86400): "w wk wks week weeks",
        (1, 0): "mo mos month months",
        (12, 0): "y yr yrs year years",
        (120, 0): "decade decades",
    }.items()
    for spelling in spellings.split()
}
_AMOUNT = re.compile(
    rf"(\d{{1,4}}(?:\.\d+)?|\ban? |\bone |\blast |\bnext |\bthis ) ?({'|'.join(_UNITS)})\b\.?"
)
_RELATIVE = re.compile(
    rf"(?P<label>\D*?)(?P<amounts>(?:{_AMOUNT.pattern}(?:,? (?:and |ago |in )?)?)+?)"
    r"(?P<end> ?ago\b[^\d•·|]*| ?(?:from now|later|left|in))?(?: ?[•·|].*)?"
)
_AHEAD = re.compile(r"\b(in (about |over |under )?(\d|an? |one )|in$|next|from now|later$|left$)|^\+")
# Trying every language that dateparser has takes seconds, and finds dates in ordinary words.
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
_SAYS_UTC = re.compile(r"(?<!%)Z$|UTC|GMT|\+00:?00")
MAX_DATE_LENGTH = 200


class _Setting(NamedTuple):
    locale: str | None
    now: datetime  # in the site's zone
    site_zone: str | None


def to_date(
    value: Any, locale: str | None, now: datetime, format: str | None = None, timezone: str | None = None
) -> str | None:
    """A day as YYYY-MM-DD, a moment as ISO 8601 in UTC, or null if the value names neither.

    `now` is in the user's zone. That is also the site's, unless it has a `timezone`. A strftime `format`
    writes the time in the site's zone.
    """
    found = read_date(value, locale, now, timezone)
    if found is None:
        return None
    if not isinstance(found, datetime):
        return found.strftime(format) if format else found.isoformat()
    if not format:
        return f"{found.isoformat()[:19]}Z"
    zone = UTC if _SAYS_UTC.search(format) else ZoneInfo(timezone) if timezone else now.tzinfo
    return found.astimezone(zone).strftime(format)


def read_date(value: Any, locale: str | None, now: datetime, timezone: str | None = None) -> date | None:
    """A day, or a `datetime` in UTC."""
    try:
        if isinstance(value, str) and len(value) <= MAX_DATE_LENGTH:
            there = now.astimezone(ZoneInfo(timezone)) if timezone else now
            return _from_text(date_words.plain(value), _Setting(locale, there, timezone))
        return _from_epoch(value) if type(value) in (int, float) else None
    except Unclear as unclear:
        raise locales.unreadable(value, *unclear.args) from None
    except (OverflowError, ValueError):
        return None


def names_month(text: str, locale: str | None) -> bool:
    """Whether the text names a whole month, as "May", "mai 2026" and "05/2026" do, and no day of it."""
    tokens = date_words.tokens_of(date_words.folded(text), locale)
    has_year = bool(re.search(r"(?<!\d)\d{4}(?!\d)", text))
    has_day = any(
        len(each.values) == 4 if each.kind == "digits" else each.kind == "number" and len(each.values[0]) < 3
        for each in tokens
    )
    return not has_day and (has_year or any(each.kind == "month" for each in tokens))


def _from_epoch(number: float) -> datetime:
    # As seconds, 1e11 would be the year 5138: such numbers count milliseconds or microseconds.
    size = abs(number)
    return _EPOCH + timedelta(seconds=number / (1 if size < 1e11 else 1e3 if size < 1e14 else 1e6))


def _from_text(text: str, setting: _Setting) -> date | None:
    if _EPOCH_TEXT.fullmatch(text):
        return _from_epoch(float(text))
    if iso := _ISO.fullmatch(text):
        with suppress(ValueError):
            found = datetime.fromisoformat(text)
            if gregorian_year(found.year, setting.locale) == found.year:
                return _in_utc(found, found.tzinfo or setting.now.tzinfo) if iso["time"] else found.date()
    if text.isdigit():
        return None
    return _relative(text.lower(), setting.now) or _written(text, setting)


def _written(text: str, setting: _Setting) -> date | None:
    locale, zone = setting.locale, None
    has_time = _HAS_TIME.search(text)
    if has_time:
        text, zone = zones.take_short_name(text, locale)
    # 4.5 is a number, and 4.5. a date.
    text = re.sub(r"(?<![\d.])(?<!\d\. )(\d\d?)\. ?(\d\d?)\.(?=$|,? \d\d?:|, )", r"\1/\2", text.lower())
    tokens = date_words.tokens_of(text, locale)
    kinds = {each.kind for each in tokens}
    # German "Morgen" is a part of the day, and also tomorrow.
    has_unknown_words = "word" in kinds or kinds == {"period"}
    if has_time and has_unknown_words:
        text, named = zones.take_long_name(text, locale)
        tokens, zone = date_words.tokens_of(text, locale), zone or named
    try:
        if found := _from_tokens(tokens, zone, setting):
            return found
    except Unclear:
        if has_unknown_words and (found := _translated(text, zone, setting)):
            return found
        raise
    return _translated(text, zone, setting) if has_unknown_words else None


def _from_tokens(
    tokens: list[date_words.Token], zone: zones.NamedZone | None, setting: _Setting
) -> date | None:
    found = written_dates.read(tokens, setting.locale, setting.now.date())
    if found is None or found.time is None:
        return found and found.day
    clock = datetime.combine(found.day, found.time)
    if zone is None:
        return _in_utc(clock, setting.now.tzinfo)
    offset = zone.at(clock, setting.locale, setting.site_zone)
    if offset is None:
        hint = "Add the site's zone to the command, as in `timezone: Asia/Kolkata`, or its `locale`."
        raise Unclear(f'has the zone "{zone.name}", which could mean more than one offset', hint)
    return _in_utc(clock, offset)


def _in_utc(clock: datetime, zone: tzinfo | None) -> datetime:
    """Of a time that comes twice, as the clocks go back, this is the first."""
    moment = clock.replace(tzinfo=zone).astimezone(UTC)
    if moment.astimezone(zone).time() != clock.time():
        hint = "Add the site's zone to the command, as in `timezone: UTC`."
        raise Unclear(f"is a time that the clocks skipped in {zone}", hint)
    return moment


def _relative(text: str, now: datetime) -> datetime | None:
    """English such as "3h", "2 days ago", "in 1 hour 5 minutes" and "last month"."""
    if text in ("now", "just now"):
        return now.astimezone(UTC)
    found = _RELATIVE.fullmatch(text)
    if not found:
        return None
    said = text[: max(found.end("amounts"), found.end("end"))]
    is_ahead, is_past = _AHEAD.search(said), re.search(r"(?<![a-z])ago\b|^-\d", said)
    # Without "ago" or "in", a word that otto does not know may be either, in another language.
    is_bare = re.fullmatch(r"([a-z]+ed:? |.*[•·|] ?)?", found["label"])
    if (is_ahead and is_past) or not (is_ahead or is_past or is_bare):
        return None
    months, seconds = 0.0, 0.0
    for amount, unit in _AMOUNT.findall(found["amounts"]):
        count = (float(amount) if amount[0].isdigit() else amount != "this ") * (1 if is_ahead else -1)
        months, seconds = months + count * _UNITS[unit][0], seconds + count * _UNITS[unit][1]
    if months % 1 or re.search(r"\b(half|couple|few|quarter)\b", found["label"]):
        return None
    if months:
        year, month = divmod(now.year * 12 + now.month - 1 + int(months), 12)
        now = now.replace(year, month + 1, min(now.day, calendar.monthrange(year, month + 1)[1]))
    return now.astimezone(UTC) + timedelta(seconds=seconds)


def _translated(text: str, zone: zones.NamedZone | None, setting: _Setting) -> date | None:
    """dateparser knows everyday words that Babel lacks. It only translates here, as it guesses at dates."""
    found = set()
    for english in _translations(text, setting.locale):
        with suppress(Unclear):
            # The text names a day, such as "hier" in "hier à 17h", if the number of days is not in it.
            day = re.fullmatch(r"(\d day ago|in \d day)(?: (\d+) hour)?", english)
            if day and len(re.findall(r"\d+", text)) == bool(day[2]):
                moment, english = None, f"{day[1]} {day[2]}:00" if day[2] else english
            else:
                moment = _relative(english, setting.now)
            found.add(moment or _from_tokens(date_words.tokens_of(english, None), zone, setting))
    found.discard(None)
    if len(found) > 1:
        raise Unclear("is a different date in different languages", ADD_LOCALE)
    return found.pop() if found else None


@lru_cache(maxsize=4096)
def _translations(text: str, locale: str | None) -> tuple[str, ...]:
    from dateparser.conf import settings
    from dateparser.date import sanitize_date
    from dateparser.utils import normalize_unicode

    text = normalize_unicode(sanitize_date(text))

    def translate(languages: tuple[str, ...]) -> Iterator[str]:
        for translator in filter(None, map(_translator, languages)):
            if translator.is_applicable(text, settings=settings):
                yield " ".join(translator.translate(text, settings=settings).split())

    if locale:
        return tuple(translate((locale,)))
    return tuple(translate(_COMMON_LANGUAGES)) if re.search(r"\d", text) else ()


@cache
def _translator(locale: str) -> Any:
    from dateparser.languages.loader import default_loader

    known = locales.load(locale)
    for name in (f"{known.language}-{known.script}", known.language):
        with suppress(ValueError):
            return default_loader.get_locale(name)
    return None
