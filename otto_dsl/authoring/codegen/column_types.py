"""What a column holds, judged from its values: which part of the text is meant, and of what type.

A column gets a type only if no value loses anything by it. In doubt it stays text.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime
from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.values import conversions, locales

_BARE_NUMBER = re.compile(r"[-−+]?\d[\d.,]*")
_AMOUNT = re.compile(r"(?P<before>[^\d\n]{0,16}?)[-−+]?\d+(?:[.,\s'’]\d+)*[kKM]?(?P<after>[^\d\n]{0,20})")
_MARK_OF_MONEY = re.compile(r"[A-Z]{0,3}\W*")
_IDENTIFIER = re.compile(
    r"(?i)(^|[\W_])(id|sku|isbn|ean|code|zip|post(al|code)|phone|tel|version|ref\w*|number|no|title|name)$"
)
_NOTHING = re.compile(r"(?i)[-–—?]*|n/?a")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"""(?ix) ([a-z]+[:,]?\ ){{0,2}}
    ( \d{{4}}-\d\d-\d\d | \d\d?([/.-])\d\d?\3\d{{4}} | \d\d?/\d\d?/\d\d
    | \d\d?\w{{0,2}}\ {_MONTH},?\ \d{{4}} | {_MONTH}\ \d\d?\w{{0,2}},?\ \d{{4}} | (\d+|an?)\ ?[a-z]+\.?\ ago )
    ( (T|,?\ (at\ )?) \d\d?:\d\d [\w:.+ -]* )?"""
)
_RECENT_DAY = re.compile(r"(?i)yesterday|today|just now")
_NAMED_DATE = re.compile(r"(?i)date|datum|fecha|posted|published|updated|created")
_DAY_AND_MONTH = re.compile(r"(?<![\d-])(\d\d?)[/.-](\d\d?)[/.-]\d")
_SEPARATOR = re.compile(r" ?[|·•\n]| [-–—] | \(")
_FIGURE = r"-?\d+(?:[.,]\d+)*"
_MOST = 0.8


def typed_field(
    plan: dict[str, Any], values: list[Any], example: str | None = None, locale: str | None = None
) -> dict[str, Any]:
    """The options of a field in a command, from what columns.js found and the values that it reads."""
    target = plan.get("target", {})
    field = {"css": target} if isinstance(target, str) else dict(target)
    field |= {key: plan[key] for key in ("column", "attr", "all") if key in plan}
    if without := plan.get("without"):
        field["without"] = without if len(without) > 1 else without[0]
    texts = [value for value in values if value is not None]
    if plan.get("attr") not in ("href", "src") and texts and not plan.get("all"):
        if example and (pattern := _pattern_for(" ".join(example.split()), texts)):
            field["match"] = pattern
            texts = [part for text in texts if (part := conversions.match(text, pattern))]
        if (kind := _type_of(plan["name"], texts, example, locale)) and _none_refused(kind, texts, locale):
            field["type"] = kind
    if None in converted(field, values, locale):
        field["default"] = None
    return field


def converted(field: dict[str, Any], values: list[Any], locale: str | None) -> list[Any]:
    """The values as a run would give them."""
    if "match" in field:
        values = [conversions.match(value, field["match"]) for value in values]
    if field.get("type") == "number":
        return [conversions.to_number(value, locale) for value in values]
    if field.get("type") == "date":
        now = datetime.now(UTC)
        return [conversions.to_date(value, locale, now) for value in values]
    return values


def locale_for(language: str, values: list[Any]) -> str | None:
    """What settles 1.234 and 03/04/2026: the dates themselves if they can, or else the page's language."""
    names = (language, language[:2]) if re.fullmatch(r"[a-z]{2}(-[A-Z]{2})?", language) else ()
    known = next((name for name in names if name != "en" and locales.find(name)), None)
    if known and not known.startswith("en"):
        return known
    pairs = [found for value in values if isinstance(value, str) and (found := _DAY_AND_MONTH.match(value))]
    if any(int(pair[1]) > 12 for pair in pairs):
        return "en-GB"
    if any(int(pair[2]) > 12 for pair in pairs):
        return "en-US"
    return known if pairs else None


def _pattern_for(example: str, texts: list[str]) -> str | None:
    """For an example that is part of a text: the pattern that finds it, and its like in the most rows."""
    if any(" ".join(text.split()).casefold() == example.casefold() for text in texts):
        return None
    is_number = bool(_BARE_NUMBER.fullmatch(example))
    whole_word = r"(?<![^\W\d_])(?<!\d)" + r"\s+".join(map(re.escape, example.split())) + r"(?!\d)"
    found = next(filter(None, (re.search(whole_word, text, re.IGNORECASE) for text in texts)), None)
    if not found or (is_number and _AMOUNT.fullmatch(found.string)):
        return None

    def rows_matched(pattern: str) -> int:
        is_right = conversions.match(found.string, pattern) == found[0]
        return sum(conversions.match(text, pattern) is not None for text in texts) if is_right else 0

    patterns = _patterns_around(found.string[: found.start()], found[0], found.string[found.end() :])
    counts = {pattern: rows_matched(pattern) for pattern in patterns}
    most = max(counts.values(), default=0)
    # One that goes by words may rightly find nothing in a few rows.
    enough = max(_MOST * most, len(texts) / 2)
    return next((pattern for pattern, count in counts.items() if count >= enough), None)


