"""What a run tells its caller, with its secrets hidden."""

from dataclasses import dataclass, field
from typing import Any

from otto_dsl.runtime import secrets
from otto_dsl.runtime.request import Caller


@dataclass
class Output:
    caller: Caller
    longest_limited: list[Any] = field(default_factory=list)

    def warn(self, message: str) -> None:
        self.caller.warn(self.redacted(message))

    def progress(self, message: str) -> None:
        self.caller.notify({"type": "progress", "message": self.redacted(message)})

    def emit(self, event: Any) -> None:
        self.caller.notify({"type": "stream", "event": event})

    def slow_down(self, seconds: float) -> None:
        """Tell the caller that the site asked for a pause."""
        self.caller.notify({"type": "slowDown", "seconds": seconds})

    def note_limited(self, rows: list[Any]) -> None:
        """A step stopped reading at these rows, so the site may have more."""
        self.longest_limited = max(rows, self.longest_limited, key=len)

    def keep_secret(self, value: Any) -> None:
        """Keep a value out of errors, reports and logs."""
        secrets.add_token(self.caller.secrets, value)

    def redacted(self, value: Any) -> Any:
        return secrets.redact(value, self.caller.secrets)
