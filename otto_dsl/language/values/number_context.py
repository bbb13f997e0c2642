"""What the text around a number says about it: a sign, a currency, a word of scale."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from otto_dsl.language.values import locales
from otto_dsl.language.values.locales import Unclear

# Words of scale that mean the same on every site, with their powers of ten.
_SCALES = {
    word: power
    for words, power in {
        "hundred": 2,
        "k K thousand thousands": 3,
        "lakh lakhs lac lacs": 5,
        "m M million millions mio": 6,
        "crore crores": 7,
        "b B bn billion billions mrd": 9,
        "T tn trillion trillions": 12,
    }.items()
    for word in words.split()
}
_MYRIADS = {
    sign: power
    for signs, power in {"十십": 1, "百백": 2, "千천": 3, "万萬만": 4, "億亿억": 8, "兆조": 12}.items()
    for sign in signs
}
# These multiply a number in some language. Unless the locale says by how much, the number is refused.
_FOREIGN_SCALE = re.compile(
    r"""(?ix) ( (m|b|tr)il+(i?[oóõöa]|j|y|h|ia)\w* | [mb]il+ | mil+[ae] | ml[nrd]d? | m[dn] | mi[aod] | bio
    | tsd | tausend | duizend | tuse?n[dt]? | tys\w* | tis(íc\w*)? | tuhat\w* | tūkst\w* | ezer | mii
    | rb | ribu | jt | juta | nghìn | ngàn | triệu | tỷ | cr | dozens? | т[ыи]с\w* | хил\w* | млн | млрд
    | трлн | [мm][иі]л+[иіь]?[оаяй]\w* | χιλ | χιλιάδες | εκ | εκατομμύρι\w | δισ\w* | ألف | آلاف | مليون
    | ملايين | مليار | هزار | میلیون | میلیارد | אלף | מיליון | מיליארד | हज़ार | लाख | करोड़ | अरब | হাজার | লাখ
    | কোটি ) (?!\w) | พัน | หมื่น | แสน | ล้าน"""
)
# Currencies that are written with letters alone, in whatever language the page is.
_CURRENCY_WORD = re.compile(
    r"(?i:[dns]?kr|zł|kč|ft|lei|tl|rp|rs|rm|s?fr|euros?|dollars?|руб\w*|р|грн|лв|din|đ|원)|R|S/|円|元"
)
_WORD = re.compile(r"[^\s\d.,:;()\[\]+-]+")
_NOT_THOUSANDS = re.compile(r"(?i)\s*(Ω|ohms?|gold|tv|uhd|ultra|video|monitor|display|resolution)\b")
_PICK = "Take only the digits with `match`, and calculate the rest in an expression."
MAX_CONTEXT = 60


class Scale(NamedTuple):
    word: str = ""
    power: int = 0
    could_be_unit: bool = False


class NumberContext(NamedTuple):
    is_money: bool
    ends_in_euro: bool
    minus: Literal["", "before", "after", "brackets"]
    scale: Scale

    def sign_and_power(self, digits: str) -> tuple[int, int]:
        """`digits` has no grouping, and a point before its decimals."""
        if not (self.minus or self.scale.word):
            return 1, 0
        whole, _, decimals = digits.partition(".")
        word, power, could_be_unit = self.scale
        is_kelvin = word == "K" and len(whole) > 3 and not self.is_money
        is_credit = word.lower() == "cr" and len(decimals) == 2
        if is_kelvin or is_credit or (could_be_unit and not (word == "B" and decimals and not self.is_money)):
            raise Unclear(f'has "{word}", which could multiply the number or be its unit', _PICK)
        if self.minus == "after" and not decimals:
            raise Unclear("ends in a dash that may or may not be a minus sign", _PICK)
        if self.minus == "brackets" and not self.is_money:
            if decimals:
                raise Unclear("is in brackets, which may or may not mean that it is negative", _PICK)
            return 1, power  # a count, such as that of a product's reviews
        return -1 if self.minus else 1, power


def context_of(before: str, after: str, locale: str | None) -> NumberContext:
    return _context_of(before[-MAX_CONTEXT:], after[:MAX_CONTEXT], locale)


# The rows of a column mostly differ in their digits alone.
@lru_cache(maxsize=4096)
def _context_of(before: str, after: str, locale: str | None) -> NumberContext:
    beside = [*_WORD.findall(before)[-1:], *_WORD.findall(after)[:2]]
    is_money = any(_is_currency(word, locale) for word in beside) or bool(re.match(r"[,.]-|/-", after))
    is_money = is_money or any(_is_currency(side.strip(" ()-"), locale) for side in (before, after))
    if is_money and "(" in before:
        after = re.sub(r"^\)( ?\w+)$", r"\1)", after)  # "$(1.2)M"
    before = re.sub(r"(?i)\b(minus|negative) ", "-", before)
    scale = _scale(before, after, is_money, locale)
    if scale.word:
        before, after = before.rstrip().removesuffix(scale.word), after.lstrip().removeprefix(scale.word)
    ends_in_euro = bool(re.match(r" ?(€|EUR\b)", after))
    return NumberContext(is_money, ends_in_euro, _minus(before, after, locale), scale)


def _is_currency(word: str, locale: str | None) -> bool:
    if not word or (" " in word.strip() and not locale):
        return False
    has_sign = len(word) <= 6 and any(unicodedata.category(each) == "Sc" for each in word)
    if has_sign or _CURRENCY_WORD.fullmatch(word.rstrip(".")):
        return True
    if re.fullmatch("[A-Z]{3}", word):
        from babel.numbers import is_currency

        if is_currency(word):
            return True
    return bool(locale and word in _currency_symbols(locale))


@cache
def _currency_symbols(locale: str) -> frozenset[str]:
    return frozenset(map(_plain, locales.load(locale).currency_symbols.values()))


def _minus(before: str, after: str, locale: str | None) -> Literal["", "before", "after", "brackets"]:
    def is_bare(text: str) -> bool:
        """Nothing but a currency or a percent sign."""
        return text.strip() in ("", "%", "٪") or _is_currency(text.strip(), locale)

    falls = "▲△▼▽▾↓" if locale and locale.startswith("ja") else "▼▽▾↓"
    if re.search(rf"[{falls}]\s*$", before) or re.match(r"\s*(DR|Dr)\b", after):
        raise Unclear("is marked as a fall or a debit, but has no minus sign", _PICK)
    lead, dash, between = before.rpartition("-")
    if dash and is_bare(between):
        if is_bare(lead.lstrip("( ")):
            return "before"
        if lead[-1].isspace() and between[:1].isspace() and not lead.rstrip().endswith(":"):
            raise Unclear("has a dash that may or may not be a minus sign", _PICK)
        last_word = "".join(_WORD.findall(lead)[-1:])
        is_hyphen = lead[-1].isalnum() and lead[-1].isascii() and not _is_currency(last_word, locale)
        return "" if is_hyphen or lead.endswith(("+/", "-")) else "before"
    if dash and not lead.strip() and len(between.split()) == 1 and not between[0].isspace():
        raise Unclear("has a dash that may or may not be a minus sign", _PICK)
    between, dash, rest = after.partition("-")
    if dash and is_bare(between) and is_bare(rest) and is_bare(before) and not between.endswith(" "):
        return "after"
    (outer, opens, inner), (last, closes, rest) = before.partition("("), after.partition(")")
    return "brackets" if opens and closes and all(map(is_bare, (outer, inner, last, rest))) else ""


def _scale(before: str, after: str, is_money: bool, locale: str | None) -> Scale:
    following = after.lstrip(" ")
    if myriads := re.match(f"[{''.join(_MYRIADS)}]+", following):
        return Scale(myriads[0], sum(_MYRIADS[sign] for sign in myriads[0]))
    prefixes, suffixes = _scales_of(locale) if locale else ({}, {})
    for word in prefixes:
        if re.search(rf"(?<![^\W\d]){re.escape(word)} ?-?$", before):
            return _certain(word, prefixes[word])
    scales = {word: {power} for word, power in _SCALES.items()} | suffixes
    written = max((_starting(following, word) for word in scales), key=len)
    if not written:
        if foreign := _FOREIGN_SCALE.match(following) or (is_money and re.match(r"(MM|mm|L)\b", following)):
            hint = "Add the site's language to the command, as in `locale: de`. " * (not locale) + _PICK
            raise Unclear(f'has "{foreign[0]}", which could multiply the number', hint)
        return Scale()
    powers = scales.get(written) or next(scales[word] for word in scales if word.lower() == written.lower())
    scale, rest = _certain(written, powers), following[len(written) :]
    if further := _scale("", rest, is_money, locale).power if len(written) > 2 else 0:
        return scale._replace(power=scale.power + further)  # "2 lakh crore"
    if len(written) == 1 and after != following and re.match(r"[-&/.][^\W\d]", rest):
        return scale._replace(could_be_unit=True) if is_money and rest[0] == "/" else Scale()  # "$9 T-shirt"
    if len(written) > 1 or is_money or not written.isascii():
        return scale
    # One letter, and no currency: "5 m" is a length, "5m" may be one, and "5M" is five million.
    if written in "kKM":
        return scale._replace(could_be_unit=bool(_NOT_THOUSANDS.match(rest)))
    if rest.startswith((" ago", "/")) or (after != following and written not in suffixes and written != "B"):
        return Scale()
    is_counted = written == "B" and after == following and re.match(r" [a-z]{3}", rest)
    return scale._replace(could_be_unit=not is_counted)


def _starting(text: str, word: str) -> str:
    """The word, as the text writes it at its start, or "". Letter case counts in short words only."""
    start, rest = text[: len(word)], text[len(word) :]
    if start != word and (len(word) < 2 or start.lower() != word.lower()):
        return ""
    is_unspaced_script = "\u0e00" <= word[-1] <= "\u109f" or "\u1780" <= word[-1] <= "\u17ff"
    goes_on = rest[:1] and unicodedata.category(rest[0])[0] in "LMN" and not is_unspaced_script
    return "" if goes_on and not re.match(r"(EUR|USD|kr)\b", rest) else start


def _certain(word: str, powers: set[int]) -> Scale:
    if len(powers) > 1:
        raise Unclear(f'has "{word}", which means more than one amount in this language', _PICK)
    return Scale(word, min(powers))


@cache
def _scales_of(locale: str) -> tuple[dict[str, set[int]], dict[str, set[int]]]:
    """The locale's words of scale before a number and after it, each with its powers of ten."""
    prefixes: dict[str, set[int]] = {}
    suffixes: dict[str, set[int]] = {}
    for forms in locales.load(locale).compact_decimal_formats.values():
        for patterns in forms.values():
            for size, pattern in patterns.items():
                if parts := re.fullmatch("([^0]*)(0+)([^0]*)", pattern.pattern.partition(";")[0]):
                    words, word = (suffixes, parts[3]) if _plain(parts[3]) else (prefixes, parts[1])
                    if word := _plain(word.replace("'", "")).rstrip("."):
                        words.setdefault(word, set()).add(len(size) - len(parts[2]))
    return dict(sorted(prefixes.items(), key=lambda item: -len(item[0]))), suffixes


def _plain(text: str) -> str:
    return " ".join(locales.INVISIBLE.sub("", text).split())