def _patterns_around(before: str, value: str, after: str) -> list[str]:
    """Those that go by the value's unit, form or label come before those that go by its place."""
    lead = re.search(r"([^\W\d]*[^\w\s]?)[^\S\n]*\Z", before)
    starts = [rf"{_literal(lead[1])}\s*"] if lead and lead[1] else [] if before else ["^"]
    separator = _SEPARATOR.match(after)
    unit = re.match(r" *([^\W\d]+?)s?\b| *([^\w\s])", after)
    ends = ["$"] if not after else [_literal(separator[0]).replace("\n", r"\n")] if separator else []
    if unit and len(before + value + after) < 120:
        ends.append(rf"\s*{_literal(unit[1] or unit[2])}")
    if _BARE_NUMBER.fullmatch(value):
        worded = [f"({_FIGURE}){end}" for end in ends] + [f"{start}({_FIGURE})" for start in starts]
    else:
        # A line's end stops `.` by itself.
        rest = "(.+)" if after.startswith("\n") else None
        worded = [start + (rest or f"(.+?){end}") for start in starts for end in ends]
    form = re.sub(r"-?\d+(\\?[.,]\d+)*", lambda _: _FIGURE, _literal(value))
    by_form = [form if form.startswith("-?") else f"-?{form}"] if _AMOUNT.fullmatch(value) else []
    by_place = [rf"^(?:.*\n){{{before.count(chr(10))}}}(.+)"] if before.endswith("\n") else []
    if mark := re.search(r"( [-–—/] |[|·•,;])\s*\Z", before):
        skipped = rf"^(?:.*?{_literal(mark[1])}){{{before.count(mark[1])}}}\s*"
        by_place.append(rf"{skipped}(.+?)\s*(?:{_literal(mark[1])}|$)")
    is_bare = bool(_BARE_NUMBER.fullmatch(value))
    return [*worded, *by_form, *by_place] if is_bare else [*by_form, *worded, *by_place]


def _literal(text: str) -> str:
    """A pattern for just this text, with no more backslashes than it needs."""
    return re.sub(r"[.^$*+?{}\[\]\\|()]", r"\\\g<0>", text)


def _type_of(name: str, all_texts: list[str], example: str | None, locale: str | None) -> str | None:
    texts = [" ".join(text.split()) for text in all_texts if not _NOTHING.fullmatch(text)]
    if not texts:
        return None
    if _are_dates(name, texts, locale):
        return "date"
    # Whoever types the bare number wants numbers, even if a row says "none" in its place.
    if example and _BARE_NUMBER.fullmatch(example):
        figures = [text for text in texts if re.search(r"\d", text)]
        texts = figures if len(figures) * 2 > len(texts) else texts
    return "number" if not _IDENTIFIER.search(name) and _are_numbers(texts, example, locale) else None


def _are_dates(name: str, texts: list[str], locale: str | None) -> bool:
    is_named = _NAMED_DATE.search(name) and all(len(text) < 40 and not text.isdigit() for text in texts)
    if not is_named and not all(_DATE.fullmatch(text) or _RECENT_DAY.fullmatch(text) for text in texts):
        return False
    return _all_convert("date", texts, locale)


def _none_refused(kind: str, texts: list[str], locale: str | None) -> bool:
    try:
        converted({"type": kind}, texts, locale)
    except CommandError:
        return False
    return True


def _all_convert(kind: str, texts: list[str], locale: str | None) -> bool:
    return _none_refused(kind, texts, locale) and None not in converted({"type": kind}, texts, locale)


def _are_numbers(texts: list[str], example: str | None, locale: str | None) -> bool:
    amounts = [found for text in texts if (found := _AMOUNT.fullmatch(text))]
    if len(amounts) < len(texts) or not _all_convert("number", texts, locale):
        return False
    if any(re.match(r"\D*0\d|.*\d{16}|.*\d\s\d{1,2}\b|.*\d\s\d{4}", text) for text in texts):
        return False
    # "Item 7" is a name, and "2 kg" is not less than "500 g".
    wants_number = example and _BARE_NUMBER.fullmatch(example)
    if not wants_number and not all(_MARK_OF_MONEY.fullmatch(found["before"]) for found in amounts):
        return False
    if not wants_number and any(re.fullmatch(r"[A-Z]+[-#]?", found["before"]) for found in amounts):
        return False
    units = {(found["before"].strip(" -−+"), re.sub(r"s\b", "", found["after"]).strip()) for found in amounts}
    return len(units) == 1
