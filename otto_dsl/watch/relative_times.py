"""Telling whether two texts differ only because time has passed, as "3 hours ago" and "4 hours ago" do."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Literal

from otto_dsl.browser.network.text_search import Search
from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import dates, locales, relative_dates

_MARK, _FUTURE_MARK = "\0", "\1"
_UNIT = rf"(?:{'|'.join(sorted(relative_dates.UNITS, key=len, reverse=True))})\b\.?"
_ABOUT = r"(?:(?:about|over|almost|under|less than|more than) )?"
_AMOUNT = rf"(?:\d+(?:\.\d+)? ?|an? |one |a few ){_UNIT}"
_AMOUNTS = rf"{_ABOUT}{_AMOUNT}(?:,? (?:and )?{_AMOUNT})*"
_PAST = re.compile(
    rf"\b(?:{_AMOUNTS} ago|(?:a )?moments? ago|(?:just )?now|today|yesterday"
    r"|(?:last|this) (?:week|month|year))\b"
)
_FUTURE = re.compile(rf"\bin {_AMOUNTS}|\b{_AMOUNTS} (?:left|remaining|from now)\b")
# "3h" can also be a duration, and "5m" a length. So it is a time only in a field with such a name.
_SHORT = re.compile(rf"\b{_AMOUNT}")
_TIME_FIELD = re.compile(
    r"(?i:(?<![a-z])(?:age|ago|when|date)(?![a-z])|posted|created|updated|published|modified|edited|seen|timestamp)"
    r"|(?<=[a-z])(?:Age|Ago|Date)(?![a-z])"
)
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr", "sv", "ja", "ko", "zh")
# Babel can write "3 days ago" in each language, but not these.
_OTHER_WORDS = (
    *("jetzt", "gerade eben", "heute", "gestern", "vorgestern", "maintenant", "aujourd’hui", "avant-hier"),
    *(
        "hier",
        "ahora",
        "hoy",
        "ayer",
        "oggi",
        "ieri",
        "hoje",
        "ontem",
        "vandaag",
        "gisteren",
        "сегодня",
        "вчера",
    ),
)
_SECONDS: dict[Literal["second", "minute", "hour", "day", "week", "month", "year"], int] = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86400,
    "week": 7 * 86400,
    "month": 30 * 86400,
    "year": 365 * 86400,
}
# With these, each plural form and each number of digits appears.
_COUNTS = (1, 2, 3, 5, 11, 21, 22, 100, 101, 102)
_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)


@lru_cache(maxsize=4096)
def only_time_passed(old: str, new: str, field: str, elapsed: float, locale: str | None) -> bool:
    """`elapsed` is the number of seconds between the two readings."""
    before, ahead_before = _masked(old, field, locale)
    if _MARK not in before and not ahead_before:
        return False
    after, ahead_after = _masked(new, field, locale)
    if before == after:
        return all(_counts_down(*pair, elapsed) for pair in zip(ahead_before, ahead_after, strict=False))
    # Many sites show a date in place of a relative time, once that is some days old.
    return before == _MARK and _MARK not in after and not ahead_after and is_date(new, locale)


def is_relative(text: str, field: str, locale: str | None) -> bool:
    masked, ahead = _masked(text, field, locale)
    return _MARK in masked or bool(ahead)


def is_date(text: str, locale: str | None) -> bool:
    with suppress(CommandError):
        return dates.read_date(text, locale, datetime.now(UTC)) is not None
    return False


def _masked(text: str, field: str, locale: str | None) -> tuple[str, list[str]]:
    """The text with a mark for each relative time, and those of the times that are in the future."""
    text, ahead = " ".join(text.lower().split()), []
    # These tests spare most texts the slower patterns.
    if "in " in text or " left" in text or " remaining" in text or " from now" in text:
        ahead, text = _FUTURE.findall(text), _FUTURE.sub(_FUTURE_MARK, text)
    if "ago" in text or "now" in text or "day" in text or "last " in text or "this " in text:
        text = _PAST.sub(_MARK, text)
    for start, length in reversed(_foreign_times(_searchable(text), locale)):
        text = text[:start] + _MARK + text[start + length :]
    return _SHORT.sub(_MARK, text) if _is_time_field(field) else text, ahead


@lru_cache(maxsize=4096)
def _foreign_times(searchable: str, locale: str | None) -> list[tuple[int, int]]:
    """The start and length of each. Many of a column's values differ only in their digits."""
    data = searchable.encode()
    matches = _other_languages(locale).matches(data)
    return [(len(data[:offset].decode()), len(phrase)) for phrase, offset, _ in matches]


def _searchable(text: str) -> str:
    """Of the same length, with each digit as 0, and without halves of surrogate pairs."""
    return text.encode(errors="replace").translate(_ZEROS).decode()


@cache
def _is_time_field(field: str) -> bool:
    return bool(_TIME_FIELD.search(field))


def _counts_down(old: str, new: str, elapsed: float) -> bool:
    """A delivery that was "in 2 days" and is now "in 9 days" has changed."""
    (before, old_unit), (after, new_unit) = _seconds_in(old), _seconds_in(new)
    return after <= before and abs(before - after - elapsed) <= max(old_unit, new_unit) + _SECONDS["minute"]


def _seconds_in(text: str) -> tuple[float, float]:
    """The length of time, and that of its smallest unit."""
    total, unit = 0.0, 0
    for count, name in re.findall(rf"(?:(\d+(?:\.\d+)?) ?|\b(?:an?|one|few) )({_UNIT})", text):
        months, seconds = relative_dates.UNITS[name.rstrip(".")]
        unit = months * _SECONDS["month"] + seconds
        total += float(count or 1) * unit
    return total, unit


@cache
def _other_languages(locale: str | None) -> Search:
    """Finds times in the past, as Unicode's locale data writes them. Each digit is 0."""
    from babel.dates import format_timedelta

    phrases = {
        format_timedelta(
            -count * seconds, unit, threshold=1000, add_direction=True, format=style, locale=language
        )
        for language in map(locales.load, filter(None, (locale, *_COMMON_LANGUAGES)))
        for unit, seconds in _SECONDS.items()
        for style in ("long", "short")
        for count in _COUNTS
    }
    written = {_searchable(" ".join(each.lower().split())) for each in (*phrases, *_OTHER_WORDS)}
    written |= {each.replace("0 ", "0") for each in written}
    # Some short forms, such as "-3 h", are also plain amounts.
    return Search(each for each in written if each[0] not in "-−")
