"""Options as plain data, so that they can be read without click and still be declared once."""

from __future__ import annotations

from otto_dsl.core.settings import SETTINGS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

# The metavar of an option whose value is a whole number.
MILLISECONDS = "MS"


class Option:
    """One with no `metavar` takes no value, and sets `key` to `gives`."""

    def __init__(self, flag: str, key: str, metavar: str | None, description: str, gives: Any = True) -> None:
        self.flag = flag
        self.key = key
        self.metavar = metavar
        self.description = description
        self.gives = gives


GLOBAL = (
    *(Option(each.flag, each.key, each.metavar, each.description) for each in SETTINGS),
    Option(
        "--no-service", "service", None, "Do everything in this process, and leave nothing running.", False
    ),
    Option("--no-headless", "headless", None, "Show the browser's windows.", False),
    Option("--json", "output", None, "The same as --output json.", "json"),
    Option("--ai-help", "ai_help", None, "Describe all of otto, for a program or an AI agent."),
)


def take_global(words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """The global options, wherever they stand, and the other words. One that lacks its value is left in."""
    found, rest = _take(words, GLOBAL)
    flags = dict(found)
    if folders := [value for key, value in found if key == "commands"]:
        flags["commands"] = folders
    return flags, rest


def parse_simply(words: Sequence[str], options: Sequence[Option]) -> tuple[list[str], dict[str, Any]] | None:
    """Arguments and options as click would give them, or None for a line that is not plainly right."""
    found, arguments = _take(words, options)
    values = dict(found)
    if any(word.startswith("-") for word in arguments):
        return None
    for option in options:
        if option.metavar == MILLISECONDS and option.key in values:
            values[option.key] = milliseconds(values[option.key])
    return None if None in values.values() else (arguments, values)


def milliseconds(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 20 else None


def _take(words: Sequence[str], options: Sequence[Option]) -> tuple[list[tuple[str, Any]], list[str]]:
    by_flag = {option.flag: option for option in options}
    found: list[tuple[str, Any]] = []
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
