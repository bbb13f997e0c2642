"""From one kind of value to another. Null gives null, and so does text that holds no such value."""

import json
from typing import Any, overload

from otto_dsl.core import limits
from otto_dsl.language.values import regex
from otto_dsl.language.values.dates import to_date
from otto_dsl.language.values.numbers import to_number

__all__ = ["kind_of", "match", "search", "to_boolean", "to_date", "to_json", "to_number", "to_text"]

_KINDS_OF_VALUE = (
    (type(None), "null"),
    (bool, "true or false"),
    (int | float, "a number"),
    (str, "text"),
    (list, "a list"),
    (dict, "a mapping"),
)
_BOOLEANS = dict.fromkeys(("true", "yes", "y", "on", "1", "checked", "✓", "✔", "✅"), True)
_BOOLEANS |= dict.fromkeys(("false", "no", "n", "off", "0", "unchecked", "✗", "✘", "❌", ""), False)


def kind_of(value: Any) -> str:
    return next((name for kind, name in _KINDS_OF_VALUE if isinstance(value, kind)), type(value).__name__)


@overload
def to_text(value: None) -> None: ...
@overload
def to_text(value: object) -> str: ...
def to_text(value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value))
    return str(value) if isinstance(value, int | float) else to_json(value)


def to_json(value: Any, indent: int | None = None) -> str:
    # Piece by piece, because a small list can hold one large value a great many times.
    pieces, size = [], 0
    for piece in json.JSONEncoder(ensure_ascii=False, indent=indent, default=str).iterencode(value):
        pieces.append(piece)
        size += len(piece)
        if size > limits.TEXT_CHARACTERS:
            raise limits.exceeded("The text", limits.TEXT_CHARACTERS, "characters")
    return "".join(pieces)


def to_boolean(value: Any) -> bool | None:
    if isinstance(value, str):
        return _BOOLEANS.get(value.strip().lower())
    return None if value is None else bool(value)


def match(text: Any, pattern: str) -> str | None:
    """The first group that took part, else the whole match, else null."""
    found = None if text is None else regex.find(pattern, to_text(text))
    return next((group for group in found.groups() if group is not None), found[0]) if found else None


def search(pattern: str, text: str | None) -> bool:
    return text is not None and regex.find(pattern, text) is not None
