"""Every filter, by name. A null never reaches one: it passes through, except that `default` replaces it."""

from __future__ import annotations

import json
import math
import re
import textwrap
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from functools import cache, wraps
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

from otto_dsl.core import limits
from otto_dsl.language.expressions.budget import charged, check_size
from otto_dsl.language.expressions.list_filters import LIST_FILTERS, getter, timed_items
from otto_dsl.language.expressions.operators import Names, failure, is_number, join
from otto_dsl.language.expressions.parser import jinja_environment
from otto_dsl.language.values import conversions
from otto_dsl.language.values.conversions import kind_of, to_text

if TYPE_CHECKING:
    from otto_dsl.language.expressions.template import Environment

Filter = Callable[..., Any]

REPLACE_NULL = ("default", "d")
_ROUNDINGS = {"common": ROUND_HALF_UP, "ceil": ROUND_CEILING, "floor": ROUND_FLOOR}
MAX_WIDTH = 1000
MAX_WRAPPED_LINE = 100_000


def _text(value: Any) -> str:
    if isinstance(value, list | dict):
        hint = "Apply the filter to each item with `map`, as in `| map('trim')`."
        raise failure(f"Text is needed here, but the value is {kind_of(value)}.", hint)
    return to_text(value) or ""


def _short_text(value: Any) -> str:
    """For filters that take text apart, which costs many times its size."""
    text = _text(value)
    if len(text) > limits.TEXT_TAKEN_APART:
        raise limits.exceeded("The text for this filter", limits.TEXT_TAKEN_APART, "characters")
    return text


def _number(value: Any) -> Any:
    if not is_number(value):
        raise failure(f"A number is needed here, but the value is {kind_of(value)}.", "Add `| number` first.")
    return value


def _width(width: int) -> int:
    if width > MAX_WIDTH:
        raise limits.exceeded("The width", MAX_WIDTH, "characters")
    return width


def _default(value: Any, default_value: Any = "", boolean: bool = False) -> Any:
    return default_value if value is None or (boolean and not value) else value


def _replace(value: Any, old: Any, new: Any, count: int = -1) -> str:
    if old is None:
        return _text(value)
    text, old, new = _text(value), _text(old), _text(new)
    check_size(len(text) + text.count(old) * (len(new) - len(old)), of_text=True)
    return text.replace(old, new, count)


def _split(value: Any, separator: str | None = None, limit: int = -1) -> list[str]:
    max_splits = limits.EXPRESSION_ITEMS
    parts = _text(value).split(separator, max_splits if limit < 0 else min(limit, max_splits))
    check_size(len(parts), of_text=False)
    return parts


def _format(value: Any, *arguments: Any, **named: Any) -> str | None:
    text, given = _text(value), [*arguments, *named.values()]
    if None in given:
        return None
    for field in re.findall(r"%(?:\([^)]*\))?([-+ #\d.*]*)", text):
        for width in re.findall(r"\d+|\*", field):
            _width(MAX_WIDTH + 1 if width == "*" else int(width))
    check_size(text.count("%") * max((len(_text(each)) for each in given), default=0), of_text=True)
    return text % (named or arguments)


def _round(value: Any, precision: int = 0, method: str = "common") -> int | float:
    # Python rounds 2.5 to 2 and 2.675 to 2.67, which nobody who reads prices expects.
    step = Decimal(1).scaleb(-_width(precision))
    rounded = Decimal(str(_number(value))).quantize(step, _ROUNDINGS[method], Context(prec=2 * MAX_WIDTH))
    return float(rounded) if precision > 0 else int(rounded)


def _indent(value: Any, width: int | str = 4, first: bool = False, blank: bool = False) -> Any:
    text = _text(value)
    check_size(
        len(text) + text.count("\n") * _width(len(width) if isinstance(width, str) else width), of_text=True
    )
    return jinja_environment().filters["indent"](text, width, first, blank)


def _wordwrap(value: Any, width: int = 79, break_long_words: bool = True, wrapstring: str = "\n") -> str:
    lines = _text(value).splitlines()
    # textwrap takes quadratic time over one long word.
    if max(map(len, lines), default=0) > MAX_WRAPPED_LINE:
        raise limits.exceeded("A line to wrap", MAX_WRAPPED_LINE, "characters")
    wrapped = (textwrap.wrap(line, width, break_long_words=break_long_words) for line in timed_items(lines))
    return join((part for parts in wrapped for part in parts or [""]), wrapstring)


