"""What a verb can see of the run that it is part of."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from otto_dsl.browser.dom import Page
    from otto_dsl.browser.session import Session
    from otto_dsl.browser.tab import Tab
    from otto_dsl.deadline import Deadline
    from otto_dsl.language.program import Command, Step


class Run(Protocol):
    @property
    def command(self) -> Command: ...

    @property
    def session(self) -> Session: ...

    @property
    def tab(self) -> Tab: ...

    @property
    def page(self) -> Page:
        """The tab's elements. Its waits fail with `site_blocked` when the site's `blockedWhen` holds."""

    @property
    def folder(self) -> Path:
        """The caller's folder."""

    @property
    def deadline(self) -> Deadline:
        """The end of this step: its `timeout`, else the command's."""

    def patience(self) -> Deadline:
        """The end of one wait that starts now: the step's `timeout`, else the default for a wait."""

    def evaluate(self, value: Any, names: Mapping[str, Any] | None = None) -> Any:
        """A compiled value as plain data, with `names` in scope besides the run's own."""

    def option(self, step: Step, name: str, default: Any = None) -> Any:
        """An option, evaluated and checked against its kind. A duration comes back in seconds."""

    def save(self, name: str, value: Any) -> None: ...

    def run_steps(self, steps: list[Step]) -> Any:
        """Run steps in this scope, and give the last one's value."""

    def run_for_row(self, steps: list[Step], names: Mapping[str, Any], *, own_tab: bool) -> Any:
        """Run steps in a scope of their own. With `own_tab`, navigating happens in a new tab."""

    def call(self, command_id: str, inputs: Mapping[str, Any] | None) -> Any: ...

    def call_hook(self, name: str, arguments: Mapping[str, Any]) -> Any: ...

    def warn(self, message: str) -> None: ...

    def progress(self, message: str) -> None: ...

    def emit(self, event: Any) -> None: ...

    def slow_down(self, seconds: float) -> None:
        """Tell the caller that the site asked for a pause."""
