"""Dates as pages write them: an epoch, ISO, "3h", "5 January 2026". One that is unclear is refused."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from otto_dsl.language.values import calendar_days, zones
from otto_dsl.language.values.date_format import format_date
from otto_dsl.language.values.locales import Unclear, unreadable
from otto_dsl.language.values.relative_dates import RelativeMoment

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_EPOCH_TEXT = re.compile(r"\d{9,16}(\.\d+)?")
_ISO = re.compile(
    r"\d{4}-?W?\d\d-?\d\d?(?P<time>T[\d:.,]+(Z|[-+][\d:]+)?| \d\d:\d\d(:[\d.]+(Z|[-+][\d:]+)?)?)?"
)
_DIGITS = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4})")
_SAYS_UTC = re.compile(r"(?<!%)Z$|UTC|GMT|\+00:?00")
MAX_DATE_LENGTH = 200


class RelativeTime(str):
    """A date that was worked out from text such as "3 hours ago". It differs from one run to the next."""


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
        return format_date(found, format) if format else found.isoformat()
    text = RelativeTime if isinstance(found, RelativeMoment) else str
    if not format:
        return text(f"{found.isoformat()[:19]}Z")
    zone = UTC if _SAYS_UTC.search(format) else ZoneInfo(timezone) if timezone else now.tzinfo
    return text(format_date(found.astimezone(zone), format))


def read_date(value: Any, locale: str | None, now: datetime, timezone: str | None = None) -> date | None:
    """A day, or a `datetime` in UTC."""
    try:
        if isinstance(value, str) and len(value) <= MAX_DATE_LENGTH:
            return _from_text(value.strip(), locale, now, timezone)
        return _from_epoch(value) if type(value) in (int, float) else None
    except Unclear as unclear:
        raise unreadable(value, *unclear.args) from None
    except (OverflowError, ValueError):
        return None


def _from_epoch(number: float) -> datetime:
    # As seconds, 1e11 would be the year 5138: such numbers count milliseconds or microseconds.
    size = abs(number)
    return _EPOCH + timedelta(seconds=number / (1 if size < 1e11 else 1e3 if size < 1e14 else 1e6))


def _from_text(text: str, locale: str | None, now: datetime, timezone: str | None) -> date | None:
    """The commonest forms need no words, and so none of the modules that know them."""
    if timezone:
        now = now.astimezone(ZoneInfo(timezone))
    if iso := _ISO.fullmatch(text):
        try:
            found = datetime.fromisoformat(text)
        except ValueError:
            pass
        else:
            if calendar_days.gregorian_year(found.year, locale) == found.year:
                if not iso["time"]:
                    return found.date()
                return found.astimezone(UTC) if found.tzinfo else zones.in_utc(found, now.tzinfo)
    if digits := _DIGITS.fullmatch(text):
        if digits[4] == "0000":
            return None
        readings = calendar_days.parts_of_digits(digits.group(2, 1, 3, 4), locale)
        return calendar_days.day_of(readings, set(), locale, now.date())
    if _EPOCH_TEXT.fullmatch(text):
        return _from_epoch(float(text))
    return _in_words(text, locale, now, id(now.tzinfo), timezone)


@lru_cache(maxsize=4096)
def _in_words(text: str, locale: str | None, now: datetime, _zone: int, timezone: str | None) -> date | None:
    """`_zone` is for the cache, to which the same moment in two zones is equal."""
    from otto_dsl.language.values import date_text

    return date_text.read(text, date_text.DateContext(locale, now, timezone))
