"""A run as one step sees it: the `Run` that verbs are given."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC
from pathlib import Path
from typing import TYPE_CHECKING, Any

from otto_dsl.browser.elements.observer import Observer
from otto_dsl.browser.elements.page import Page
from otto_dsl.core import limits
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.expressions import template
from otto_dsl.language.library.loader import AUTH_PAIR
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.model.verb import COMMON_OPTIONS, Awaits
from otto_dsl.runtime import block_pages, interpreter, secrets, settling
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.runtime.scope import Names, Scope
from otto_dsl.runtime.state import RunState
from otto_dsl.runtime.tabs import TabSlot
from otto_dsl.runtime.writes import commits
from otto_dsl.runtime.writes.commits import Policy
from otto_dsl.steps import conditions, http_status, values
from otto_dsl.steps.protocol import LOAD_SECONDS, WAIT_SECONDS, Returned

if TYPE_CHECKING:
    from otto_dsl.browser.session.session import Session
    from otto_dsl.browser.tabs.tab import Tab

_NO_NAMES: Mapping[str, Any] = {}
_UNOBSERVED = Observer()


@dataclass(slots=True)
class Frame:
    """Frames are copied, never changed, as steps nest; so rows can run at once."""

    state: RunState
    command: Command
    scope: Scope
    slot: TabSlot
    deadline: Deadline
    policy: Policy
    # The step that is running, and what hears of its input.
    step: Step | None = None
    observer: Observer = _UNOBSERVED
    # Inside `intercept`, the command reads the site's replies itself.
    is_intercepting: bool = False
    step_timeout: float | None = None
    depth: int = 0
    calls: int = 0
    _environment: template.Environment | None = field(default=None, init=False)

    @classmethod
    def start(cls, state: RunState, command: Command, inputs: dict[str, Any], slot: TabSlot) -> Frame:
        scope = _command_scope(state, command, inputs)
        return cls(state, command, scope, slot, state.deadline, Policy().inside(command))

    # The browser

    @property
    def session(self) -> Session:
        return self.state.tabs.session

    @property
    def tab(self) -> Tab:
        slot = self.slot.in_use
        with slot.loading:
            if not slot.loaded:
                replace(self, slot=slot, step_timeout=None).load(self.command.site.home)
            return slot.open(self.deadline)

    def bare_tab(self, *, to_navigate: bool) -> Tab:
        return (self.slot if to_navigate else self.slot.in_use).open(self.state.deadline)

    def load(self, url: str) -> int | None:
        """The status does not matter to a command that only needs to be on its site."""
        tab = self.bare_tab(to_navigate=True)
        tab.navigate(url, self.patience(LOAD_SECONDS))
        self.slot.loaded = True
        if (page := tab.window.root.traffic.page) and page.redirected_to:
            event = {"type": "redirected", "from": url, "to": page.redirected_to}
            self.state.caller.notify(secrets.redact(event, self.state.caller.secrets))
        self.raise_if_blocked()
        return tab.status

    def visit(self, url: str, step: Step | None = None) -> None:
        for tries in itertools.count():
            status = self.load(url)
            if status is None or not http_status.is_failure(self, step, status):
                return
            # Being turned away is an answer to the auth pair.
            if status in (401, 403) and self.command.id in AUTH_PAIR:
                return
            error = http_status.error(self, step, "GET", url, status, self.tab.page_headers)
            is_commit = step is not None and commits.is_marked(step)
            if not http_status.wait_out(self, error, tries, may_repeat=not is_commit):
                raise error

    @property
    def page(self) -> Page:
        signs = [sign for sign in self.command.site.blocked_when if not conditions.is_expression(sign)]
        page = Page(self.tab, [conditions.for_page(self, sign, state="displayed") for sign in signs])
        page.observer = self.observer
        return page

    def settle(self) -> None:
        settling.settle(self, Awaits.DRAWING)

    def raise_if_blocked(self) -> None:
        block_pages.raise_if_blocked(self)

    @property
    def current_url(self) -> str:
        return str(self._location()["url"]) if self.slot.showing else self.command.site.home

    def _location(self) -> dict[str, Any]:
        return (self.slot.showing or self.tab).location(self.state.deadline.within(WAIT_SECONDS))

    def _settled_location(self) -> dict[str, Any]:
        self.settle()
        return self._location()

    def patience(self, default: float = WAIT_SECONDS) -> Deadline:
        return self.deadline.within(default if self.step_timeout is None else self.step_timeout)

    # Values

    @property
    def environment(self) -> template.Environment:
        self._environment = self._environment or template.Environment(
            shapes=self.command.shapes,
            locale=self.command.site.locale,
            now=self.state.now,
            base_url=lambda: self.current_url,
            extra_filters={"text": _text, "markdown": lambda html: _markdown(self, html)},
            timezone=self.command.site.timezone,
        )
        return self._environment

    def evaluate(self, value: Any, names: Mapping[str, Any] | None = None) -> Any:
        if value is None or isinstance(value, str):
            return value
        return template.evaluate(value, self._names(names), self.environment)

    def apply_shape(self, shape: str, value: Any, names: Mapping[str, Any]) -> Any:
        return template.apply_shape(shape, value, self.environment, self._names(names))

    def _names(self, row: Mapping[str, Any] | None) -> Names:
        return Names(row or _NO_NAMES, self.scope, self._settled_location)

    def option(self, step: Step, name: str, default: Any = None) -> Any:
        is_main = name == step.verb.name
        value = self.evaluate(step.main if is_main else step.options.get(name))
        if value is None:
            return default
        option = step.verb.main if is_main else step.verb.options.get(name) or COMMON_OPTIONS[name]
        try:
            return values.checked(name, option, value)
        except CommandError as error:
            error.source = step.source_of(name)
            raise

    def save(self, name: str, value: Any) -> None:
        self.scope.save(name, value)

    # Other steps

    def run_steps(self, steps: list[Step], names: Mapping[str, Any] | None = None) -> Any:
        return interpreter.run_steps(
            self._nested(scope=self.scope.beside(names) if names else self.scope), steps
        )

    def run_for_row(self, steps: list[Step], names: Mapping[str, Any], *, own_tab: bool) -> Any:
        try:
            return self._run_for_row(steps, names, own_tab)
        except CommandError as error:
            if "row" not in error.details and error.code != "cancelled":
                error.details["row"] = names["index"]
                error.message = f"Row {names['index']}: {error.message}"
            raise

    def _run_for_row(self, steps: list[Step], names: Mapping[str, Any], own_tab: bool) -> Any:
        scope = self.scope.inner(names, private=own_tab)
        if not own_tab:
            value = interpreter.run_steps(self._nested(scope=scope), steps)
            # A row is not done until the site has taken its write.
            if self.may_commit(steps):
                settling.settle(self, Awaits.ACTIONS)
            return value
        slot = TabSlot(self.state.tabs, self.slot)
        value = self._nested(scope=scope, slot=slot).run_to_return(steps)
        self.state.writes.finish(self, [slot.tab] if slot.tab else [])
        slot.release()
        return value

    def run_to_return(self, steps: list[Step]) -> Any:
        try:
            return interpreter.run_steps(self, steps)
        except Returned as returned:
            return returned.value

    def call(self, command_id: str, inputs: Mapping[str, Any] | None) -> Any:
        if self.calls >= limits.CALL_DEPTH:
            raise limits.exceeded("The chain of calls", limits.CALL_DEPTH, "commands")
        if command_id == "execute" and command_id not in self.command.callees:
            callee, inputs = self.command, {**self.scope.lookup("input"), **(inputs or {})}
        else:
            callee = self._callee(command_id)
        given = {name: value for name, value in (inputs or {}).items() if value is not None}
        return self._nested(
            command=callee,
            scope=_command_scope(self.state, callee, check_inputs(callee, given)),
            policy=self.policy.inside(callee),
            calls=self.calls + 1,
        ).run_to_return(callee.steps)

    def _callee(self, command_id: str) -> Command:
        if callee := self.command.callees.get(command_id):
            return callee
        # Only a hook can name a command that the file's own steps do not.
        return self.state.library.command(self.command.site.name, command_id, private=True)

    def call_hook(self, name: str, arguments: Mapping[str, Any]) -> Any:
        from otto_dsl.runtime.hooks.caller import call_hook

        return call_hook(self._nested(), name, arguments, before=self.about_to_act)

    def _nested(self, **changes: Any) -> Frame:
        return replace(
            self, step=None, observer=_UNOBSERVED, step_timeout=None, depth=self.depth + 1, **changes
        )

    def may_commit(self, steps: list[Step]) -> bool:
        return commits.may_commit(steps, self.command, self.policy)

    def about_to_act(self) -> None:
        self.observer.aiming()
        self.observer.sending()

    @property
    def is_read_only(self) -> bool:
        return self.policy.is_read_only

    # The caller

    @property
    def folder(self) -> Path:
        return self.state.request.folder

    def keep_secret(self, value: Any) -> None:
        secrets.add_token(self.state.caller.secrets, value)

    def warn(self, message: str) -> None:
        self.state.caller.warn(secrets.redact(message, self.state.caller.secrets))

    def progress(self, message: str) -> None:
        self.state.caller.notify(
            {"type": "progress", "message": secrets.redact(message, self.state.caller.secrets)}
        )

    def emit(self, event: Any) -> None:
        self.state.caller.notify({"type": "stream", "event": event})

    def slow_down(self, seconds: float) -> None:
        self.state.caller.notify({"type": "slowDown", "seconds": seconds})


def _command_scope(state: RunState, command: Command, inputs: dict[str, Any]) -> Scope:
    if hidden := secrets.secret_inputs(command, inputs):
        state.has_secret_inputs = True
        secrets.add_input(state.caller.secrets, hidden)
    now = state.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return Scope({"input": inputs, "authMode": state.request.auth_mode, "now": now})


def _text(html: str) -> str:
    from otto_dsl.content.convert import to_text

    return to_text(html)


def _markdown(frame: Frame, html: str) -> str:
    from otto_dsl.content.convert import markdown_of_source

    def lay_out(source: str) -> str:
        with frame.session.blank_tab(frame.deadline) as tab:
            return str(tab.call("static_html.shown", source, frame.current_url, deadline=frame.deadline))

    return markdown_of_source(html, lay_out)
