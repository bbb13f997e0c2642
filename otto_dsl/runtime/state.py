"""What all the steps of one run share."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from otto_dsl.deadline import Deadline
from otto_dsl.language.library import Library
from otto_dsl.language.program import Step
from otto_dsl.runtime.commits import Pacer
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.tabs import Tabs
from otto_dsl.runtime.timeline import Timeline

if TYPE_CHECKING:
    from otto_dsl.browser.tab import Tab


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
    first_commit: Step | None = None
    has_secret_inputs: bool = False
    # The requests of a replay that its recording lacks.
    unrecorded: list[dict[str, Any]] = field(default_factory=list)
    # What listens to the network. It stops when the steps end, however they end.
    watching: ExitStack = field(default_factory=ExitStack)
    # The tabs in which the browser may not send a write a second time.
    guarded: set[Tab] = field(default_factory=set)

    @property
    def committed(self) -> bool:
        return self.first_commit is not None


class StoppedBeforeCommit(BaseException):
    """Ends a dry run. It is no `Exception`, so that a hook's `except Exception` cannot go on past it."""

    def __init__(self, step: dict[str, Any]) -> None:
        self.step = step
