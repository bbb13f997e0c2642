"""How an action is declared. Its checks, its MCP tool and its reference all come from this."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from otto_dsl.core.errors import CommandError, did_you_mean

if TYPE_CHECKING:
    from otto_dsl.actions.call import Call

_TYPES: dict[str, tuple[Any, str]] = {
    "string": (str, "text"),
    "integer": (int, "a whole number"),
    "boolean": (bool, "true or false"),
    "object": (dict, "a JSON object"),
    "array": (list, "a JSON list"),
}
# `otto cmd` takes these with any action. One that has no use for them lets them pass.
_OF_EVERY_REQUEST = ("tabSessionId", "timeoutMs")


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

    def schema(self) -> dict[str, Any]:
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


@dataclass(frozen=True)
class Action:
    name: str
    summary: str
    run: Callable[[Call], Any]
    fields: Mapping[str, Field] = field(default_factory=dict)
    # It changes nothing, in the browser or on a site.
    read_only: bool = False
    # It opens nothing of its own, so the running service will do, whatever its browser's settings.
    joins_service: bool = False

    def payload_schema(self) -> dict[str, Any]:
        return {
            "type": "object",
            "properties": {name: each.schema() for name, each in self.fields.items()},
            "required": [name for name, each in self.fields.items() if each.required],
            "additionalProperties": False,
        }

    def checked(self, payload: Any) -> dict[str, Any]:
        """The payload with every field in it: one that is absent or null has its default."""
        if not isinstance(payload, dict):
            raise CommandError("invalid_payload", "The payload must be a JSON object.")
        for name in payload:
            if name not in self.fields and name not in _OF_EVERY_REQUEST:
                raise self._invalid(f'{self.name} takes no "{name}".', did_you_mean(name, self.fields))
        for name, each in self.fields.items():
            if payload.get(name) is None:
                if each.required:
                    raise self._invalid(f'{self.name} needs "{name}".', f"{name}: {each.description}")
            elif rule := each.broken_rule(payload[name]):
                raise self._invalid(f'"{name}" must {rule}.', f"{name}: {each.description}")
        return {
            name: each.default if payload.get(name) is None else payload[name]
            for name, each in self.fields.items()
        }

    def _invalid(self, message: str, hint: str | None) -> CommandError:
        return CommandError(
            "invalid_payload", message, hint=hint or f"It takes {', '.join(self.fields) or 'nothing'}."
        )
