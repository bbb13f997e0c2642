"""JSON as otto writes it, and as it reads what people write."""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# One line. A value that JSON has no form for, such as a path, becomes text.
dumps = json.JSONEncoder(ensure_ascii=False, allow_nan=False, check_circular=False, default=str).encode


def encode(value: object) -> bytes:
    # Half of a surrogate pair has no UTF-8 form, and this writes it as JSON would.
    return dumps(value).encode("utf-8", "backslashreplace")


def decode(data: bytes | bytearray) -> Any:
    return json.loads(data.decode())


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
    return json.loads(text, **STRICT)
