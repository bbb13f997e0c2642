"""A number or a duration as its Excel format shows it, with a decimal point and commas between thousands."""

import operator
import re
from datetime import timedelta
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import NamedTuple

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]|general|h+|m+|s+|am/pm|e[-+]|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
# What each digit placeholder shows where the number has no digit.
_PLACEHOLDERS = {"0": "0", "#": "", "?": " "}
_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}


class UnsupportedFormat(Exception):
    """Fractions and scientific notation."""


class _Section(NamedTuple):
    tokens: list[str]
    condition: tuple[str, float] | None


def format_number(number: float, code: str) -> str:
    tokens, sign = _section_for(number, code)
    value = abs(Decimal(f"{number:.15g}"))
    kinds = {token.lower() for token in tokens}
    if kinds & {"e+", "e-"} or {"/", "?"} <= kinds:
        raise UnsupportedFormat
    if kinds & {"general", "@"}:
        shown = (f"{value:f}" if each.lower() in ("general", "@") else _literal(each) for each in tokens)
        return sign + "".join(shown)
    point = tokens.index(".") if "." in tokens else len(tokens)
    before, after = tokens[:point], tokens[point + 1 :]
    if after and not _PLACEHOLDERS.keys() & before:
        before.append("#")  # .00 shows the whole part too
    pattern = "".join("0" if each in _PLACEHOLDERS else each if each in ",." else "x" for each in tokens)
    # Each comma straight after the last digit divides by a thousand.
    thousands = sum(map(len, re.findall(r"0(,+)(?![0,])", pattern)))
    places = sum(token in _PLACEHOLDERS for token in after)
    value = value.scaleb(2 * tokens.count("%") - 3 * thousands + places).to_integral_value(ROUND_HALF_UP)
    whole, fraction = divmod(int(value), 10**places)
    text = _whole_part(before, whole, is_grouped="0,0" in pattern)
    if point < len(tokens):
        text += "." + _fraction_part(after, f"{fraction:0{places}}".rstrip("0"))
    return (sign if value else "") + text.strip()


def format_duration(duration: timedelta, code: str) -> str:
    """For formats such as [h]:mm and mm:ss.0. A unit in brackets goes past 24 or 60."""
    tokens, sign = _section_for(duration.total_seconds(), code)
    places = tokens.count("0")
    exact = abs(Decimal(str(duration.total_seconds()))).scaleb(places).to_integral_value(ROUND_HALF_UP)
    seconds, fraction = divmod(int(exact), 10**places)
    digits = iter(f"{fraction:0{places}}")

    def shown(token: str) -> str:
        if not (unit := re.fullmatch(r"(\[?)(h+|m+|s+)]?", token.lower())):
            return next(digits) if token == "0" else _literal(token)
        count = seconds // _SECONDS_IN[unit[2][0]]
        return str(count if unit[1] else count % (24 if "h" in unit[2] else 60)).zfill(len(unit[2]))

    return sign + "".join(map(shown, tokens)).strip()


@cache
def _sections(code: str) -> list[_Section]:
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append(token)
    conditions = (next(filter(None, map(_CONDITION.fullmatch, tokens)), None) for tokens in parts)
    sections = [
        _Section(tokens, (found[1], float(found[2])) if found else None)
        for tokens, found in zip(parts, conditions, strict=True)
    ]
    # A last section with @ is for text.
    return sections[:-1] if sections[1:] and "@" in parts[-1] else sections[:3]


def _section_for(number: float, code: str) -> tuple[list[str], str]:
    """The tokens that apply, and the sign to put before them. A section for negative numbers has its own."""
    sections, sign = _sections(code), "-" if number < 0 else ""
    if any(each.condition for each in sections):
        for tokens, condition in sections:
            if not condition or _COMPARISONS[condition[0]](number, condition[1]):
                return tokens, "" if condition == ("<", 0) else sign
        raise UnsupportedFormat
    place = 1 if number < 0 else 2 if number == 0 else 0
    return (sections[place].tokens, "") if place < len(sections) else (sections[0].tokens, sign)


def _whole_part(tokens: list[str], whole: int, is_grouped: bool) -> str:
    """Placeholders are filled from the right, and the first takes all the digits that are left."""
    places = [at for at, token in enumerate(tokens) if token in _PLACEHOLDERS]
    digits, shown = str(whole or ""), list(map(_literal, tokens))
    for at in reversed(places):
        taken = digits if at == places[0] else digits[-1:]
        shown[at], digits = taken or _PLACEHOLDERS[tokens[at]], digits.removesuffix(taken)
    if is_grouped and places:
        first, end = places[0], places[-1] + 1
        shown[first:end] = [re.sub(r"(?<=\d)(?=(\d{3})+$)", ",", "".join(shown[first:end]))]
    return "".join(shown)


def _fraction_part(tokens: list[str], fraction: str) -> str:
    digits = iter(fraction)
    return "".join(
        next(digits, _PLACEHOLDERS[token]) if token in _PLACEHOLDERS else _literal(token) for token in tokens
    )


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency, before the number of a locale
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*,":  # a colour, a condition, padding, or a comma that has done its work
        return ""
    return token[1:-1] if token[0] == '"' else token.removeprefix("\\")
