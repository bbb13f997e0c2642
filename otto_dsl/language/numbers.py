"""Numbers as pages write them: "1,234 points", "1.2k", "1.299,00 €"."""

from __future__ import annotations

import math
import re
from decimal import Decimal
from typing import Any

from otto_dsl.errors import CommandError

_NUMBER = re.compile(
    r"""
    (?P<minus> (?<![\w%]) [-−–] (?: [A-Z]{0,2}[$€£¥₹₽₩]\s? )? )?
    (?P<digits>
        \d{1,3} (?: [ \u00a0\u202f\u2009'’]\d{3} (?!\d) )+ (?: [.,]\d+ )?
      | \d+ (?: [.,]\d+ )*+
      | (?<![\w.]) \.\d+
    )
    (?: [eE] (?P<exponent> [-+]?\d{1,3} ) \b
      | (?P<scale> \s?[kKM] | B | m(?!\ ago) | \s?(?i: bn | thousand | million | billion | mio | mrd ) )
        (?![\w/])
      | (?P<myriad> [万萬億亿] )
    )?
    """,
    re.VERBOSE,
)
_POWERS = {"k": 3, "thousand": 3, "m": 6, "million": 6, "mio": 6, "b": 9, "bn": 9, "billion": 9, "mrd": 9}
_POWERS |= {"万": 4, "萬": 4, "億": 8, "亿": 8}
_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")
_DECIMAL_COMMA = re.compile(
    r"(?!(de|it)-ch|es-(mx|us|pr|do|gt|hn|ni|pa|pe|sv))"
    r"(az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|lv|mk|nb|nl|nn|no|pl|pt|ro|ru"
    r"|sk|sl|sq|sr|sv|tr|uk|uz|vi)\b",
    re.IGNORECASE,
)
# Where the currency follows the amount, a point mostly marks thousands.
_THOUSANDS_OR_NOT = re.compile(r"[1-9]\d{0,2}\.\d{3}(,-|\s?(€|₫|₺|(EUR|kr|zł|Kč|Ft|lei|TL)\b))")
# How accounts write an amount below zero. "(12)" without a currency is a count.
_DEBIT = re.compile(r"\([A-Z]{0,2}[$€£¥₹] ?[\d.,]+\)|[$€£¥₹] ?\([\d.,]+\)|[$€£¥₹]?[\d.,]+[.,]\d\d ?-")
_MOST_DIGITS = 100


def to_number(value: Any, locale: str | None = None) -> int | float | None:
    """The first number in the text, or null if it has none."""
    if not isinstance(value, str):
        return +value if isinstance(value, int | float) else None
    found = _NUMBER.search(value)
    if not found or len(found["digits"]) > _MOST_DIGITS:
        return None
    if not locale and _THOUSANDS_OR_NOT.match(value, found.start("digits")):
        hint = "Add the site's language to the command: `locale: de` (thousands), or en (a decimal point)."
        message = f'The point in "{found["digits"]}" could mark thousands or decimals.'
        raise CommandError("expression_failed", message, hint=hint)
    digits = _plain(re.sub(r"[^\d.,]", "", found["digits"]), locale)
    if digits is None:
        return None
    scale = (found["scale"] or found["myriad"] or "").strip().lower()
    is_negative = found["minus"] or _DEBIT.fullmatch(value.strip())
    number = Decimal(f"{'-' if is_negative else ''}{digits}e{found['exponent'] or _POWERS.get(scale, 0)}")
    if not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(number)


def _plain(digits: str, locale: str | None) -> str | None:
    """The digits without grouping and with a decimal point; None for what is no number, such as 1.2.3."""
    marks = re.findall("[.,]", digits)
    if not marks:
        return digits
    last = marks[-1]
    whole, _, fraction = digits.rpartition(last)
    grouping = "." if locale and _DECIMAL_COMMA.match(locale) else ","
    if len(set(marks)) == 1 and (len(marks) > 1 or last == grouping) and _GROUPED.fullmatch(digits):
        return digits.replace(last, "")
    if last in whole or not _GROUPED.fullmatch(whole or "0"):
        return None
    return f"{re.sub('[.,]', '', whole)}.{fraction}"
