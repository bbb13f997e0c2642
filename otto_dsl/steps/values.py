"""An option's value at run time: lint cannot know what an expression will give."""

from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.verb import Kind, Option
from otto_dsl.language.values import conversions, durations


def listed(value: Any) -> list[Any]:
    """One value, or a list of them, as a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def checked(name: str, option: Option, value: Any) -> Any:
    """`value` as the verb needs it; a duration in seconds."""

    def refuse(wanted: str) -> CommandError:
        got = repr(value) if isinstance(value, int | float) else conversions.kind_of(value)
        return CommandError("invalid_step_value", f"`{name}` needs {wanted}, but got {got}.")

    match option.kind:
        case Kind.NUMBER:
            if isinstance(value, bool) or not isinstance(value, int | float) or value < 0 or value % 1:
                raise refuse("a whole number, 0 or more")
            return int(value)
        case Kind.BOOLEAN if not isinstance(value, bool):
            raise refuse("true or false")
        case Kind.DURATION:
            if not durations.is_duration(value):
                raise refuse("a length of time, such as 10s")
            return durations.seconds(value)
        case Kind.TEXT_MAP | Kind.DATA_MAP if not isinstance(value, dict):
            raise refuse("names and values")
        case Kind.TEXT if option.words and value not in option.words:
            raise refuse(f"one of {', '.join(option.words)}")
        case Kind.TEXT | Kind.PATH:
            return conversions.to_text(value)
    return value
