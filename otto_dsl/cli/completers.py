"""What the shell offers for sites, commands and inputs. Each function is a click `shell_complete`."""

import os

import click
from click.shell_completion import CompletionItem, split_arg_string

from otto_dsl.cli import catalogue, options
from otto_dsl.cli.ui import terminal
from otto_dsl.core import settings
from otto_dsl.language.model.descriptor import Descriptor


def run_arguments(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _suggest(list(context.params.get(parameter.name or "") or ()), typed)


def sites(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _suggest([], typed)


def commands(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """For the argument after one called `site`."""
    return _suggest([context.params.get("site") or ""], typed)


def actions(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from otto_dsl.actions.registry import ACTIONS

    return [name for name in ACTIONS if name.startswith(typed)]


def watches(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from otto_dsl.watch.folder import WatchFolder

    return [name for name in WatchFolder(_settings().home).stamps() if name.startswith(typed)]


def _settings() -> settings.Settings:
    return settings.load(options.take_global(split_arg_string(os.environ.get("COMP_WORDS", "")))[0])


def _suggest(before: list[str], typed: str) -> list[CompletionItem]:
    offers = _offers(catalogue.descriptors(_settings()), before, typed)
    found = [
        CompletionItem(word, help=terminal.safe(" ".join(about.split())) or None)
        for word, about in offers.items()
        if word.startswith(typed) and word.isprintable()
    ]
    return found or ([] if before else [CompletionItem(typed, type="file")])


def _offers(descriptors: list[Descriptor], before: list[str], typed: str) -> dict[str, str]:
    if not before:
        return dict.fromkeys((each["site"] for each in descriptors), "")
    of_site = {each["id"]: each for each in descriptors if each["site"] == before[0]}
    if len(before) == 1:
        return {name: each.get("description") or "" for name, each in of_site.items()}
    used = {word.partition("=")[0] for word in before[2:]}
    offers: dict[str, str] = {}
    for field in of_site[before[1]].get("inputFields", ()) if before[1] in of_site else ():
        start = f"{field['name']}="
        if typed.startswith(start):
            values = field.get("enum") or (("true", "false") if field["type"] == "boolean" else ())
            offers |= {f"{start}{value}": "" for value in values}
        elif field["name"] not in used:
            offers[start] = field.get("description", "")
    return offers
