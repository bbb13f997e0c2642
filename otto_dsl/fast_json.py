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


_rules: Any = _Rules
_scan = _json.make_scanner(_rules)
_encode = _json.make_encoder(None, str, _json.encode_basestring, None, ": ", ", ", False, False, False)


def dumps(value: Any) -> str:
    """One line. What JSON has no form for, such as a path, becomes text."""
    return "".join(_encode(value, 0))


def encode(value: Any) -> bytes:
    # Half of a surrogate pair has no UTF-8 form, and this writes it as JSON would.
    return dumps(value).encode("utf-8", "backslashreplace")


def decode(data: bytes | bytearray) -> Any:
    return _scan(data.decode(), 0)[0]
