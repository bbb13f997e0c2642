"""A command's input and its rules, for a person or a model to read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

_UNITS = {"string": " characters", "array": " items"}


def describe_input(field: Mapping[str, Any]) -> str:
    return " ".join([field.get("description", "").strip(), *_rules(field)]).strip()


def _rules(field: Mapping[str, Any]) -> Iterator[str]:
    unit = _UNITS.get(field["type"], "")
    if "requiredWhen" in field:
        yield f"Needed when {str(field['requiredWhen']).removeprefix('${{').removesuffix('}}').strip()}."
    if "enum" in field:
        yield f"One of: {', '.join(map(str, field['enum']))}."
    if "min" in field:
        yield f"At least {field['min']}{unit}."
    if "max" in field:
        yield f"At most {field['max']}{unit}."
    if "clamp" in field:
        yield "Kept between {} and {}.".format(*field["clamp"])
    if "pattern" in field:
        yield f"It must match {field['pattern']}"
