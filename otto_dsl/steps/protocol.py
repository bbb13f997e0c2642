"""What a verb can see of the run that it is part of."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from otto_dsl.browser.elements.page import Page
    from otto_dsl.browser.session.session import Session
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.core.deadline import Deadline
    from otto_dsl.language.expressions.template import Environment
    from otto_dsl.language.model.program import Command, Step

# How long one wait lasts when its step has no `timeout`.
WAIT_SECONDS = 10
LOAD_SECONDS = 30


class Returned(BaseException):
    """Carries the result of `return` out of the steps around it."""

    def __init__(self, value: Any) -> None:
        self.value = value


class Run(Protocol):
    @property
    def command(self) -> Command: ...

    @property
    def session(self) -> Session: ...

    @property
    def tab(self) -> Tab:
        """The run's tab. If nothing has been loaded in it yet, it first opens the site's home page."""

    def bare_tab(self, *, to_navigate: bool) -> Tab:
        """The tab, loaded or not. A row that is about to navigate gets a tab of its own here."""

    def visit(self, url: str, step: Step | None = None) -> None:
        """Load a page. Wait while the site is busy; fail on a block page, or a status of 400 or more."""

    @property
    def page(self) -> Page:
        """The tab's elements. Its waits fail with `site_blocked` when the site's `blockedWhen` holds."""

    @property
    def folder(self) -> Path:
        """The caller's folder."""

    @property
    def deadline(self) -> Deadline:
        """The end of this step: its `timeout`, else the command's."""

    def patience(self, default: float = WAIT_SECONDS) -> Deadline:
        """The end of one wait that starts now: the step's `timeout`, else `default` seconds."""

    def evaluate(self, value: Any, names: Mapping[str, Any] | None = None) -> Any:
        """A compiled value as plain data, with `names` in scope besides the run's own."""

    def option(self, step: Step, name: str, default: Any = None) -> Any:
        """An option, or the main argument under the verb's name, evaluated and checked against its kind.

        A duration comes back in seconds.
        """

    def apply_shape(self, shape: str, value: Any, names: Mapping[str, Any]) -> Any: ...

    def save(self, name: str, value: Any) -> None: ...

    def run_steps(self, steps: list[Step], names: Mapping[str, Any] | None = None) -> Any:
        """Run steps in this scope, with `names` besides, and give the last one's value."""

    def may_commit(self, steps: list[Step]) -> bool: ...

    def run_for_row(self, steps: list[Step], names: Mapping[str, Any], *, own_tab: bool) -> Any:
        """Run steps in a scope of their own. With `own_tab`, navigating happens in a new tab."""

    def call(self, command_id: str, inputs: Mapping[str, Any] | None) -> Any: ...

    def call_hook(self, name: str, arguments: Mapping[str, Any]) -> Any: ...

    @property
    def environment(self) -> Environment: ...

    @property
    def current_url(self) -> str:
        """The page's address, or the site's home while no page is loaded."""

    def raise_if_blocked(self) -> None: ...

    @property
    def is_read_only(self) -> bool:
        """Whether the step, or a step or command around it, says `readOnly`."""

    def settle(self) -> None:
        """Wait until the page has finished drawing."""

    def about_to_act(self) -> None:
        """From now on, what the tab sends is this step's. If it is known to commit, a dry run ends here."""

    def keep_secret(self, value: Any) -> None:
        """Keep a value out of errors, reports and logs."""

    def warn(self, message: str) -> None: ...

    def progress(self, message: str) -> None: ...

    def emit(self, event: Any) -> None: ...

    def slow_down(self, seconds: float) -> None:
        """Tell the caller that the site asked for a pause."""
