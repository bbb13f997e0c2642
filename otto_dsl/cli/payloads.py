"""`--payload`: strict JSON, from the command line, a file or stdin."""

from __future__ import annotations

import json
import math
import re
import sys
from collections.abc import Sequence

from otto_dsl import limits
from otto_dsl.errors import CommandError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# {query:x}, as PowerShell leaves {"query":"x"}, or '{query:x}', as cmd.exe does.
_WITHOUT_QUOTES = re.compile(r"""'?\{\s*[\w.-]+\s*:[^"]*""")


def read_payload(given: str, words_after: Sequence[str] = ()) -> dict[str, Any]:
    """A shell that strips quotes also splits at spaces, so the payload's end may be in `words_after`."""
    text = _read(given[1:]) if given.startswith("@") else _read(None) if given == "-" else given
    try:
        payload = json.loads(text, object_pairs_hook=_object, parse_constant=_number, parse_float=_number)
    except (ValueError, RecursionError) as error:
        if text is given and _WITHOUT_QUOTES.fullmatch(given):
            raise _quotes_stripped(
                " ".join([given, *(word for word in words_after if "=" not in word)])
            ) from None
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise CommandError("invalid_payload", f"The payload is not valid JSON: {reason}.") from None
    if not isinstance(payload, dict):
        raise CommandError("invalid_payload", 'The payload must be a JSON object, such as {"limit": 5}.')
    _refuse_deep(payload)
    return payload


def _read(path: str | None) -> bytes:
    try:
        with sys.stdin.buffer if path is None else open(path, "rb") as file:
            data = file.read(limits.RESULT_BYTES + 1)
    except OSError as error:
        message = f"The payload file {path} cannot be read: {error.strerror}."
        raise CommandError("invalid_payload", message, hint="Check the name after the @.") from None
    if len(data) > limits.RESULT_BYTES:
        raise limits.exceeded("The payload", limits.RESULT_BYTES, "bytes")
    return data


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f'the key "{key}" is there twice')
        found[key] = value
    return found


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number that JSON has")
    return number


def _refuse_deep(payload: dict[str, Any]) -> None:
    level: list[Any] = [payload]
    for _ in range(limits.NESTING_DEPTH):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise limits.exceeded("The payload's nesting", limits.NESTING_DEPTH, "levels")


def _quotes_stripped(text: str) -> CommandError:
    pairs = re.findall(r"([\w.-]+)\s*:\s*(.*?)\s*(?:,\s*(?=[\w.-]+\s*:)|$)", text.strip("'{} "))
    instead = " ".join(f'{name}="{value}"' if " " in value else f"{name}={value}" for name, value in pairs)
    return CommandError(
        "invalid_payload",
        f"The payload has no double quotes: {text}. PowerShell and cmd.exe strip them.",
        hint=f"Give the inputs like this instead: {instead}\nOr use a file: --payload '@inputs.json'",
    )
