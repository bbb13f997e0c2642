"""The `Run` that verbs are given: how it runs the steps of a row, of a called command and of a hook."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC
from typing import Any

from otto_dsl.browser.elements.observer import Observer
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.folders import split_call
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.model.verb import Awaits
from otto_dsl.runtime import secrets
from otto_dsl.runtime.hooks.caller import call_hook
from otto_dsl.runtime.inputs import check_inputs
from otto_dsl.runtime.state import RunState
from otto_dsl.runtime.step_browser import StepBrowser
from otto_dsl.runtime.tabs import TabSlot
from otto_dsl.runtime.writes import commits
from otto_dsl.runtime.writes.commits import Policy
from otto_dsl.steps.run import Returned, Run
from otto_dsl.steps.scope import Names, Scope


@dataclass(kw_only=True)
class StepContext(Run):
    state: RunState
    slot: TabSlot
    interpret: Callable[[StepContext, Step], Any]  # runs one step
    call_other_site: Callable[[StepContext], Any]
    # No step is marked as the commit, so a step that could change the site is presumed to.
    presumes_commit: bool = True
    depth: int = 0
    calls: int = 0

    @property
    def browser(self) -> StepBrowser:
        return StepBrowser(self, self.state, self.slot)

    @property
    def policy(self) -> Policy:
        return Policy(self.is_read_only, self.presumes_commit and not self.is_read_only)

    def inside(self, command: Command, inputs: Names) -> StepContext:
        """For the steps of this command."""
        if hidden := secrets.secret_inputs(command, inputs):
            self.state.has_secret_inputs = True
            secrets.add_input(self.state.output.caller.secrets, hidden)
        now = self.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        scope = Scope({"input": inputs, "authMode": self.state.request.auth_mode, "now": now})
        is_read_only, presumes = self.policy.inside(command)
        return replace(
            self, command=command, scope=scope, is_read_only=is_read_only, presumes_commit=presumes
        )

    def run_steps(self, steps: list[Step], names: Names | None = None) -> Any:
        return self._nested(scope=self.scope.beside(names) if names else self.scope)._run(steps)

    def run_to_return(self, steps: list[Step]) -> Any:
        try:
            return self._run(steps)
        except Returned as returned:
            return returned.value

    def run_for_row(self, steps: list[Step], names: Names, *, own_tab: bool) -> Any:
        row = self._nested(scope=Scope(names, self.scope, is_private=own_tab))
        try:
            return row._run_in_own_tab(steps) if own_tab else row._run_in_shared_tab(steps)
        except CommandError as error:
            if "row" not in error.details and error.code != "cancelled":
                error.details["row"] = names["index"]
                error.message = f"Row {names['index']}: {error.message}"
            raise

    def call(self, command_id: str, inputs: Names | None) -> Any:
        if self.calls >= limits.CALL_DEPTH:
            raise limits.exceeded("The chain of calls", limits.CALL_DEPTH, "commands")
        callee = self.command.callees.get(command_id)
        if not callee and command_id == "execute":
            callee, inputs = self.command, {**self.scope.lookup("input"), **(inputs or {})}
        # Only a hook can name a command that the file's own steps do not.
        site, name = split_call(command_id, self.command.site.name)
        callee = callee or self.state.library.command(site, name, private=name == command_id)
        given = {name: value for name, value in (inputs or {}).items() if value is not None}
        inside = self._nested(calls=self.calls + 1).inside(callee, check_inputs(callee, given))
        if site != self.command.site.name:
            return self.call_other_site(inside)
        return inside.run_to_return(callee.steps)

    def call_hook(self, name: str, arguments: Names) -> Any:
        return call_hook(self, self.state, name, arguments)

    def may_commit(self, steps: list[Step]) -> bool:
        return commits.may_commit(steps, self.command, self.policy)

    def _nested(self, **changes: Any) -> StepContext:
        return replace(self, observer=Observer(), step_timeout=None, depth=self.depth + 1, **changes)

    def _run(self, steps: list[Step]) -> Any:
        value = None
        for step in steps:
            value = self.interpret(self, step)
        return value

    def _run_in_shared_tab(self, steps: list[Step]) -> Any:
        value = self._run(steps)
        # A row is not done until the site has accepted its write.
        if self.may_commit(steps):
            self.browser.settle(Awaits.ACTIONS)
        return value

    def _run_in_own_tab(self, steps: list[Step]) -> Any:
        slot = TabSlot(self.state.tabs, self.slot)
        value = replace(self, slot=slot).run_to_return(steps)
        self.state.writes.finish(own := [slot.tab] if slot.tab else [], self.deadline)
        self.state.tabs.idle.extend(own)
        return value
