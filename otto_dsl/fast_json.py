"""The C coder behind `json`, for otto's own messages. Importing `json` adds a third to Python's start."""

from __future__ import annotations

import _json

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


def whole(text: str, **rules: Any) -> Any:
    """The value of text that is one JSON value and nothing else; otherwise None, and `json` can say why."""
    try:
        value, end = _scanner(**rules)(text, 0)
    except Exception:  # Until `json` is imported, a syntax error is not even a ValueError.
        return None
    return value if end == len(text) else None
