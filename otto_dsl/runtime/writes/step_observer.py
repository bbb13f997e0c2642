"""One try at a step that may change the site: telling the caller first, and noting what it sends."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from otto_dsl.browser.elements.observer import Before, Observer
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Effect
from otto_dsl.runtime.state import StoppedBeforeCommit

if TYPE_CHECKING:
    from otto_dsl.browser.network.write_guard import Action
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.runtime.step_context import Frame


class StepObserver(Observer):
    def __init__(self, frame: Frame, step: Step) -> None:
        self.frame, self.step = frame, step
        self._writes = writes = frame.state.writes
        self.effect = step.verb.effect(step)
        self.is_marked = bool(frame.option(step, "commit", False))
        self.may_write = self.is_marked or not frame.policy.is_read_only
        # `commit: false` says only that the step is not to be presumed.
        is_presumed = frame.policy.presumes and "commit" not in step.options
        # A loop comes to the same step again.
        is_presumed &= not writes.committed or step is writes.first_commit
        self.is_presumed = is_presumed and self.effect in (Effect.PRESS, Effect.DIRECT)
        self.action: Action | None = None
        self.tab: Tab | None = None
        self.before: Before | None = None
        self.has_acted = False
        self.reads_reply = frame.is_intercepting or step.verb.name == "fetch"
        self.was_not_sent = False
        self._is_announced = False

    @property
    def is_foreseen(self) -> bool:
        """Whether the step counts as the commit whatever it is seen to send."""
        return self.is_marked or (self.is_presumed and self.effect is Effect.DIRECT)

    @property
    def has_sent(self) -> bool:
        return bool(self.action and self.action.has_sent)

    @property
    def has_committed(self) -> bool:
        may_have = self.has_sent or (self.is_foreseen and self.has_acted)
        return self.has_written or (may_have and not self.was_not_sent)

    @property
    def has_written(self) -> bool:
        return bool(self.action and self.action.has_written)

    @property
    def may_submit(self) -> bool:
        """Whether the step could be the one that the command is there for."""
        return self.is_marked or (self.frame.policy.presumes and self.effect is Effect.PRESS)

    @property
    def needs_notice(self) -> bool:  # type: ignore[override]
        is_unseen = (
            self.may_write and self.effect is not Effect.NONE and self.tab and self.tab.reaction.sends_unseen
        )
        return self.is_marked or self.is_presumed or bool(is_unseen)

    def wait_for_turn(self) -> None:
        if self.is_marked or self.is_presumed:
            self._writes.wait_for_turn(self.frame)

    def aiming(self) -> None:
        if self.tab is None and (tab := self.frame.slot.in_use.tab):
            self.tab = tab
            self.action = self._writes.watch(self, tab)

    def typing(self, text: str) -> None:
        if self.may_write and self.tab:
            self._writes.note_typed(self.tab, text)

    def sending(self, before: Before | None = None) -> None:
        if self.is_foreseen and self.frame.state.request.dry_run:
            raise StoppedBeforeCommit(self._place())
        if self.needs_notice and not self.frame.state.request.dry_run:
            self._announce()
        self.before = self.before or before
        self.has_acted = True
        self._writes.note_acting(self)

    def waiting(self) -> None:
        self._writes.raise_if_refused(self.frame)

    def allow(self, request: str) -> bool:
        """Whether a write may leave. It is asked on another thread, while the browser holds the write."""
        state = self.frame.state
        if state.request.dry_run:
            self._writes.stop(StoppedBeforeCommit(self._place() | {"request": request}))
            return False
        try:
            if not self._is_announced and not self._writes.committed:
                self._writes.wait_for_turn(self.frame)
            self._announce()
        except Exception as error:
            self._writes.stop(error)
            return False
        self._writes.note_acting(self)
        self._writes.note_commit(self)
        return True

    def blamed(self, error: CommandError) -> CommandError:
        """The error, as this step's, though it is found during a later one."""
        error.source = self.step.source
        if code := self.step.options.get("error"):
            error.details.setdefault("cause", error.code)
            error.code = code
        return error

    def _announce(self) -> None:
        with self._writes.announcing:
            if not self._is_announced and (self.is_foreseen or not self._writes.committed):
                self.frame.state.deadline.check()
                self.frame.state.caller.notify({"type": "commit", **self._place()})
            self._is_announced = True

    def _place(self) -> dict[str, Any]:
        step = self.step
        place = {"step": step.verb.name, "name": self.frame.option(step, "name")}
        if step.source:
            place |= {"file": step.source.file, "line": step.source.line, "text": step.source.step_text}
        return place
