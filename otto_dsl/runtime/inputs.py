"""A command's inputs: exact types, no unknown names, and each field's rules."""

import json
import math
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.language.expressions import template
from otto_dsl.language.model.program import Command
from otto_dsl.language.values import conversions
from otto_dsl.language.values.conversions import kind_of

_TYPES: dict[str, tuple[Any, str]] = {
    "string": (str, "text"),
    "number": (int | float, "a number"),
    "boolean": (bool, "true or false"),
    "object": (dict, "a JSON object"),
    "array": (list, "a JSON list"),
}
_BOOLEAN_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}

InputField = Mapping[str, Any]


def check_inputs(
    command: Command, given: Mapping[str, Any], text_input: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The inputs that the steps get. `text_input` is read as each field's declared type."""
    text_input = text_input or {}
    if command.input_fields is None:
        inputs = {**given, **text_input}
        _check_at_least_one(command, inputs)
        return inputs
    fields = {field["name"]: field for field in command.input_fields}
    _refuse_unknown(command, [name for name in (*given, *text_input) if name not in fields], list(fields))
    inputs = {}
    for name, field in fields.items():
        if name in text_input:
            inputs[name] = _typed(field, _from_text(field, text_input[name]))
        elif name in given:
            inputs[name] = _typed(field, given[name])
        elif "default" in field:
            inputs[name] = field["default"]
        elif not _is_optional(field):
            raise _missing(field)
    for name, field in fields.items():
        if "requiredWhen" in field and _is_absent(inputs.get(name)) and _is_required(command, field, inputs):
            raise _missing(field, " with these inputs")
    _check_at_least_one(command, inputs)
    return {name: _within_rules(fields[name], value) for name, value in inputs.items()}


def input_schema(descriptor: Mapping[str, Any]) -> dict[str, Any]:
    """A command's inputs as JSON Schema."""
    fields = descriptor.get("inputFields")
    if fields is None:
        return {"type": "object"}
    same = ("type", "description", "enum", "pattern", "default")
    properties = {}
    for field in fields:
        schema = {key: field[key] for key in same if field.get(key) is not None}
        ending = {"number": "imum", "string": "Length", "array": "Items"}.get(field["type"])
        schema |= {key + ending: field[key] for key in ("min", "max") if ending and key in field}
        properties[field["name"]] = schema
    required = [field["name"] for field in fields if not _is_optional(field)]
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _is_optional(field: InputField) -> bool:
    return bool(field.get("optional")) or "default" in field or "requiredWhen" in field


def _is_absent(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _is_required(command: Command, field: InputField, inputs: Mapping[str, Any]) -> bool:
    site = command.site
    now = datetime.now().astimezone()
    environment = template.Environment(command.shapes, site.locale, now, lambda: site.home, {}, site.timezone)
    return bool(template.evaluate(field["requiredWhen"], {"input": inputs}, environment))


def _missing(field: InputField, when: str = "") -> CommandError:
    name = field["name"]
    how = f"{name}:ask, {name}:env=VARIABLE or {name}:file=PATH" if field.get("secret") else f"{name}=..."
    return CommandError(
        "missing_command_input",
        f'The input "{name}" is needed{when}.',
        hint=f"Add {how} to the command line. {field.get('description', '')}".strip(),
        details={"field": name},
    )


def _refuse_unknown(command: Command, unknown: list[str], known: list[str]) -> None:
    if unknown:
        listed = f"Its inputs are {', '.join(known)}." if known else "It takes no inputs."
        raise CommandError(
            "unexpected_command_input",
            f'{command.id} has no input called "{unknown[0]}".',
            hint=did_you_mean(unknown[0], known) or listed,
            details={"field": unknown[0], "unexpected": unknown, "known": known},
        )


def _check_at_least_one(command: Command, inputs: Mapping[str, Any]) -> None:
    names = command.metadata.get("inputAtLeastOneOf")
    if names and all(_is_absent(inputs.get(name)) for name in names):
        raise CommandError(
            "missing_command_input_one_of",
            f"Give at least one of these inputs: {', '.join(names)}.",
            details={"fields": names},
        )


def _from_text(field: InputField, text: str) -> Any:
    """The value that the text spells, or the text itself for `_typed` to refuse."""
    word = text.strip()
    try:
        match field["type"]:
            case "number" if re.fullmatch(r"[-+]?[0-9]+", word):
                return int(word)
            case "number" if re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?", word):
                return float(word)
            case "boolean":
                return _BOOLEAN_WORDS.get(word.lower(), text)
            case "object" | "array":
                return json.loads(word)
    except (ValueError, RecursionError):
        pass
    return text


def _typed(field: InputField, value: Any) -> Any:
    python_type, wanted = _TYPES[field["type"]]
    is_right = isinstance(value, python_type) and isinstance(value, bool) == (python_type is bool)
    if not is_right or (isinstance(value, float) and not math.isfinite(value)):
        got = kind_of(value) + ("" if value is None else f" ({_shown(field, value)})")
        raise CommandError(
            "invalid_command_input_type",
            f'The input "{field["name"]}" must be {wanted}, but is {got}.',
            details={"field": field["name"], "expected": field["type"]},
        )
    return value


def _within_rules(field: InputField, value: Any) -> Any:
    if value is None:
        return None
    if "clamp" in field:
        low, high = field["clamp"]
        value = min(max(value, low), high)
    if broken := _broken_rule(field, value):
        choices = [str(choice) for choice in field.get("enum", ())]
        raise CommandError(
            "invalid_command_input",
            f'The input "{field["name"]}" must {broken}, but is {_shown(field, value)}.',
            hint=did_you_mean(str(value), choices) or field.get("description"),
            details={"field": field["name"]},
        )
    return value


def _broken_rule(field: InputField, value: Any) -> str | None:
    if field.get("notBlank") and (_is_absent(value) or value in ([], {})):
        return "not be blank"
    if "enum" in field and value not in field["enum"]:
        return f"be one of {', '.join(map(str, field['enum']))}"
    if "pattern" in field and not conversions.search(field["pattern"], str(value)):
        return f"match the pattern {field['pattern']}"
    unit = {"string": " characters long", "array": " items long", "object": " keys long"}.get(
        field["type"], ""
    )
    size = len(value) if unit else value
    if "min" in field and size < field["min"]:
        return f"be at least {field['min']}{unit}"
    if "max" in field and size > field["max"]:
        return f"be at most {field['max']}{unit}"
    return None


def _shown(field: InputField, value: Any) -> str:
    if field.get("secret"):
        return "something else"
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= 80 else f"{text[:77]}..."
