"""A date in the words of any language: its zone is taken out, and the rest read, or else translated first."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from otto_dsl.language.values import date_words, locales, relative_dates, written_dates, zones
from otto_dsl.language.values.calendar_days import ADD_LOCALE
from otto_dsl.language.values.locales import Unclear

# Trying every language that dateparser has takes seconds, and finds dates in ordinary words.
_COMMON_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "ru", "ja", "zh")
_HAS_TIME = re.compile(r"\d[:h時时시]|\d\.\d\d|\d ?([ap]\.?m|uhr)|noon|midnight|\d h ", re.IGNORECASE)


class DateContext(NamedTuple):
    locale: str | None
    now: datetime  # in the site's zone
    site_zone: str | None


def read(text: str, context: DateContext) -> date | None:
    text = date_words.plain(text)
    if text.isdigit():
        return None
    if moment := relative_dates.read(text.lower(), context.now):
        return moment
    locale, zone = context.locale, None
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
        if found := _from_tokens(tokens, zone, context):
            return found
    except Unclear:
        if has_unknown_words and (found := _translated(text, zone, context)):
            return found
        raise
    return _translated(text, zone, context) if has_unknown_words else None


def _from_tokens(
    tokens: list[date_words.Token], zone: zones.NamedZone | None, context: DateContext
) -> date | None:
    found = written_dates.read(tokens, context.locale, context.now.date())
    if found is None or found.time is None:
        return found and found.day
    clock = datetime.combine(found.day, found.time)
    if zone is None:
        return zones.in_utc(clock, context.now.tzinfo)
    offset = zone.at(clock, context.locale, context.site_zone)
    if offset is None:
        hint = "Add the site's zone to the command, as in `timezone: Asia/Kolkata`, or its `locale`."
        raise Unclear(f'has the zone "{zone.name}", which could mean more than one offset', hint)
    return zones.in_utc(clock, offset)


def names_month(text: str, locale: str | None) -> bool:
    """Whether the text names a whole month, as "May", "mai 2026" and "05/2026" do, and no day of it."""
    tokens = date_words.tokens_of(date_words.folded(text), locale)
    has_year = bool(re.search(r"(?<!\d)\d{4}(?!\d)", text))
    has_day = any(
        len(each.values) == 4 if each.kind == "digits" else each.kind == "number" and len(each.values[0]) < 3
        for each in tokens
    )
    return not has_day and (has_year or any(each.kind == "month" for each in tokens))


def _translated(text: str, zone: zones.NamedZone | None, context: DateContext) -> date | None:
    """dateparser knows everyday words that Babel lacks. It only translates here, as it guesses at dates."""
    found = set()
    for english in _translations(text, context.locale):
        with suppress(Unclear):
            # The text names a day, such as "hier" in "hier à 17h", if the number of days is not in it.
            day = re.fullmatch(r"(\d day ago|in \d day)(?: (\d+) hour)?", english)
            if day and len(re.findall(r"\d+", text)) == bool(day[2]):
                moment, english = None, f"{day[1]} {day[2]}:00" if day[2] else english
            else:
                moment = relative_dates.read(english, context.now)
            found.add(moment or _from_tokens(date_words.tokens_of(english, None), zone, context))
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
