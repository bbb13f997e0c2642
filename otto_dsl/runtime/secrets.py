"""Keeping secret inputs and tokens out of what otto says."""

from __future__ import annotations

import html
import json
from typing import Any
from urllib.parse import quote, quote_plus

from otto_dsl.language.program import Command

REDACTED = "[redacted]"
# A shorter cookie or storage value is a setting, such as "en", and hiding it would garble messages.
_SHORTEST_TOKEN = 12


def add_inputs(secrets: list[str], command: Command, inputs: dict[str, Any]) -> None:
    for field in command.input_fields or ():
        if field.get("secret"):
            _add(secrets, inputs.get(field["name"]), shortest=1)


def add_token(secrets: list[str], value: Any) -> None:
    _add(secrets, value, _SHORTEST_TOKEN)


def _add(secrets: list[str], value: Any, shortest: int) -> None:
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            _add(secrets, child, shortest)
    elif value is not None and not isinstance(value, bool):
        text = str(value)
        if len(text) >= shortest and text not in secrets:
            secrets.append(text)


def redact(value: Any, secrets: list[str]) -> Any:
    """Plain data with each secret hidden, also where it was encoded for a URL, JSON or HTML."""
    if not secrets:
        return value
    spellings = {
        spelling
        for secret in secrets
        for spelling in (
            secret,
            quote(secret, safe="", errors="replace"),
            quote_plus(secret, errors="replace"),
            json.dumps(secret)[1:-1],
            html.escape(secret),
            html.escape(secret, quote=False),
        )
    }
    return _replaced(value, sorted(spellings, key=len, reverse=True))


def _replaced(value: Any, spellings: list[str]) -> Any:
    if isinstance(value, str):
        for spelling in spellings:
            value = value.replace(spelling, REDACTED)
        return value
    if isinstance(value, dict):
        return {key: _replaced(child, spellings) for key, child in value.items()}
    if isinstance(value, list):
        return [_replaced(child, spellings) for child in value]
    return value
