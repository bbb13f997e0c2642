"""The tests of an expression: what may follow `is`, or be named in `select`."""

from collections.abc import Callable

from otto_dsl.language.expressions.operators import BINARY, contains, is_number, join
from otto_dsl.language.values.conversions import match

_SPELLINGS: dict[str, Callable[..., bool]] = {
    "none null undefined": lambda value: value is None,
    "defined": lambda value: value is not None,
    "true": lambda value: value is True,
    "false": lambda value: value is False,
    "boolean": lambda value: isinstance(value, bool),
    "number": is_number,
    "integer": lambda value: type(value) is int,
    "float": lambda value: type(value) is float,
    "string text": lambda value: isinstance(value, str),
    "mapping": lambda value: isinstance(value, dict),
    "list": lambda value: isinstance(value, list),
    "sequence iterable": lambda value: isinstance(value, str | list | dict),
    "empty": lambda value: value in (None, "", [], {}),
    "lower": lambda value: isinstance(value, str) and value.islower(),
    "upper": lambda value: isinstance(value, str) and value.isupper(),
    "odd": lambda value: BINARY["%"](value, 2) == 1,
    "even": lambda value: BINARY["%"](value, 2) == 0,
    "divisibleby": lambda value, number: BINARY["%"](value, number) == 0,
    "eq equalto ==": BINARY["eq"],
    "ne !=": BINARY["ne"],
    "lt lessthan <": BINARY["lt"],
    "le <=": BINARY["lteq"],
    "gt greaterthan >": BINARY["gt"],
    "ge >=": BINARY["gteq"],
    "sameas": lambda value, other: type(value) is type(other) and value == other,
    "in": BINARY["in"],
    "containing": contains,
    "matching": lambda value, pattern: match(value, pattern) is not None,
    "startingwith": lambda value, start: value is not None and join([value]).startswith(start),
    "endingwith": lambda value, end: value is not None and join([value]).endswith(end),
}

TESTS = {name: test for names, test in _SPELLINGS.items() for name in names.split()}
