"""Hints for common mistakes in the arguments of `otto run`."""

import os
from collections.abc import Sequence
from contextlib import suppress

from otto_dsl.cli import catalogue
from otto_dsl.cli.invocation import usage_error
from otto_dsl.core import settings
from otto_dsl.core.errors import CommandError

_CURLY = "“”„‘’"


def no_command(arguments: Sequence[str]) -> CommandError:
    hint = _command_meant(arguments[0]) if arguments else None
    return usage_error(
        "Name a site and one of its commands, or a .yaml file.",
        hint or "`otto commands list` shows them all.",
    )


def _command_meant(word: str) -> str | None:
    if file := next(filter(os.path.isfile, (f"{word}.yaml", f"{word}.yml")), None):
        return f'Did you mean "{file}"?'
    if os.path.isfile(word):
        return f"A command file's name ends in .yaml. Rename {word}."
    with suppress(CommandError):
        known = [(each["site"], each["id"]) for each in catalogue.descriptors(settings.load())]
        if names := [name for site, name in known if site == word.lower()]:
            return f"{word} has {', '.join(names[:20])}."
        if meant := [f'"{site} {name}"' for site, name in known if word in (name, f"{site}/{name}")]:
            return f"Did you mean {' or '.join(meant[:5])}?"
    return None


def no_input(words: Sequence[str], index: int) -> CommandError:
    """`words[index]` is not of the form name=value."""
    word, joined = words[index], " ".join(words[index : index + 3])
    name, is_pair, start = words[index - 1].partition("=") if index else ("", "", "")
    if " =" in joined:
        hint = f"Leave out the spaces around =: {joined.replace(' =', '=').replace('= ', '=')}"
    elif is_pair and not start:
        hint = f"Leave out the space after =: {name}={word}"
    elif is_pair:
        rest = " ".join(words[index:]).partition("=")
        value = rest[0].rpartition(" ")[0] if rest[1] else rest[0]
        value = f"{start} {value}"
        advice = (
            "Type straight quotes, not curly ones"
            if start[0] in _CURLY
            else "Put quotes around a value with spaces"
        )
        hint = f'{advice}: {name}="{value.strip(_CURLY)}"'
    else:
        hint = f"Put the input's name first, as in name={word}. `otto commands show` lists the names."
    return usage_error(f'"{word}" is not an input. Inputs are written name=value.', hint)
