"""What all the steps of one run share."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from otto_dsl.deadline import Deadline
from otto_dsl.language.library import Library
from otto_dsl.runtime.commits import Pacer
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.tabs import Tabs
from otto_dsl.runtime.timeline import Timeline

if TYPE_CHECKING:
    from otto_dsl.browser.interception import Interception


@dataclass
class RunState:
    request: RunRequest
    caller: Caller
    library: Library
    tabs: Tabs
    pacer: Pacer
    deadline: Deadline  # the whole command's
    now: datetime = field(default_factory=lambda: datetime.now(UTC))
    timeline: Timeline = field(default_factory=Timeline)
    committed: bool = False
    interceptions: list[Interception] = field(default_factory=list)

    def stop_interceptions(self) -> None:
        while self.interceptions:
            self.interceptions.pop().stop()


class StoppedBeforeCommit(BaseException):
    """Ends a dry run. It is no `Exception`, so that a hook's `except Exception` cannot go on past it."""

    def __init__(self, step: dict[str, Any]) -> None:
        self.step = step
