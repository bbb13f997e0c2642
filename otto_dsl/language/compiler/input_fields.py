"""Compiles `inputFields`, and checks what refers to them."""

from datetime import UTC, datetime
from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.compiler import scalars
from otto_dsl.language.compiler.context import Reader
from otto_dsl.language.expressions import template
from otto_dsl.language.expressions.located import Located
from otto_dsl.language.model import grammar
from otto_dsl.language.source.nodes import Node, plain_value
from otto_dsl.language.values.conversions import kind_of

KIND_OF_TYPE = dict(
    zip(grammar.INPUT_TYPES, ("text", "a number", "true or false", "a mapping", "a list"), strict=True)
)
_ONLY_FOR = {"clamp": ("number",), "pattern": ("string",)} | dict.fromkeys(
    ("min", "max"), ("string", "number", "object", "array")
)
_KEYS = grammar.INPUT_FIELD["properties"]


def input_fields(reader: Reader, node: Node) -> list[Located]:
    if node.keys:
        _report_form(reader, node, "a list", next(iter(node.keys)))
        return []
    items = reader.items(node, "inputFields")
    named = [item.value["name"] for item in items if "name" in item.keys]
    declared: dict[str, None] = {}
    for name in (name for name in named if isinstance(name.value, str)):
        if name.value in declared:
            reader.report(name, "repeated_key", f'There are two inputs called "{name.value}"', "Rename one.")
        elif "=" in name.value or not name.value.strip():
            reader.report(name, "invalid_name", "An input's name cannot be blank or contain =", "Rename it.")
        declared[name.value] = None
    reader.inputs = declared if len(named) == len(items) and isinstance(node.value, list) else None
    outer, reader.names = reader.names, {"input"}
    fields = [_field(reader, item) for item in items]
    reader.names = outer
    return fields


def check_is_input(reader: Reader, node: Node) -> None:
    if reader.inputs is not None and isinstance(node.value, str) and node.value not in reader.inputs:
        hint = reader.suggest(node.value, reader.inputs, "Its inputs are")
        reader.report(node, "unknown_input", f'The command has no input called "{node.value}"', hint)


def _report_form(reader: Reader, node: Node, wanted: str, name: str) -> None:
    example = f"- {{name: {'query' if name == 'name' else name}, type: string}}"
    reader.wrong_kind(node, "inputFields", wanted, f"Write each input after a dash, as: {example}")


def _field(reader: Reader, node: Node) -> Located:
    if isinstance(node.value, str) and node.value:
        _report_form(reader, node, "a name and a type for each input", node.value)
        return reader.located(node, {})
    entries = reader.known_entries(node, "inputFields", "An input", _KEYS, grammar.INPUT_FIELD["required"])
    input_type = reader.word(entries["type"], "type", grammar.INPUT_TYPES) if "type" in entries else None
    field: dict[str, Any] = {}
    for key, child in entries.items():
        if key == "type":
            field[key] = input_type
        elif key == "default":
            field[key] = None if child.is_null and child.value else _value(reader, child, key, input_type)
        elif key == "enum":
            field[key] = [_value(reader, item, key, input_type) for item in reader.items(child, key)]
        elif input_type and input_type not in _ONLY_FOR.get(key, grammar.INPUT_TYPES):
            message = f"An input of type {input_type} cannot have `{key}`"
            reader.report(node.keys[key], "conflicting_keys", message, "Remove it, or change the type.")
        else:
            field[key] = reader.follow(_KEYS[key], child, key)
    _check_rules(reader, entries, field)
    return reader.located(node, field)


def _value(reader: Reader, node: Node, name: str, input_type: str | None) -> Any:
    """A fixed value of the input's type. Expressions without names are allowed, for `${{ '${{' }}`."""
    compile_value = {"string": scalars.text, "boolean": scalars.flag}.get(input_type or "", scalars.data)
    value, known = None, len(reader.unknown_names)
    outer, reader.names = reader.names, set()
    compiled = compile_value(reader, node, name)
    reader.names = outer
    try:
        value = template.evaluate(compiled, {}, template.Environment({}, None, datetime.now(UTC), str))
    except CommandError as error:
        reader.report(node, "invalid_value", error.message, error.hint)
    if reader.unknown_names[known:]:
        del reader.unknown_names[known:]
        hint = "Make the input optional, and write `input.name | default(...)` where it is used."
        reader.report(node, "invalid_value", f"`{name}` needs a fixed value", hint)
    elif input_type and value is not None and kind_of(value) != KIND_OF_TYPE[input_type]:
        hint = "Change the value, or the input's `type`."
        if isinstance(value, str) and kind_of(plain_value(value)) == KIND_OF_TYPE[input_type]:
            hint = reader.rewrite(node, value)
        reader.wrong_kind(node, name, KIND_OF_TYPE[input_type], hint)
        return None
    return value


def _check_rules(reader: Reader, entries: dict[str, Node], field: dict[str, Any]) -> None:
    ranges = {"clamp": field.get("clamp", ()), "max": [field.get("min"), field.get("max")]}
    for key, bounds in ranges.items():
        if len(bounds) == 2 and None not in bounds and bounds[0] > bounds[1]:
            reader.report(entries[key], "invalid_value", "The minimum is more than the maximum", "Swap them.")
    if field.get("default") is not None and field["default"] not in field.get("enum", [field["default"]]):
        reader.report(entries["default"], "invalid_value", "The default is not in `enum`", "Add it there.")
