"""An interception's options, and which requests they ask for."""

from __future__ import annotations

import re
from fnmatch import translate
from typing import Any
from urllib.parse import unquote_plus

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.process.connection import Json
from otto_dsl.browser.tabs import network
from otto_dsl.core.errors import CommandError, did_you_mean

MODES = ("network", "fetch", "hybrid")
_DEFAULTS: Json = {
    "urlPatterns": [],
    "requestHostAllowlist": [],
    "mimeTypes": [],
    "mode": "network",
    "includeBody": True,
    "includeHeaders": False,
    "maxBodyBytes": 256_000,
}
_KINDS = {
    list: "a list of texts",
    bool: "true or false",
    int: "a number from 0",
    str: "network, fetch or hybrid",
}


def checked(options: Any) -> Json:
    """The options with their defaults. One text will do for a list of them."""
    if not isinstance(options, dict):
        raise CommandError("invalid_payload", "An interception's options must be names with values.")
    complete = dict(_DEFAULTS)
    for name, value in options.items():
        if name not in _DEFAULTS:
            hint = did_you_mean(name, _DEFAULTS) or f"The options are {', '.join(_DEFAULTS)}."
            raise CommandError("invalid_payload", f'An interception has no option "{name}".', hint=hint)
        kind = type(_DEFAULTS[name])
        if value is not None:
            complete[name] = [value] if kind is list and isinstance(value, str) else value
        if not _fits(complete[name], kind):
            raise CommandError("invalid_payload", f"An interception's `{name}` must be {_KINDS[kind]}.")
    return complete


def _fits(value: Any, kind: type) -> bool:
    if kind is list:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    if kind is int:
        return type(value) in (int, float) and 0 <= value < float("inf")
    return value in MODES if kind is str else isinstance(value, bool)


def wildcards(patterns: list[str]) -> re.Pattern[str]:
    """Only `*` is special. With no pattern, everything matches."""
    return re.compile("|".join(translate(re.sub(r"[\[?]", r"[\g<0>]", each)) for each in patterns or ["*"]))


def carries(request: Json, text: str) -> bool:
    """Whether a write holds the text. It goes by the words, since pages wrap text in JSON, forms and HTML."""
    if request["method"] in network.READING_METHODS:
        return False
    return holds_words(request["url"] + (cdp.sent_text(request) or ""), text)


def holds_words(sent: str, text: str) -> bool:
    readings = re.sub(
        r"\\+u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), f"{sent} {unquote_plus(sent)}"
    )
    readings = readings.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return all(word in readings for word in re.findall(r"\w+", text) or text.split())
