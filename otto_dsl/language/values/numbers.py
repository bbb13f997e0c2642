"""Numbers as pages write them: "1,234 points", "1.2k", "1.299,00 €". One that is unclear is refused."""

import math
import re
import unicodedata
from decimal import Context, Decimal
from functools import cache
from typing import Any

from otto_dsl.language.values import locales
from otto_dsl.language.values.locales import Unclear, unreadable
from otto_dsl.language.values.number_context import NumberContext, context_of

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NUMBER = re.compile(
    rf"""
    (?P<digits>
        \d{{1,3}} (?: [ '،⹁٬]\d{{3}} (?!\d) )+ (?: [.,٫]\d+ )?
      | \d+ (?: [.,٫٬]\d+ )*+
      | (?<![^\s$€£(+-]) [.,]\d+ (?![.,]?\d)
      | (?=[¼-¾⅐-⅞])
    )
    (?: [eE] (?P<exponent> [-+]?\d{{1,3}} ) \b | (?P<raised> [{_RAISED}]+ ) | \ ? (?P<fraction> [¼-¾⅐-⅞] ) )?
    """,
    re.VERBOSE,
)
_PLAIN_FORMS = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("−–—‒‐‑﹣－", "-")
    | dict(zip("，．（）’ʼｋＫＭ", ",.()''kKM", strict=True))
)
# Digits that are not a second number: a footnote, the power in a unit, the top of a scale of ratings.
_NOT_A_NUMBER = re.compile(
    r"(?<=\S) ?\[\d{1,3}\]|(?<=[ ck\d]m|ft)[23]\b| out of \d+\b|(?<=[.,]\d) ?/ ?(5|10)\b"
)
_CENTS_AFTER_EURO = re.compile(r"(?<![\d.,])(\d+) ?€ ?(\d\d)\s*$")
_GROUPED = re.compile(r"\d+|(?!0)\d{1,3}(?:[.,]\d{2,3})*[.,]\d{3}")
_PICK_ONE = r"Pick the number with `match`, as in match: '\$([\d,.]+)', or with a narrower target."
MAX_DIGITS = 100
MAX_NUMBERS = 4
_EXACT = Context(prec=2 * MAX_DIGITS)


def to_number(value: Any, locale: str | None = None) -> int | float | None:
    """The number in the text, or null if it has none."""
    if not isinstance(value, str):
        return +value if isinstance(value, int | float) else None
    text = value if value.isascii() else locales.INVISIBLE.sub("", value).translate(_PLAIN_FORMS)
    found = _NUMBER.search(text)
    if not found:
        return None
    try:
        if _NUMBER.search(text, found.end()):
            number = _only_number(text, locale)
        else:
            number = _read(found, context_of(text[: found.start()], text[found.end() :], locale), locale)
    except Unclear as unclear:
        raise unreadable(value, *unclear.args) from None
    if number is None or not math.isfinite(number):
        return None
    return int(number) if number == int(number) else float(number)


def _only_number(text: str, locale: str | None) -> Decimal | None:
    """For text with several runs of digits. Shops repeat a price for screen readers."""
    text = _CENTS_AFTER_EURO.sub(r"\1,\2 €", _NOT_A_NUMBER.sub("", text))
    gaps = _NUMBER.split(text, MAX_NUMBERS)[:: _NUMBER.groups + 1]
    if len(gaps) <= MAX_NUMBERS:
        contexts = [context_of(*pair, locale) for pair in zip(gaps, gaps[1:], strict=False)]  # noqa: RUF007
        if len(contexts) == 1 or any(each.is_money for each in contexts):
            numbers = {_read(*pair, locale) for pair in zip(_NUMBER.finditer(text), contexts, strict=True)}
            if len(numbers) == 1:
                return numbers.pop()
    raise Unclear("has more than one number", _PICK_ONE)


def _read(found: re.Match[str], context: NumberContext, locale: str | None) -> Decimal | None:
    written, exponent, raised, fraction = found.groups()
    if len(written) > MAX_DIGITS:
        return None
    digits = written if written.isdecimal() else _plain(written, context, locale)
    if digits is None:
        return None
    if raised:
        if not (context.is_money and len(raised) == 2 and "." not in digits):
            raise Unclear(
                "has raised digits, which could be a footnote, a power or cents",
                "To leave a footnote out, give the field `without: sup`.",
            )
        digits += f".{unicodedata.normalize('NFKC', raised)}"
    sign, power = context.sign_and_power(digits)
    number = Decimal(f"{digits or 0}e{int(exponent or 0) + power}")
    if fraction:
        number = _EXACT.add(number, Decimal(unicodedata.numeric(fraction)).scaleb(power))
    return number.copy_negate() if sign < 0 else number


def _plain(written: str, context: NumberContext, locale: str | None) -> str | None:
    """The digits without grouping and with a decimal point; None if it is not a number, such as 1.2.3."""
    digits = re.sub("[ '،⹁٬]", "", written)
    if "٫" in digits:
        return digits.replace("٫", ".") if re.fullmatch(r"\d+٫\d+", digits) else None
    at = max(digits.rfind("."), digits.rfind(","))
    if at < 0:
        return digits
    whole, mark, fraction = digits[:at], digits[at], digits[at + 1 :]
    if whole.isdecimal() or not whole:
        could_group = len(fraction) == 3 and 0 < at <= 3 and int(whole[0]) > 0
        return whole + fraction if could_group and _groups(mark, context, locale) else f"{whole}.{fraction}"
    if mark in whole:
        return (
            digits.replace(mark, "")
            if len(set(digits) & {*".,"}) == 1 and _GROUPED.fullmatch(digits)
            else None
        )
    return (
        f"{whole.replace(',' if mark == '.' else '.', '')}.{fraction}" if _GROUPED.fullmatch(whole) else None
    )


def _groups(mark: str, context: NumberContext, locale: str | None) -> bool:
    """Whether the only mark, which has three digits after it, separates thousands."""
    if locale:
        return mark != _decimal_mark(locale)
    # "1,799 €" is how the price of fuel is written in much of Europe.
    if context.is_money if mark == "." else context.ends_in_euro:
        raise Unclear(
            f"has a {'point' if mark == '.' else 'comma'} that could mark thousands or decimals",
            "Add the site's language to the command: `locale: de` for a decimal comma, or en-US for a point.",
        )
    return mark == ","


@cache
def _decimal_mark(locale: str) -> str:
    return str(locales.load(locale).number_symbols["latn"]["decimal"])
