"""Compiles the `fields` of a step. Each field may use the ones before it."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

from otto_dsl.language.compiler import scalars, targets
from otto_dsl.language.compiler.context import Form, Reader
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.expressions.parser import OPEN
from otto_dsl.language.model import grammar
from otto_dsl.language.model.grammar import Schema
from otto_dsl.language.source.nodes import Node

UNLIKELY_FIELDS = ("next", "limit", "where", "scroll", "maxPages", "sortBy", "uniqueBy", "until", "as")
_SOURCES = ("do", "value", "fields")


def is_field_with_options(value: Any) -> bool:
    """Among fields of data, any other mapping is a template of the field's value."""
    return (
        isinstance(value, dict)
        and value.keys() <= grammar.FIELD_KEYS.keys()
        and not value.keys().isdisjoint(_SOURCES)
    )


def fields_of(compile_field: Form, reader: Reader, node: Node, name: str) -> Located:
    def remembered(reader: Reader, child: Node, key: str) -> Any:
        if node.keys[key].is_plain:
            _warn_if_option(reader, node, key)
        field = compile_field(reader, child, key)
        reader.names.add(key)
        return field

    if node.value == {}:
        reader.report(node, "invalid_value", f"`{name}` is empty", "Add a field, or remove the line.")
    with reader.scope(()):
        return reader.mapping(node, name, remembered)


def _warn_if_option(reader: Reader, fields: Node, key: str) -> None:
    """An option that is indented too far becomes a column, and the paging or filter is silently lost."""
    if key in UNLIKELY_FIELDS and key in reader.step_options:
        hint = f"For the step's option, line it up with `fields`. For a field, put {key} in quotes."
        reader.warn(fields.keys[key], "unknown_option", f"`{key}` is read as a field here", hint)


def data_field(reader: Reader, node: Node, name: str) -> Any:
    has_steps = "do" in node.keys and isinstance(node.value["do"].value, list)
    if has_steps or is_field_with_options(node.value):
        return _with_options(reader, node, name, grammar.FIELD_KEYS)
    scalars.report_bare_item_key(reader, node, name)
    return scalars.data(reader, node, name)


def page_field(reader: Reader, node: Node, name: str) -> Any:
    if isinstance(node.value, dict):
        _exclude(reader, node, grammar.WHAT_TO_READ)
        if "value" in node.value or "do" in node.value:
            return _with_options(reader, node, name, grammar.FIELD_KEYS)
        return _with_options(reader, node, name, grammar.PAGE_FIELD_KEYS)
    if not isinstance(node.value, str) or not node.value.startswith(OPEN):
        return targets.inner_target(reader, node, name)
    value = scalars.text(reader, node, name)
    if value is not None and not value.is_expression:
        hint = reader.rewrite(node, f"{{value: {reader.written(node)}}}")
        reader.report(node, "invalid_value", "Text around an expression would be read as CSS here", hint)
    return value


def _with_options(reader: Reader, node: Node, name: str, keys: Mapping[str, Schema]) -> Located:
    _exclude(reader, node, ("do", "value"))
    owner = "A field" if keys is grammar.PAGE_FIELD_KEYS else "A field with `value` or `do`"
    options = {}
    for key, child in reader.known_entries(node, name, owner, keys).items():
        if key in grammar.TARGET_KEYS:
            options[key] = targets.part(reader, node, key, True)
        else:
            with reader.scope(()) if key == "do" else nullcontext():
                options[key] = reader.follow(keys[key], child, key)
    return reader.located(node, options)


def _exclude(reader: Reader, node: Node, keys: tuple[str, ...]) -> None:
    given = [key for key in node.keys if key in keys]
    if len(given) > 1:
        message = f"A field cannot have both `{given[0]}` and `{given[1]}`"
        reader.report(node.keys[given[1]], "conflicting_keys", message, "Keep one, or make two fields.")
