"""Keeping secret inputs and tokens out of what otto says."""

from __future__ import annotations

from typing import Any

from otto_dsl.language.program import Command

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
    from otto_dsl.browser.redaction import REDACTED, spellings

    longest_first = sorted(set().union(*map(spellings, secrets)), key=len, reverse=True)

    def hidden(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: hidden(child) for key, child in part.items()}
        if isinstance(part, list):
            return list(map(hidden, part))
        if isinstance(part, str):
            for spelling in longest_first:
                part = part.replace(spelling, REDACTED)
        return part

    return hidden(value)
