"""The text of a date, split into its parts by the words of a locale."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from otto_dsl.language.values import locales

Kind = Literal["digits", "time", "number", "month", "weekday", "period", "days", "break", "filler", "word"]


class Token(NamedTuple):
    kind: Kind
    text: str
    # digits: two or three numbers and their separator. time: hour, minute, second. month: 1 to 12.
    # weekday: 0 for Monday. period: its hours. days: how many from today.
    values: tuple[Any, ...] = ()
    gap: str = ""  # the spaces and punctuation before it


_LETTER = r"""[^\s\d.,:;/()\[\]|·•'"@+،、।་།-]"""
# Scripts that put no space between words.
_UNSPACED = re.compile("[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\ua000-\ua4cf\uac00-\ud7af]")
_PARTS = re.compile(
    rf"""
    (?P<clock> (\d\d?) : (\d\d) (?: : (\d\d) (?:[.,]\d+)? )? (?![\d:]) )
  | (?P<spelled> (\d\d?) \ ? (?: (?:h|uhr|uur)(?!{_LETTER}) | [時时点點시] )
        (?: \ ?(\d\d?) (?:\ ?(?:min|[分분]))? (?: \ ?(\d\d?) \ ?[s秒초] )? (?!\d) )? )
  | (?P<digits> (?<![\d.]) (\d{{1,4}}) \ ?([./-])\ ? (\d\d?) \ ?\11\ ? (\d{{1,4}}) (?![\d:]|\11\d) )
  | (?P<pair> (?<![\d./-]) (\d{{1,4}}) ([./-]) (\d{{1,4}}) (?![\d:]|[./-]\d) )
  | (?P<days> (\d) \ days?\ ago | in\ (\d) \ days?\b )
  | (?P<month> (\d\d?) \ ? [月월] )
  | (?P<number> (\d+) (?: (?:st|nd|rd|th|er|e|o|°|-?го|-?е)(?!{_LETTER}) | \ ?[年년日일号號] )? )
  | (?P<break> [|·•] )
  | (?P<word> {_LETTER}+ )
    """,
    re.VERBOSE,
)
_GAP = re.compile(r"""[\s.,:;/()\[\]'"@+،、।་།-]*""")
_ENGLISH: dict[str, tuple[Kind, tuple[Any, ...]]] = {
    **dict.fromkeys(("at", "on", "of", "the", "t", "hrs", "o'clock", "uhr", "uur", "พ.ศ"), ("filler", ())),
    **dict.fromkeys(("am", "a.m", "a. m"), ("period", tuple(range(12)))),
    **dict.fromkeys(("pm", "p.m", "p. m"), ("period", tuple(range(12, 24)))),
    "by": ("break", ()),
    "sept": ("month", (9,)),
    "tues": ("weekday", (1,)),
    "thur": ("weekday", (3,)),
    "thurs": ("weekday", (3,)),
    "yesterday": ("days", (-1,)),
    "today": ("days", (0,)),
    "tomorrow": ("days", (1,)),
}


def plain(text: str) -> str:
    """With ordinary spaces, digits and punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", locales.INVISIBLE.sub("", text))
        text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)
        text = re.sub("[−–—‐]", "-", text).replace("’", "'")
    return " ".join(text.split())


def folded(text: str) -> str:
    return plain(text).lower()


def tokens_of(text: str, locale: str | None) -> list[Token]:
    """The text is folded. Words such as "at" and "of" are left out."""
    words = _vocabulary(locale) if re.search(_LETTER, text) else None
    tokens: list[Token] = []
    end = 0
    while (start := _GAP.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        gap = text[end:start]
        if words and (found := words.pattern.match(text, start)):
            kind, values = words.meanings[found[0]]
        else:
            found = _PARTS.match(text, start)
            assert found
            kind, values = _meaning_of(found)
        end = found.end()
        if kind != "filler":
            tokens.append(Token(kind, found[0], values, gap))
    return tokens


def _meaning_of(found: re.Match[str]) -> tuple[Kind, tuple[Any, ...]]:
    first = (found.lastindex or 0) + 1
    match found.lastgroup:
        case "clock" | "spelled":
            return "time", tuple(int(part or 0) for part in found.group(first, first + 1, first + 2))
        case "digits":
            return "digits", found.group(first + 1, first, first + 2, first + 3)
        case "pair":
            return "digits", found.group(first + 1, first, first + 2)
        case "days":
            return "days", (-int(found[first]) if found[first] else int(found[first + 1]),)
        case "month":
            return "month", (int(found[first]),)
        case "number":
            # A long one, such as an epoch beside the same time in words, says nothing more.
            return "number" if len(found[first]) < 9 else "filler", (found[first],)
    return "break" if found.lastgroup == "break" else "word", ()


class _Vocabulary(NamedTuple):
    pattern: re.Pattern[str]
    # A word for both a month and a weekday, as "mar" is in Spanish, is a month with the weekday second.
    meanings: dict[str, tuple[Kind, tuple[Any, ...]]]


@cache
def _vocabulary(locale: str | None) -> _Vocabulary:
    meanings = _words_of("en") | _ENGLISH | (_words_of(locale) if locale else {})

    def whole(word: str) -> str:
        end = r"(?![\d:])" if word[-1].isdigit() else "" if _UNSPACED.match(word[-1]) else f"(?!{_LETTER})"
        return re.escape(word) + end

    return _Vocabulary(re.compile("|".join(map(whole, sorted(meanings, key=len, reverse=True)))), meanings)


def _words_of(locale: str) -> dict[str, tuple[Kind, tuple[Any, ...]]]:
    found: dict[str, dict[Kind, set[int]]] = {}
    for name, kind, values in _names_in(locale):
        if re.search(_LETTER, word := folded(name).strip(" .,()-'་།")):
            found.setdefault(word, {}).setdefault(kind, set()).update(values)
    meanings: dict[str, tuple[Kind, tuple[Any, ...]]] = {}
    for word, kinds in found.items():
        if "month" in kinds:
            is_clear = len(kinds["month"]) == 1
            meanings[word] = (
                ("month", (*kinds["month"], *kinds.get("weekday", ()))) if is_clear else ("word", ())
            )
        else:
            kind = next(kind for kind in ("period", "filler", "weekday") if kind in kinds)
            meanings[word] = (kind, tuple(sorted(kinds[kind])))
    return meanings


def _names_in(locale: str) -> Iterator[tuple[str, Kind, range | list[int]]]:
    from babel.dates import tokenize_pattern

    data = locales.load(locale)
    formats = [*data.date_formats.values(), *data.time_formats.values()]
    patterns = [each.pattern for each in formats] + [
        re.sub("{.}", " ", each) for each in data.datetime_formats.values()
    ]
    # What a language attaches to the name of a month, as Hebrew does its "in".
    affixes = {("", "")}
    for pattern in patterns:
        written = "".join(
            value if kind == "chars" else "\0" if value[0] == "M" else " "  # type: ignore[misc]
            for kind, value in tokenize_pattern(pattern)
        )
        affixes.update(re.findall(r"([^\W\d]*)\0([^\W\d]*)", written))
        for word in re.findall(f"{_LETTER}+", folded(written.replace("\0", " "))):
            if word not in "年月日時时分秒년월일시분초":
                yield word, "filler", []
    for width in ("wide", "abbreviated"):
        yield data.eras[width][1], "filler", []
        for use in ("format", "stand-alone"):
            for number, name in data.months[use][width].items():
                yield from ((start + name + end, "month", [number]) for start, end in affixes)
            yield from ((name, "weekday", [number]) for number, name in data.days[use][width].items())
            for period, name in data.day_periods[use][width].items():
                yield name, "period", _hours_of(period, data.day_period_rules.get(None, {}))


def _hours_of(period: str, rules: Any) -> range | list[int]:
    fixed = {"am": range(12), "pm": range(12, 24), "noon": range(12, 13), "midnight": range(1)}
    if period in fixed:
        return fixed[period]
    spans = [
        (rule["from"] // 3600, rule["before"] // 3600) for rule in rules.get(period, ()) if "from" in rule
    ]
    return [hour % 24 for start, end in spans for hour in range(start, end if end > start else end + 24)]
