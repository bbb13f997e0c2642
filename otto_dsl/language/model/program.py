"""A checked command. Values keep their YAML shape, with a `Template` wherever the file had `${{ }}`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from otto_dsl.core.errors import Source
from otto_dsl.core.hosts import is_in_domains
from otto_dsl.language.model.descriptor import InputField, Metadata
from otto_dsl.language.model.verb import Verb


@dataclass(eq=False)
class Step:
    verb: Verb
    main: Any
    options: dict[str, Any]  # the verb's own and the common ones, under their YAML names
    source: Source | None = None  # the verb's key; None for a step that a hook makes

    def source_of(self, option: str) -> Source | None:
        return getattr(self.options, "sources", {}).get(option, self.source)


def walk(value: Any) -> Iterator[Step]:
    """Every step in a compiled value, in file order, nested ones too."""
    if isinstance(value, Step):
        yield value
        yield from walk([value.main, value.options])
    elif isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            yield from walk(child)


@dataclass(eq=False)
class Site:
    name: str
    home: str
    folder: Path | None = None
    hosts: tuple[str, ...] = ()  # other hosts, besides the name
    locale: str | None = None
    timezone: str | None = None
    pace: float | None = None  # seconds
    blocked_when: list[Any] = field(default_factory=list)
    headers: dict[str, Any] = field(default_factory=dict)
    shapes: dict[str, Any] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)

    def has_host(self, host: str | None) -> bool:
        return is_in_domains(host, (self.name, *self.hosts))


@dataclass(eq=False)
class Command:
    site: Site
    id: str
    file: Path
    # Every top-level key except `steps`, `test` and `shapes`, as plain data under its YAML name.
    metadata: Metadata
    # Each input field compiled, so `requiredWhen` is a Template. None when the command declares none.
    input_fields: list[InputField] | None
    shapes: dict[str, Any]  # the site's, then the command's own
    steps: list[Step]
    test: list[Step] | None = None
    # The commands that `call` and `requiresAuth` reach, by id.
    callees: dict[str, Command] = field(default_factory=dict)
    hooks_file: Path | None = None

    @cached_property
    def inputs(self) -> dict[str, InputField]:
        return {each["name"]: each for each in self.input_fields or ()}

    @cached_property
    def defaults(self) -> dict[str, object]:
        return {name: each["default"] for name, each in self.inputs.items() if "default" in each}

    @cached_property
    def secret_inputs(self) -> list[str]:
        return [name for name, each in self.inputs.items() if each.get("secret")]
