"""`--payload`: strict JSON, from the command line, a file or stdin. A right one costs no import."""

from __future__ import annotations

from otto_dsl import fast_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from otto_dsl.errors import CommandError

# A payload with no more than these is well within the limit on nesting.
_FEW_BRACKETS = 10


def read_payload(given: str, words_after: Sequence[str] = ()) -> dict[str, Any]:
    """A shell that strips quotes also splits at spaces, so the payload's end may be in `words_after`."""
    text = _read(given[1:]) if given.startswith("@") else _read(None) if given == "-" else given
    try:
        payload = _parsed(text)
    except (ValueError, RecursionError) as error:
        if text is given:
            _refuse_stripped_quotes(" ".join([given, *(word for word in words_after if "=" not in word)]))
        reason = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise _invalid(f"The payload is not valid JSON: {reason}.") from None
    if not isinstance(payload, dict):
        raise _invalid('The payload must be a JSON object, such as {"limit": 5}.')
    if isinstance(text, bytes) or text.count("{") + text.count("[") > _FEW_BRACKETS:
        _refuse_deep(payload)
    return payload


def _parsed(text: str | bytes) -> Any:
    if isinstance(text, str) and (payload := fast_json.strictly(text)) is not None:
        return payload
    import json

    return json.loads(text, **fast_json.STRICT)


def _read(path: str | None) -> bytes:
    from otto_dsl import limits

    try:
        with open(0 if path is None else path, "rb", closefd=path is not None) as file:
            data = file.read(limits.RESULT_BYTES + 1)
    except OSError as error:
        message = f"The payload in {path or 'stdin'} cannot be read: {error.strerror}."
        raise _invalid(message, "Check the name after the @.") from None
    if len(data) > limits.RESULT_BYTES:
        raise limits.exceeded("The payload", limits.RESULT_BYTES, "bytes")
    return data


def _refuse_deep(payload: dict[str, Any]) -> None:
    from otto_dsl import limits

    level: list[Any] = [payload]
    for _ in range(limits.NESTING_DEPTH):
        children = (child for each in level for child in (each.values() if isinstance(each, dict) else each))
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise limits.exceeded("The payload's nesting", limits.NESTING_DEPTH, "levels")


def _refuse_stripped_quotes(text: str) -> None:
    """{query:x}, as PowerShell leaves {"query":"x"}, or '{query:x}', as cmd.exe does."""
    import re

    if not re.fullmatch(r"""'?\{\s*[\w.-]+\s*:[^"]*""", text):
        return
    pairs = re.findall(r"([\w.-]+)\s*:\s*(.*?)\s*(?:,\s*(?=[\w.-]+\s*:)|$)", text.strip("'{} "))
    instead = " ".join(f'{name}="{value}"' if " " in value else f"{name}={value}" for name, value in pairs)
    raise _invalid(
        f"The payload has no double quotes: {text}. PowerShell and cmd.exe strip them.",
        f"Give the inputs like this instead: {instead}\nOr use a file: --payload '@inputs.json'",
    )


def _invalid(message: str, hint: str | None = None) -> CommandError:
    from otto_dsl.errors import CommandError

    return CommandError("invalid_payload", message, hint=hint)
