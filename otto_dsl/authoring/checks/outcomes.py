"""The outcome of a check."""

from dataclasses import dataclass, field
from pathlib import Path

from otto_dsl.core.errors import CommandError

STATUSES = ("passed", "updated", "skipped", "failed")


@dataclass
class Outcome:
    path: Path
    seconds: float = 0
    faults: list[str] = field(default_factory=list)  # how the result is wrong
    error: CommandError | None = None  # why there is no result
    result_changed: bool = False  # and no rule is broken, so --update would accept it
    success: str = "passed"  # the status if nothing went wrong
    note: str | None = None

    @property
    def site(self) -> str:
        return self.path.parent.parent.name

    @property
    def failed(self) -> bool:
        return bool(self.faults or self.error)

    @property
    def status(self) -> str:
        return "failed" if self.failed else self.success

    def to_json(self) -> dict[str, object]:
        return {
            "name": f"{self.site}/{self.path.stem}",
            "status": self.status,
            "durationMs": round(self.seconds * 1000),
            "file": str(self.path),
            "differences": self.faults,
            "error": self.error.to_json() if self.error else None,
            "note": self.note,
        }
