"""An interception's options, and which requests they ask for."""

import math
import re
from dataclasses import asdict, dataclass, field
from fnmatch import translate
from typing import Any
from urllib.parse import unquote_plus

from otto_dsl.core.errors import CommandError, did_you_mean

MODES = ("network", "fetch", "hybrid")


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
        if value is not None:
            complete[name] = _of_same_kind(name, value, complete[name])
    return Options(**complete)


def _of_same_kind(name: str, value: Any, default: object) -> object:
    if isinstance(default, list):
        value = [value] if isinstance(value, str) else value
        fits, wanted = (
            isinstance(value, list) and all(isinstance(each, str) for each in value),
            "a list of texts",
        )
    elif isinstance(default, bool):
        fits, wanted = isinstance(value, bool), "true or false"
    elif isinstance(default, int):
        fits, wanted = type(value) in (int, float) and 0 <= value < math.inf, "a number from 0"
    else:
        fits, wanted = value in MODES, "network, fetch or hybrid"
    if not fits:
        raise CommandError("invalid_payload", f"An interception's `{name}` must be {wanted}.")
    return value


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
