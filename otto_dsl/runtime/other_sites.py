"""A `call` to another site's command. It runs in its own tab, under that site's rules, login and pace."""

import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import Any

from otto_dsl.browser.bidi import cdp
from otto_dsl.core.errors import CommandError
from otto_dsl.core.shared_dict import SharedDict
from otto_dsl.language.model.program import Command, walk
from otto_dsl.language.model.verb import Kind
from otto_dsl.runtime import results, sign_in, stages
from otto_dsl.runtime.login import Logins
from otto_dsl.runtime.step_context import StepContext
from otto_dsl.runtime.tabs import TabSlot
from otto_dsl.runtime.writes.pacer import Pacer
from otto_dsl.steps.run import opens_page


class OtherSites:
    """The calls of one run, whose rows may make them at the same time. `pacer` is shared by all runs."""

    def __init__(self, logins: Logins, pacer: Pacer) -> None:
        self._logins = logins
        self._pacer = pacer
        self._checking_login = threading.Lock()
        self._signed_in: set[str] = set()
        # A command that only fetches leaves its page as it was, so its next call need not load it again.
        self._loaded = SharedDict[Command, deque[TabSlot]]()

    def call(self, run: StepContext) -> Any:
        """`run` is inside the called command already, but still has its caller's tab."""
        state, command = run.state, run.command
        if not state.request.replay:
            self._pacer.wait_for_turn(command.site, run.deadline)
        seconds = stages.seconds_allowed(command, run.scope.lookup("input"), state.request.timeout_ms)
        slot = self._slot_for(run)
        run = replace(run, slot=slot, deadline=run.deadline.within(seconds), is_intercepting=False)
        try:
            result = self._run(run)
        except CommandError as error:
            tab = state.timeline.failed_in or slot.tab
            raise sign_in.explain(error, tab, command, state.request.auth_mode) from error.__cause__
        if _only_fetches(command):
            self._loaded[command] = (slots := self._loaded.get(command) or deque())
            slots.append(slot)
        elif slot.tab:
            state.tabs.idle.append(slot.tab)
        return _without_elements(result)

    def _slot_for(self, run: StepContext) -> TabSlot:
        with suppress(IndexError):
            return (self._loaded.get(run.command) or deque()).pop()
        return TabSlot(run.state.tabs)

    def _run(self, run: StepContext) -> Any:
        command, writes = run.command, run.state.writes
        if command.metadata.get("requiresDebuggerFocus"):
            cdp.emulate_focus(run.slot.open(run.deadline).window, run.deadline)
        if command.metadata.get("requiresAuth"):
            with self._checking_login:
                if command.site.name not in self._signed_in:
                    self._logins.check_login(run)
                    self._signed_in.add(command.site.name)
        stages.open_preload_host(run)
        result = run.run_to_return(command.steps)
        writes.finish([run.slot.tab] if run.slot.tab else [], run.deadline)
        # What the caller finds later on its own site says nothing about this write.
        if (unsent := writes.verdict.unsent) and unsent.attempt.run.command.site.name == command.site.name:
            writes.verdict.raise_if_unsent()
        run.browser.raise_if_signed_out()
        results.check_result(command, result)
        return result


def _only_fetches(command: Command) -> bool:
    return not any(
        step.verb.needs_page(step) or opens_page(step) or step.verb.main.kind in (Kind.COMMAND, Kind.HOOK)
        for step in walk(command.steps)
        if step.verb.name != "fetch"
    )


def _without_elements(value: Any) -> Any:
    """Rows become plain data, because their elements are not on the caller's page."""
    if isinstance(value, dict):
        return {key: _without_elements(child) for key, child in value.items()}
    return list(map(_without_elements, value)) if isinstance(value, list) else value
