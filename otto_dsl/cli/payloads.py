"""Inputs from the command line, a file, stdin or the environment."""

from __future__ import annotations

import os
import sys

from otto_dsl.core import json_text
from otto_dsl.core.envelope import new_error
from otto_dsl.core.std_streams import is_console

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from otto_dsl.formats.flatten import Record

# A payload with no more brackets than this is far below the limit on nesting.
_FEW_BRACKETS = 10


def read_payload(given: str, words_after: Sequence[str] = ()) -> Record:
    """A shell that strips quotes also splits at spaces, so the payload's end may be in `words_after`."""
    text = _read(given[1:]) if given.startswith("@") else _read("-") if given == "-" else given
    try:
        payload = json_text.parse_strictly(text)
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


def split_input(word: str) -> tuple[str, bool, str]:
    """An input's name, whether the word gives it a value, and that value.

    Besides NAME=VALUE there are NAME:ask, NAME:env=VARIABLE and NAME:file=PATH. These keep a secret out of
    the list of processes and the shell's history.
    """
    before, equals, after = word.partition("=")
    name, _, source = before.rpartition(":")
    match source + equals if name else "":
        case "ask":
            value, place = _ask(name), "Nothing was typed"
        case "env=":
            value, place = os.environ.get(after, ""), f"The variable {after} is empty or not set"
        case "file=":
            value, place = _read_text(after), f"{'stdin' if after == '-' else after} is empty"
        case _:
            return before, bool(equals), after
    if not value:
        raise _invalid(f'{place}, so the input "{name}" has no value.', _sources_hint(name))
    return name, True, value


def _sources_hint(name: str) -> str:
    return f"Use {name}:ask in a terminal, {name}:env=VARIABLE, or {name}:file=PATH (- for stdin)."


def _ask(name: str) -> str:
    from getpass import getpass

    if not is_console(sys.stdin):
        raise _invalid(f'There is no terminal in which to ask for the input "{name}".', _sources_hint(name))
    try:
        return getpass(f"{name} (hidden as you type): ")
    except EOFError:
        return ""


def _read_text(path: str) -> str:
    data = _read(path, "The input", "Check the name after file=.")
    try:
        # Windows PowerShell writes UTF-16, and editors end a file with a line break.
        return data.decode("utf-16" if data.startswith(b"\xff\xfe") else "utf-8-sig").rstrip("\r\n")
    except UnicodeError:
        raise _invalid(f"The input in {path} is not UTF-8 text.", "Save it as UTF-8.") from None


def _read(path: str, what: str = "The payload", hint: str = "Check the name after the @.") -> bytes:
    from otto_dsl.core import limits

    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            data = file.read(limits.RESULT_BYTES + 1)
    except OSError as error:
        message = f"{what} in {'stdin' if path == '-' else path} cannot be read: {error.strerror}."
        raise _invalid(message, hint) from None
    if len(data) > limits.RESULT_BYTES:
        raise limits.exceeded(what, limits.RESULT_BYTES, "bytes")
    return data


def _refuse_deep(payload: Record) -> None:
    from otto_dsl.core import limits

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


def _invalid(message: str, hint: str | None = None) -> Exception:
    return new_error("invalid_payload", message, hint)
