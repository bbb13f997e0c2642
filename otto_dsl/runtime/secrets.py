"""Keeping secret inputs and tokens out of what otto says."""

from __future__ import annotations

from typing import Any

from otto_dsl.language.program import Command

REDACTED = "[redacted]"
# A shorter cookie or storage value is a setting, such as "en", and hiding it would garble messages.
_SHORTEST_TOKEN = 12


def secret_inputs(command: Command, inputs: dict[str, Any]) -> list[Any]:
    given = (inputs.get(field["name"]) for field in command.input_fields or () if field.get("secret"))
    return [value for value in given if value is not None]


def add_input(secrets: list[str], value: Any) -> None:
    _add(secrets, value, shortest=1)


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
    from otto_dsl.browser.redaction import spellings

    return _replaced(value, sorted(set().union(*map(spellings, secrets)), key=len, reverse=True))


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
