"""What a column holds, judged from its values: which part of the text is meant, and of what type.

A column gets a type only if no value loses anything by it. In doubt it stays text.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime
from typing import Any

from otto_dsl.errors import CommandError
from otto_dsl.language import conversions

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
_SEPARATOR = re.compile(r"\s*[|·•\n]|\s+[-–—(]")
_MOST = 0.8


def typed_field(
    plan: dict[str, Any], values: list[Any], example: str | None = None, locale: str | None = None
) -> dict[str, Any]:
    """The options of a field in a command, from what page/columns.js found and the values that it reads."""
    target = plan.get("target", {})
    field = {"css": target} if isinstance(target, str) else dict(target)
    field |= {key: plan[key] for key in ("column", "attr") if key in plan}
    if without := plan.get("without"):
        field["without"] = without if len(without) > 1 else without[0]
    texts = [value for value in values if value is not None]
    if plan.get("attr") not in ("href", "src") and texts:
        if example and (pattern := _pattern_for(" ".join(example.split()), texts)):
            field["match"] = pattern
            texts = [part for text in texts if (part := conversions.match(text, pattern))]
        if kind := _type_of(plan["name"], texts, example, locale):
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
    known = language if re.fullmatch(r"(?!en$)[a-z]{2}(-[A-Z]{2})?", language) else None
    if known and not known.startswith("en"):
        return known
    pairs = [found for value in values if isinstance(value, str) and (found := _DAY_AND_MONTH.match(value))]
    if any(int(pair[1]) > 12 for pair in pairs):
        return "en-GB"
    if any(int(pair[2]) > 12 for pair in pairs):
        return "en-US"
    return known if pairs else None


def _pattern_for(example: str, texts: list[str]) -> str | None:
    """For an example that is part of a text: a pattern made of the words around it, if most rows have them."""
    holder = next((text for text in texts if example in text), None)
    if holder is None or example in texts:
        return None
    is_number = bool(_BARE_NUMBER.fullmatch(example))
    found = re.search(rf"(?<!\w){re.escape(example)}(?![\d])", holder)
    if not found or (is_number and _AMOUNT.fullmatch(holder)):
        return None
    before, after = holder[: found.start()], holder[found.end() :]
    lead = re.search(r"([^\W\d]*[^\w\s]?)\s*$", before)
    separator = _SEPARATOR.match(after)
    unit = re.match(r"\s*([^\W\d]+?)s?\b|\s*([^\w\s])", after)
    starts = [rf"{re.escape(lead[1])}\s*"] if lead and lead[1] else [] if before else ["^"]
    ends = (
        ["$"]
        if not after
        else [rf"\s*{re.escape(separator[0].strip()) or chr(92) + 'n'}"]
        if separator
        else []
    )
    if unit and (is_number or len(holder) < 80):
        ends.append(rf"\s*{re.escape(unit[1] or unit[2])}")
    if is_number:
        patterns = [rf"(\d[\d.,]*){end}" for end in ends] + [rf"{start}(\d[\d.,]*)" for start in starts]
    else:
        patterns = [f"{start}(.+?){end}" for start in starts for end in ends]
    for pattern in patterns:
        matched = sum(conversions.match(text, pattern) is not None for text in texts)
        if conversions.match(holder, pattern) == example and matched >= _MOST * len(texts):
            return pattern
    return None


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
    try:
        return all(converted({"type": "date"}, [text], locale)[0] for text in texts)
    except CommandError:
        return False


def _are_numbers(texts: list[str], example: str | None, locale: str | None) -> bool:
    amounts = [found for text in texts if (found := _AMOUNT.fullmatch(text))]
    if len(amounts) < len(texts) or None in converted({"type": "number"}, texts, locale):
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
