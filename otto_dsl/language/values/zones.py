"""Time zones: the user's own, a site's, and those that a page names beside a time."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from otto_dsl.language.values import locales

_MAJORITY = 0.75
_SYSTEM_ZONE = "/etc/localtime"
_OFFSET = re.compile(
    r"""
    (?: (?<![a-z]) (?:gmt|utc) \ ?
      | (?<=\d:\d\d:\d\d) (?:[.,]\d+)? \ ?
      | (?<=\d:\d\d) (?=\+|-[01]\d{3})  # "10:00-11:00" is a span of time
      | (?<![^ (]) (?=[-+][01]\d:?\d\d)
    ) (?P<sign>[-+]) (?P<hours>0?\d|1[0-4]) (?:[:.]?(?P<minutes>00|30|45))? (?![\d:])
    | (?<![a-z]) (?:gmt|utc) (?![a-z]) | (?<=\d) \ ?z\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_NAME = re.compile(r"\b[A-Z][a-z]+(/[A-Z][\w-]+){1,2}|(?<![A-Za-z])[A-Z]{2,5}(?![A-Za-z])")
# They share PST and CDT with the United States, and are meant only where the locale or `timezone` says so.
_LESS_LIKELY_ZONES = ("Asia/Manila", "America/Havana")
# English abbreviations that the time zone database lacks, such as SGT and GST, are in these locales.
_ENGLISH = ("en", "en-SG", "en-MY", "en-AE")


def find(name: str) -> ZoneInfo | None:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    return None


def name_of(moment: datetime) -> str | None:
    """The name of the moment's zone, if it is one of the time zone database."""
    return moment.tzinfo.key if isinstance(moment.tzinfo, ZoneInfo) else None


@cache
def names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def of_user(variable: str | None) -> tzinfo:
    """The zone of a process whose TZ is `variable`, whatever TZ is in this one."""
    name = (_SYSTEM_ZONE if variable is None else variable).removeprefix(":")
    if os.name == "nt" and variable is None:
        import tzlocal

        return tzlocal.get_localzone()
    path = os.path.realpath(name) if os.path.isabs(name) else name
    if zone := find(re.sub(r".*/zoneinfo[^/]*/(posix/)?", "", path)):
        return zone
    from dateutil import tz

    # A copy of a zone's file, or a rule such as JST-9. What is neither means UTC, as in the C library.
    with suppress(ValueError, OSError):
        return tz.tzfile(path) if os.path.isabs(path) else tz.tzstr(name, posix_offset=True)
    return ZoneInfo("UTC")


def in_utc(clock: datetime, zone: tzinfo | None) -> datetime:
    """Of a time that comes twice, as the clocks go back, this is the first."""
    moment = datetime.combine(clock, clock.time(), zone).astimezone(UTC)
    if moment.astimezone(zone).hour != clock.hour:
        hint = "Add the site's zone to the command, as in `timezone: UTC`."
        raise locales.Unclear(f"is a time that the clocks skipped in {zone}", hint)
    return moment


class _Meaning(NamedTuple):
    zone: str
    variant: str  # "standard", "daylight" or "generic"
    offset: timedelta | None = None  # if it is the same all year

    def offset_at(self, time: datetime) -> timedelta | None:
        if self.offset is not None:
            return self.offset
        zone = ZoneInfo(self.zone)
        fits = self.variant in ("generic", "daylight" if _is_summer(zone, time) else "standard")
        return zone.utcoffset(time) if fits else None


class NamedZone(NamedTuple):
    """A zone as a page names it. The name may be in use in several places."""

    name: str
    meanings: tuple[_Meaning, ...]

    def at(self, time: datetime, locale: str | None, site_zone: str | None) -> tzinfo | None:
        """None if the name could mean several offsets."""
        offsets = {each: offset for each in self.meanings if (offset := each.offset_at(time)) is not None}
        for chosen in _narrowed(list(offsets), time, locale, site_zone):
            if len(found := {offsets[each] for each in chosen}) == 1:
                return timezone(found.pop())
        # The database has each place under its name of today, though a few have changed zones.
        votes = Counter(offset for each, offset in offsets.items() if each.offset is None)
        return next((timezone(each) for each in votes if votes[each] > _MAJORITY * len(offsets)), None)


def _narrowed(
    meanings: list[_Meaning], time: datetime, locale: str | None, site_zone: str | None
) -> Iterator[list[_Meaning]]:
    yield meanings
    yield [each for each in meanings if each.zone == site_zone]
    if locale:
        from babel.core import get_global

        territory, places = locales.territory_of(locale), get_global("zone_territories")
        canonical = get_global("zone_aliases")
        yield [each for each in meanings if places.get(canonical.get(each.zone, each.zone)) == territory]
    yield [each for each in meanings if each.zone not in _LESS_LIKELY_ZONES]
    # "Mountain Time" in July is Denver's. Phoenix would say "Mountain Standard Time".
    yield [each for each in meanings if each.variant == "generic" and _is_summer(ZoneInfo(each.zone), time)]


def _is_summer(zone: ZoneInfo, time: datetime) -> bool:
    return (zone.dst(time) or timedelta()) > timedelta()


def take_short_name(text: str, locale: str | None) -> tuple[str, NamedZone | None]:
    """The text without its offset, abbreviation or name from the database, and what that stands for."""
    zone = None
    if found := _OFFSET.search(text):
        offset = timedelta(hours=int(found["hours"] or 0), minutes=int(found["minutes"] or 0))
        zone = NamedZone(found[0], (_Meaning("", "", -offset if found["sign"] == "-" else offset),))
        # A name in brackets only repeats the offset.
        text = f"{text[: found.start()]} {re.sub(r'^ [(][^)]*[)]', '', text[found.end() :])}"
    for found in _NAME.finditer(text):
        if named := _short_name(found[0], locale):
            return f"{text[: found.start()]} {text[found.end() :]}", zone or named
    return text, zone


def take_long_name(text: str, locale: str | None) -> tuple[str, NamedZone | None]:
    """The same for a name such as "Pacific Daylight Time". The text is in lower case."""
    known = [_names_in(each, "long") for each in (locale, "en") if each]
    found = [NamedZone(name, tuple(each[name])) for each in known for name in each if name in text]
    zone = max(found, key=lambda each: len(each.name), default=None)
    return text.replace(zone.name, " ") if zone else text, zone


@lru_cache(maxsize=1024)
def _short_name(name: str, locale: str | None) -> NamedZone | None:
    if "/" in name:
        return NamedZone(name, (_Meaning(name, "generic"),)) if name in names() else None
    if name in ("AM", "PM"):
        return None
    own = _names_in(locale, "short").get(name.lower(), []) if locale else []
    meanings = _abbreviations().get(name) or own
    meanings = meanings or [
        each for other in _ENGLISH for each in _names_in(other, "short").get(name.lower(), [])
    ]
    # In Canadian French, HNE has no other meaning. In Bangladesh, BST is not London's.
    if own and not {each.zone for each in own} & {each.zone for each in meanings}:
        meanings = own
    return NamedZone(name, tuple(meanings)) if meanings else None


@cache
def _abbreviations() -> dict[str, list[_Meaning]]:
    found: dict[str, list[_Meaning]] = {}
    year = datetime.now(UTC).year
    for name in names():
        if name.startswith(
            ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Pacific/")
        ):
            zone = ZoneInfo.no_cache(name)
            for time in (datetime(year, 1, 15), datetime(year, 7, 15)):
                found.setdefault(zone.tzname(time) or "", []).append(_Meaning(name, "", zone.utcoffset(time)))
    return found


@cache
def _names_in(locale: str, width: str) -> dict[str, list[_Meaning]]:
    from babel.core import get_global

    from otto_dsl.language.values.date_words import folded

    data, known = locales.load(locale), set(names())
    groups = get_global("meta_zones")
    found: dict[str, list[_Meaning]] = {}
    for zone in sorted(known & {*groups, *data.time_zones}):
        for source in (data.meta_zones.get(groups.get(zone), {}), data.time_zones.get(zone, {})):
            for variant, name in source.get(width, {}).items():
                # Outside English, a name for the whole year is often that of a place without summer time.
                if variant != "generic" or data.language == "en":
                    found.setdefault(folded(name), []).append(_Meaning(zone, variant))
    return found
