"""An interception's options, and which requests they ask for."""

from __future__ import annotations

import re
from dataclasses import asdict, dataclass, field
from fnmatch import translate
from typing import Any
from urllib.parse import unquote_plus

from otto_dsl.core.errors import CommandError, did_you_mean

MODES = ("network", "fetch", "hybrid")
_KINDS = {
    list: "a list of texts",
    bool: "true or false",
    int: "a number from 0",
    str: "network, fetch or hybrid",
}


@dataclass
class Options:
    """Under the names that a command gives them."""

    urlPatterns: list[str] = field(default_factory=list)
    requestHostAllowlist: list[str] = field(default_factory=list)
    mimeTypes: list[str] = field(default_factory=list)
    mode: str = "network"
    includeBody: bool = True
    includeHeaders: bool = False
    maxBodyBytes: int = 256_000


def checked(options: object) -> Options:
    """One text will do for a list of them."""
    if not isinstance(options, dict):
        raise CommandError("invalid_payload", "An interception's options must be names with values.")
    complete = asdict(Options())
    for name, value in options.items():
        if name not in complete:
            hint = did_you_mean(name, complete) or f"The options are {', '.join(complete)}."
            raise CommandError("invalid_payload", f'An interception has no option "{name}".', hint=hint)
        kind = type(complete[name])
        if value is not None:
            complete[name] = [value] if kind is list and isinstance(value, str) else value
        if not _fits(complete[name], kind):
            raise CommandError("invalid_payload", f"An interception's `{name}` must be {_KINDS[kind]}.")
    return Options(**complete)


def _fits(value: Any, kind: type) -> bool:
    if kind is list:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    if kind is int:
        return type(value) in (int, float) and 0 <= value < float("inf")
    return value in MODES if kind is str else isinstance(value, bool)


def wildcards(patterns: list[str]) -> re.Pattern[str]:
    """Only `*` is special. With no pattern, everything matches."""
    return re.compile("|".join(translate(re.sub(r"[\[?]", r"[\g<0>]", each)) for each in patterns or ["*"]))


def holds_words(sent: str, text: str) -> bool:
    """Whether a request holds the text. It goes by words, since pages wrap text in JSON, forms and HTML."""
    readings = re.sub(
        r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), f"{sent} {unquote_plus(sent)}"
    )
    readings = readings.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return all(word in readings for word in re.findall(r"\w+", text) or text.split())
