"""What all the steps of one run share."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from otto_dsl.core.deadline import Deadline
from otto_dsl.language.library.library import Library
from otto_dsl.language.values import zones
from otto_dsl.runtime.hooks.modules import HookModules
from otto_dsl.runtime.report.timeline import Timeline
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.tabs import Tabs
from otto_dsl.runtime.timezones import show_callers_zone

if TYPE_CHECKING:
    from otto_dsl.runtime.writes.tracker import Writes


@dataclass
class RunState:
    request: RunRequest
    caller: Caller
    library: Library
    tabs: Tabs
    writes: Writes
    deadline: Deadline  # the whole command's
    now: datetime = field(init=False)  # in the caller's time zone
    timeline: Timeline = field(default_factory=Timeline)
    result: Any = None
    has_secret_inputs: bool = False
    hook_modules: HookModules = field(default_factory=HookModules)
    # The requests of a replay that its recording lacks.
    unrecorded: list[dict[str, Any]] = field(default_factory=list)
    # What listens to the network. It stops when the steps end, however they end.
    watching: ExitStack = field(default_factory=ExitStack)

    def __post_init__(self) -> None:
        self.now = datetime.now(zones.of_user(self.caller.tz))
        self.tabs.preparations.append(partial(show_callers_zone, self))

    @property
    def committed(self) -> bool:
        return self.writes.committed


class StoppedBeforeCommit(BaseException):
    """Ends a dry run. It is no `Exception`, so that a hook's `except Exception` cannot go on past it."""

    def __init__(self, step: dict[str, Any]) -> None:
        self.step = step
