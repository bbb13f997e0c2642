"""The options that every command takes, and a parser for options that needs no click."""

from __future__ import annotations

from otto_dsl.core.options import MILLISECONDS, Option
from otto_dsl.core.settings import SETTINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

GLOBAL = (
    *SETTINGS,
    Option(
        "service", "--no-service", "Do everything in this process, and leave nothing running.", gives=False
    ),
    Option("headless", "--no-headless", "Show the browser's windows.", gives=False),
    Option("output", "--json", "The same as --output json.", gives="json"),
    Option("ai_help", "--ai-help", "Describe all of otto, for a program or an AI agent."),
)


def take_global(words: Sequence[str]) -> tuple[dict[str, object], list[str]]:
    """The global options, from anywhere in the line, and the other words. One with no value stays there."""
    found, rest = _take(words, GLOBAL)
    flags = dict(found)
    if folders := [value for key, value in found if key == "commands"]:
        flags["commands"] = folders
    return flags, rest


def parse_simply(
    words: Sequence[str], options: Sequence[Option]
) -> tuple[list[str], dict[str, object]] | None:
    """Arguments and options as click would give them, or None if the line may have a mistake."""
    found, arguments = _take(words, options)
    values = dict(found)
    if any(word.startswith("-") for word in arguments):
        return None
    for option in options:
        if option.metavar == MILLISECONDS and option.key in values:
            values[option.key] = milliseconds(str(values[option.key]))
    return None if None in values.values() else (arguments, values)


def milliseconds(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 20 else None


def _take(words: Sequence[str], options: Sequence[Option]) -> tuple[list[tuple[str, object]], list[str]]:
    by_flag = {option.flag: option for option in options}
    found: list[tuple[str, object]] = []
    rest: list[str] = []
    left = list(words)
    while left and left[0] != "--":
        word = left.pop(0)
        flag, has_value, value = word.partition("=")
        option = by_flag.get(flag)
        if option and option.metavar and has_value:
            found.append((option.key, value))
        elif option and option.metavar and left:
            found.append((option.key, left.pop(0)))
        elif option and not option.metavar and not has_value:
            found.append((option.key, option.gives))
        else:
            rest.append(word)
    return found, rest + left
