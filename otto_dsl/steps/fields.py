"""A step's `fields`: from an item to a row."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from otto_dsl.core.errors import CommandError, Source
from otto_dsl.language.compiler.fields import is_field_with_options
from otto_dsl.language.expressions.template import Template
from otto_dsl.language.values import conversions
from otto_dsl.steps.conditions import is_expression
from otto_dsl.steps.run import Run


@dataclass(eq=False)
class Field:
    name: str
    options: Mapping[str, Any]
    source: Source | None
    from_page: bool  # its raw value is in the item, under its name
    children: list[Field] = field(default_factory=list)

    @cached_property
    def needs_finishing(self) -> bool:
        return bool(self.children) or not self.options.keys().isdisjoint(("match", "type", "default"))


def parse_fields(fields: Mapping[str, Any], *, from_page: bool) -> list[Field]:
    sources = getattr(fields, "sources", {})
    parsed = []
    for name, value in fields.items():
        if from_page and not is_expression(value):
            options = value if isinstance(value, dict) else {}
        else:
            options = value if is_field_with_options(value) else {"value": value}
        read = from_page and "value" not in options and "do" not in options
        children = parse_fields(options.get("fields", {}), from_page=read)
        parsed.append(Field(name, options, sources.get(name), read, children))
    return parsed


def fill_in(run: Run, fields: list[Field], read: Any, names: dict[str, object]) -> dict[str, object]:
    """The values of `fields`. Each joins `names`, so that later ones can use it."""
    row = {}
    for each in fields:
        raw = read.get(each.name) if each.from_page else run.evaluate(each.options.get("value"), names)
        row[each.name] = value = finish(run, each, raw, names) if each.needs_finishing else raw
        remember(names, each.name, value)
    return row


def remember(names: dict[str, object], name: str, value: Any) -> None:
    if name not in ("item", "input"):
        names[name] = value


def finish(run: Run, field: Field, value: Any, names: dict[str, object]) -> Any:
    """Apply nested `fields`, `match`, `type` and `default`, in that order."""
    options = field.options
    try:
        if field.children:
            value = _nested(run, field, value, names)
        elif isinstance(value, list) and ("match" in options or "type" in options):
            value = [_converted(run, options, each, names) for each in value]
        else:
            value = _converted(run, options, value, names)
    except CommandError as error:
        error.source = error.source or field.source
        raise
    return run.evaluate(options.get("default"), names) if value is None else value


def _nested(run: Run, field: Field, value: Any, names: dict[str, object]) -> Any:
    def record(item: Any, **position: int) -> Any:
        return without_private(fill_in(run, field.children, item, {**names, "item": item, **position}))

    if isinstance(value, list):
        return [record(item, index=index) for index, item in enumerate(value, 1)]
    if not field.from_page and "value" not in field.options and "do" not in field.options:
        return record(names["item"])
    return None if value is None else record(value)


def _converted(run: Run, options: Mapping[str, Any], value: Any, names: dict[str, object]) -> Any:
    if "match" in options:
        value = conversions.match(value, run.evaluate(options["match"], names))
    match options.get("type"):
        case "number":
            return conversions.to_number(value, run.environment.locale)
        case "date":
            site = run.environment
            return conversions.to_date(value, site.locale, site.now, timezone=site.timezone)
        case "boolean":
            return conversions.to_boolean(value)
    return value


def without_private(row: dict[str, object]) -> dict[str, object]:
    return {name: value for name, value in row.items() if not name.startswith("_")}


def names_used(value: Any) -> set[str]:
    if isinstance(value, Template):
        return set(value.names)
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return {name for child in children for name in names_used(child)}
