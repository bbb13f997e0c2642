"""Locales, by the names that commands give them. Babel is imported only when a command needs it."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from babel import Locale

# Characters without width, such as the marks of writing direction that surround numbers in Arabic.
INVISIBLE = re.compile("[\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
MAX_SIMILAR_LOCALES = 10


@lru_cache(maxsize=2048)
def find(name: str) -> Locale | None:
    """None for a name that Babel has no data for, even if it has data for the language elsewhere."""
    from babel import Locale, UnknownLocaleError
    from babel.core import get_global, parse_locale

    try:
        found, territory = Locale.parse(name, sep="-"), parse_locale(name, sep="-")[1]
    except (ValueError, UnknownLocaleError):
        return None
    if territory in (None, found.territory):
        return found
    return found if found.territory in get_global("territory_aliases").get(territory, ()) else None


def similar_locales(name: str) -> list[str]:
    """Some locales of the same language, or else of the country that the name may be meant for."""
    from babel.localedata import locale_identifiers

    first = name.partition("-")[0]
    known = sorted(each.replace("_", "-") for each in locale_identifiers() if each.count("_") == 1)
    same = [each for each in known if each.startswith(f"{first.lower()}-")]
    if len(same) > MAX_SIMILAR_LOCALES:
        return [first.lower(), *(each for each in same if each[-2:] in ("US", "GB", "ES", "MX", "FR", "CA"))]
    return same or [str(each).replace("_", "-") for each in [find(f"und-{first}")] if each]


def load(name: str) -> Locale:
    found = find(name)
    if found is None:
        raise CommandError("expression_failed", f'"{name}" is not a known locale.')
    return found


def territory_of(name: str) -> str | None:
    """The locale's own country, or else the one in which its language is most used."""
    from babel.core import get_global, parse_locale

    locale = load(name)
    return locale.territory or parse_locale(get_global("likely_subtags").get(locale.language, "und"))[1]


class Unclear(Exception):
    """Why a value cannot be read for certain, and what to do about it."""


def unreadable(text: str, cause: str, hint: str) -> CommandError:
    """The error for a value that cannot be read for certain."""
    shown = " ".join(text.split())
    shown = shown if len(shown) <= 80 else f"{shown[:79]}…"
    return CommandError("expression_failed", f'"{shown}" {cause}.', hint=hint)