def _url(value: Any) -> dict[str, Any]:
    parts = urlsplit(_short_text(value).strip())
    return {
        "scheme": parts.scheme or None,
        "host": parts.hostname,
        "port": parts.port,
        "origin": f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}" if parts.hostname else None,
        "path": parts.path,
        "segments": [unquote(segment) for segment in parts.path.split("/") if segment],
        "query": dict(reversed(parse_qsl(parts.query, keep_blank_values=True))),
        "fragment": parts.fragment or None,
    }


def _finite(digits: str) -> float | None:
    return float(digits) if math.isfinite(float(digits)) else None


def _parse_json(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return json.loads(value, parse_constant=lambda _: None, parse_float=_finite)
    except ValueError as error:
        raise failure(f"The text is not JSON: {error}.") from None


def _map(names: Names, environment: Environment, value: Any, *arguments: Any, **named: Any) -> list[Any]:
    if not arguments:
        read, default = getter(named["attribute"]), named.get("default")
        return [_default(read(item), default) for item in timed_items(value)]
    name, *rest = arguments
    if name not in all_filters():
        raise failure(f'"{name}" is not a filter.')
    apply, context = all_filters()[name], (names, environment) if name in NEED_CONTEXT else ()
    results = []
    for item in timed_items(value):
        result = None if item is None and name not in REPLACE_NULL else apply(*context, item, *rest, **named)
        results.append(result if result is item else charged(result))
    return results


def _date(names: Names, environment: Environment, value: Any, format: str | None = None) -> str | None:
    return conversions.to_date(value, environment.locale, environment.now, format, environment.timezone)


def _absolute(names: Names, environment: Environment, value: Any, base: str | None = None) -> str:
    address = _text(value).strip()
    is_absolute = address.startswith(("https://", "http://"))
    return address if is_absolute else urljoin(base or environment.base_url(), address)


def _numeric(convert: Callable[[Any], Any]) -> Filter:
    def numeric(names: Names, environment: Environment, value: Any, default: Any = None) -> Any:
        number = conversions.to_number(value if is_number(value) else _text(value), environment.locale)
        return default if number is None else convert(number)

    return numeric


def _of_html(name: str) -> Filter:
    return lambda names, environment, value: environment.extra_filters[name](_text(value))


# These take the names in scope and the environment before the value.
NEED_CONTEXT: dict[str, Filter] = {
    "absolute": _absolute,
    "date": _date,
    "float": _numeric(float),
    "int": _numeric(int),
    "map": _map,
    "markdown": _of_html("markdown"),
    "number": _numeric(lambda number: number),
    "shape": lambda names, environment, value, name: environment.apply_shape(name, value, names),
    "text": _of_html("text"),
}

_PLAIN: dict[str, Filter] = {
    "abs": lambda value: abs(_number(value)),
    "boolean": conversions.to_boolean,
    "center": lambda value, width=80: _text(value).center(_width(width)),
    "d": _default,
    "default": _default,
    "format": _format,
    "indent": _indent,
    "lower": lambda value: _text(value).lower(),
    "match": lambda value, pattern: conversions.match(_text(value), pattern),
    "parseJson": _parse_json,
    "replace": _replace,
    "round": _round,
    "safe": lambda value: value,
    "split": _split,
    "string": to_text,
    "tojson": lambda value, indent=None: conversions.to_json(value, indent and _width(indent)),
    "trim": lambda value, chars=None: _text(value).strip(chars),
    "upper": lambda value: _text(value).upper(),
    "url": _url,
    "urldecode": lambda value: unquote(_short_text(value)),
    "wordwrap": _wordwrap,
}

_TEXT_FILTERS_OF_JINJA = "capitalize e escape forceescape filesizeformat striptags title wordcount"


@cache
def all_filters() -> dict[str, Filter]:
    jinja = jinja_environment()

    def of_text(apply: Filter) -> Filter:
        @wraps(apply)
        def plain(value: Any, *arguments: Any, **named: Any) -> Any:
            result = apply(_short_text(value), *arguments, **named)
            return "".join(result) if hasattr(result, "__html__") else result  # Markup escapes what joins it

        return plain

    borrowed = {name: of_text(jinja.filters[name]) for name in _TEXT_FILTERS_OF_JINJA.split()}
    borrowed["urlencode"] = lambda value: jinja.filters["urlencode"](
        value if isinstance(value, list | dict) else _short_text(value)
    )
    borrowed["truncate"] = lambda value, length=255, killwords=False, end="...", leeway=0: jinja.call_filter(
        "truncate", _text(value), (length, killwords, end, leeway)
    )
    return {**borrowed, **LIST_FILTERS, **_PLAIN, **NEED_CONTEXT}
