"""JSON through the C module behind `json`. Importing `json` itself would slow a warm run by a tenth."""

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
    """One line. A value that JSON has no form for, such as a path, becomes text."""
    return "".join(_encode(value, 0))


def encode(value: Any) -> bytes:
    # Half of a surrogate pair has no UTF-8 form, and this writes it as JSON would.
    return dumps(value).encode("utf-8", "backslashreplace")


def decode(data: bytes | bytearray) -> Any:
    return _scan(data.decode(), 0)[0]


def _object(pairs: list[tuple[str, object]]) -> object:
    found = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def _number(text: str) -> float:
    if not abs(number := float(text)) <= sys.float_info.max:
        raise ValueError(f"{text} is not a number that JSON allows")
    return number


# Arguments of `json.loads` for what people write: a repeated key, NaN and 1e999 are errors.
STRICT: dict[str, Any] = {"object_pairs_hook": _object, "parse_constant": _number, "parse_float": _number}


def parse_strictly(text: str | bytes) -> Any:
    try:
        value, end = _scanner(**STRICT)(text, 0)
        if end == len(text):
            return value
    except Exception:  # Until `json` is imported, a syntax error is not even a ValueError.
        pass
    import json  # for other encodings, spaces around the value, and the error message

    return json.loads(text, **STRICT)
