"""A date and a time in digits and words. Other words may surround them, but may not change their meaning."""

import itertools
import re
from datetime import date, time, timedelta
from functools import cache
from typing import NamedTuple

from otto_dsl.language.values import locales
from otto_dsl.language.values.calendar_days import PICK, day_of, parts_of_digits, parts_of_words
from otto_dsl.language.values.date_words import Token
from otto_dsl.language.values.locales import Unclear

_DATE_KINDS = ("digits", "month", "time", "days")
_UNKNOWN_HINT = f"If the site is not in English, add its `locale`. {PICK}"


class Written(NamedTuple):
    day: date
    time: time | None


def read(tokens: list[Token], locale: str | None, today: date) -> Written | None:
    """None if the tokens hold no date."""
    clock = None
    if len(tokens) > 1 or (tokens and tokens[0].kind != "digits"):
        tokens, clock = _take_time(_without_notes(tokens), locale)
    day = _day(tokens, clock is not None, locale, today)
    if day is None and _looks_like_date(tokens, clock):
        word = next((each.text for each in tokens if each.kind == "word"), None)
        raise Unclear(
            f'has "{word}", which otto cannot read in a date' if word else "is not a date", _UNKNOWN_HINT
        )
    return None if day is None else Written(day, clock)


def _looks_like_date(tokens: list[Token], clock: time | None) -> bool:
    numbers = [each.values[0] for each in _numbers_in(tokens)]
    has_year = any(re.fullmatch(r"1[349]\d\d|2[05]\d\d", each) for each in numbers)
    return clock is not None or (has_year and any(len(each) <= 2 for each in numbers))


def _without_notes(tokens: list[Token]) -> list[Token]:
    """Without parts such as "· 3 min read" and "by Al"."""
    parts = [
        list(part)
        for is_break, part in itertools.groupby(tokens, lambda each: each.kind == "break")
        if not is_break
    ]
    if len(parts) == 1:
        return parts[0]
    kinds = [{each.kind for each in part} for part in parts]
    kept = (part for part, its in zip(parts, kinds, strict=True) if "word" not in its or its & {*_DATE_KINDS})
    return [each for part in kept for each in part]


def _take_time(tokens: list[Token], locale: str | None) -> tuple[list[Token], time | None]:
    """The other tokens, and the time of day."""
    times = {at: values for at in range(len(tokens)) if (values := _time_at(tokens, at, locale))}
    if len(times) > 1:
        raise Unclear("has more than one time", PICK)
    rest = [each for at, each in enumerate(tokens) if at not in times and each.kind != "period"]
    if not times:
        if any(
            one.kind == "number" and len(one.text) < 3 and other.kind == "period"
            for one, other in itertools.pairwise(tokens)
        ):
            raise Unclear("has a time in a form that otto cannot read", PICK)
        exact = [each.values[0] for each in tokens if each.kind == "period" and len(each.values) == 1]
        return rest, time(exact[0]) if exact and rest else None
    [(at, (hour, minute, second))] = times.items()
    start, end = at, at + 1
    if end < len(tokens) and tokens[end].kind == "period":
        hour, end = _hour_in(hour, tokens[end]), end + 1
    elif start and tokens[start - 1].kind == "period":
        hour, start = _hour_in(hour, tokens[start - 1]), start - 1
    # Such a word may be a zone or a part of the day. "am" is also German for "on".
    unclear = [each for each in tokens[end:] if each.kind in ("word", "period") and each.text != "am"]
    if any(each.kind in _DATE_KINDS for each in tokens[:start]):
        since_date = itertools.takewhile(
            lambda each: each.kind in ("word", "period"), reversed(tokens[:start])
        )
        unclear += since_date
    if unclear:
        raise Unclear(f'has "{unclear[0].text}" beside its time, which otto cannot read', _UNKNOWN_HINT)
    if hour > 23 or minute > 59 or second > 59:
        raise Unclear("has no valid time of day", PICK)
    return rest, time(hour, minute, second)


def _time_at(tokens: list[Token], at: int, locale: str | None) -> tuple[int, ...] | None:
    token = tokens[at]
    if token.kind == "time":
        return token.values
    following = tokens[at + 1] if at + 1 < len(tokens) else None
    has_period = (
        following is not None
        and following.kind == "period"
        and (len(following.values) > 1 or token.text == "12")
    )
    if token.kind == "number" and has_period and token.text.isdigit() and int(token.text) <= 12:
        is_before_time = at + 2 < len(tokens) and tokens[at + 2].kind in ("time", "digits")
        is_time = not (is_before_time and any(each.kind == "month" for each in tokens[:at]))
        return (int(token.text), 0, 0) if is_time else None
    if token.kind == "digits" and re.fullmatch(r"\d\d?(\.\d\d){1,2}", token.text) and "-" not in token.gap:
        follows_date = any(each.kind in ("digits", "month", "days") for each in tokens[:at])
        if len(token.values) == 3 or (locale and _writes_time_with_points(locale)):
            return (*map(int, token.values[1:]), 0)[:3] if follows_date or has_period else None
    return None


@cache
def _writes_time_with_points(locale: str) -> bool:
    return any("mm.ss" in each.pattern for each in locales.load(locale).time_formats.values())


