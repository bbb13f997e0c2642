"""A mistake in a file, with its place and its mend."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from otto_dsl.errors import CommandError, Source


class Problem(NamedTuple):
    source: Source
    code: str
    message: str
    hint: str | None = None
    severity: str = "error"  # or "warning", which stops nothing

    def to_json(self) -> dict[str, Any]:
        return {
            **self.source._asdict(),
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "hint": self.hint,
        }


def errors_in(problems: Iterable[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def as_error(errors: Sequence[Problem]) -> CommandError:
    """The failure of a file that does not load: it shows the first mistake, and lists them all."""
    first = errors[0]
    return CommandError(
        "limit_exceeded" if first.code == "limit_exceeded" else "invalid_command",
        first.message + (f" (and {len(errors) - 1} more: see `otto lint`)" if len(errors) > 1 else ""),
        hint=first.hint,
        source=first.source,
        details={"problems": [problem.to_json() for problem in errors]},
    )
