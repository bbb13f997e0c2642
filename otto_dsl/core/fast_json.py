"""The C coder behind `json`, for otto's own messages. Importing `json` adds a third to Python's start."""

from __future__ import annotations

import _json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Rules:
    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


def _scanner(**rules: Any) -> Any:
    chosen: Any = type("Rules", (_Rules,), rules)
    return _json.make_scanner(chosen)


_scan = _scanner()
_encode = _json.make_encoder(None, str, _json.encode_basestring, None, ": ", ", ", False, False, False)


def dumps(value: Any) -> str:
    """One line. What JSON has no form for, such as a path, becomes text."""
    return "".join(_encode(value, 0))


def encode(value: Any) -> bytes:
    # Half of a surrogate pair has no UTF-8 form, and this writes it as JSON would.
    return dumps(value).encode("utf-8", "backslashreplace")


def decode(data: bytes | bytearray) -> Any:
    return _scan(data.decode(), 0)[0]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def _number(text: str) -> float:
    if not abs(number := float(text)) <= sys.float_info.max:
        raise ValueError(f"{text} is not a number that JSON has")
    return number


# Arguments of `json.loads` for what people write: a key twice, NaN and 1e999 are errors.
STRICT: dict[str, Any] = {"object_pairs_hook": _object, "parse_constant": _number, "parse_float": _number}


def strictly(text: str) -> Any:
    """The value of text that is one JSON value and nothing else; otherwise None, and `json` can say why."""
    try:
        value, end = _scanner(**STRICT)(text, 0)
    except Exception:  # Until `json` is imported, a syntax error is not even a ValueError.
        return None
    return value if end == len(text) else None
