"""A key of an action's payload."""

from dataclasses import dataclass
from typing import Any

_TYPES: dict[str, tuple[Any, str]] = {
    "string": (str, "text"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
    "object": (dict, "a JSON object"),
    "array": (list, "a JSON list"),
}


@dataclass(frozen=True)
class Field:
    """A key of a payload. `type` is JSON Schema's name, or None for a value that the action checks itself."""

    type: str | None
    description: str
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()
    minimum: int | None = None
    maximum: int | None = None

    def schema(self) -> dict[str, object]:
        keywords = {
            "type": self.type,
            "description": self.description,
            "default": self.default,
            "enum": list(self.choices) or None,
            "minimum": self.minimum,
            "maximum": self.maximum,
        }
        return {keyword: value for keyword, value in keywords.items() if value is not None}

    def broken_rule(self, value: Any) -> str | None:
        if self.type:
            python_type, wanted = _TYPES[self.type]
            if not isinstance(value, python_type) or isinstance(value, bool) != (python_type is bool):
                return f"be {wanted}"
        if self.choices and value not in self.choices:
            return f"be one of {', '.join(self.choices)}"
        if self.minimum is not None and value < self.minimum:
            return f"be at least {self.minimum}"
        if self.maximum is not None and value > self.maximum:
            return f"be at most {self.maximum}"
        return None
