"""How an action is declared. Its checks, its MCP tool and its reference all come from this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from otto_dsl.actions.call import Call
from otto_dsl.actions.field import Field
from otto_dsl.core.errors import CommandError, did_you_mean

__all__ = ["Action", "Field"]

# `otto cmd` takes these with any action. One that has no use for them lets them pass.
_OF_EVERY_REQUEST = ("tabSessionId", "timeoutMs")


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