def _hour_in(hour: int, period: Token) -> int:
    fitting = {hour} if hour > 12 else {hour % 12, hour % 12 + 12} & {*period.values}
    if len(fitting) != 1:
        raise Unclear(f'has an hour that is unclear with "{period.text}"', PICK)
    return fitting.pop()


def _day(tokens: list[Token], has_time: bool, locale: str | None, today: date) -> date | None:
    weekdays = {day for each in tokens if each.kind == "weekday" for day in each.values}
    dates = [each for each in tokens if each.kind == "month" or _is_date(each, tokens)]
    if len(dates) == 2 and (either := [each for each in dates if each.kind == "month" and each.values[1:]]):
        weekdays = {*either[0].values[1:]}
        dates.remove(either[0])
    if len(dates) > 1 and not all(each.kind == "digits" and each.text == dates[0].text for each in dates):
        raise Unclear("has more than one date", PICK)
    if not dates:
        return _relative_day(tokens, weekdays, has_time, today)
    at = tokens.index(dates[0])
    if dates[0].kind == "digits":
        # "H30.1.5" counts the years of an emperor's reign.
        if at and not dates[0].gap and len(dates[0].values[1]) < 3:
            raise Unclear("has a year that could belong to another calendar", PICK)
        # Other numbers may be its year, a time in an unknown form, or the start of a span: "5.-7.1.2026".
        others = _numbers_in(tokens[:at] + tokens[at + 1 :])
        is_followed = {each.kind for each in tokens[at + 1 :]} == {"number"}
        ends_span = others and "-" in dates[0].gap and len(others[0].text) <= 2
        if others and (len(dates[0].values) == 3 or is_followed or ends_span):
            raise Unclear("has numbers that may or may not belong to its date", _UNKNOWN_HINT)
        return day_of(parts_of_digits(dates[0].values, locale), weekdays, locale, today)
    return _named_month(tokens, at, weekdays, locale, today)


def _is_date(token: Token, tokens: list[Token]) -> bool:
    if token.kind != "digits":
        return False
    separator, *numbers = token.values
    if not any(map(int, numbers)):
        return False
    if len(numbers) == 3:
        return len(numbers[2]) > 1 or len(numbers[0]) > 1  # 1.2.3 is a version
    if any(each.kind in ("month", "word") for each in tokens):
        return False
    sizes = sorted(map(len, numbers))
    # 4.5 is a number. date_text.py marks "4.5." as a date.
    return sizes[0] <= 2 and sizes[1] != 3 and (separator != "." or sizes == [2, 4])


def _named_month(
    tokens: list[Token], at: int, weekdays: set[int], locale: str | None, today: date
) -> date | None:
    start = max((each + 1 for each in range(at) if tokens[each].kind == "word"), default=0)
    end = next((each for each in range(at, len(tokens)) if tokens[each].kind == "word"), len(tokens))
    before, after = _numbers_in(tokens[start:at]), _numbers_in(tokens[at + 1 : end])
    if len(before) + len(after) == 3 and after and end < len(tokens) and "-" not in after[-1].gap.strip(" "):
        after.pop()  # "5 Jan 2026 (3 days ago)"
    numbers, month = before + after, tokens[at].values[0]
    if not numbers:
        return (
            date(today.year - (month > today.month), month, 1) if len(tokens) == 1 and month <= 12 else None
        )
    sizes = [len(each.values[0]) for each in numbers]
    # "5 to 7 Jan 2026"
    ends_span = (
        before and start > 1 and tokens[start - 2].kind == "number" and len(tokens[start - 2].text) <= 4
    )
    lacks_part = len(numbers) < 2 and len(_numbers_in(tokens)) > len(numbers)
    # Two digits may not be a year before a word ("Jan 5, 12 comments"), or after the name of an era.
    follows_era = start and before and not before[0].gap
    has_unclear_year = len(sizes) == 2 and max(sizes) <= 2 and (end < len(tokens) or follows_era or not after)
    # "5 May last year"
    may_have_year_in_words = (
        max(sizes) <= 2 and len(sizes) == 1 and (end < len(tokens) or (start and not tokens[start].gap))
    )
    if ends_span or lacks_part or has_unclear_year or may_have_year_in_words:
        raise Unclear("has numbers that may or may not belong to its date", _UNKNOWN_HINT)
    return day_of([parts_of_words(month, numbers, not before, locale)], weekdays, locale, today)


def _numbers_in(tokens: list[Token]) -> list[Token]:
    numbers = []
    for each in tokens:
        if each.kind == "number":
            numbers.append(each)
        elif each.kind == "digits":
            separator, *parts = each.values
            numbers += [
                Token("number", part, (part,), separator if at else each.gap) for at, part in enumerate(parts)
            ]
    return numbers


def _relative_day(tokens: list[Token], weekdays: set[int], has_time: bool, today: date) -> date | None:
    """For "yesterday", "Friday" or a time alone."""
    named = [each for each in tokens if each.kind == "days"]
    others = [each for each in tokens if each.kind not in ("days", "weekday")]
    # A label such as "Updated" may come before the day.
    if any(each.kind != "word" or not re.fullmatch("[a-z]+ed|due", each.text) for each in others):
        return None
    if named:
        return today + timedelta(days=named[0].values[0]) if len(named) == 1 else None
    if len(weekdays) == 1:
        return today - timedelta(days=(today.weekday() - weekdays.pop()) % 7 or (0 if has_time else 7))
    return today if has_time and not weekdays else None
