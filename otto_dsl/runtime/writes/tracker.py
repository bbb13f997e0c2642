"""A run's writes: whether it has committed, and whether the site took each write.

An action does not wait for the page's reaction. The next step that depends on it does, and so does the end of
the run. That is also when the action's writes are judged.
"""

from __future__ import annotations

import threading
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from otto_dsl.core.deadline import Deadline
from otto_dsl.core.error_codes import CATALOGUE
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Effect
from otto_dsl.runtime.writes import commits
from otto_dsl.runtime.writes.pacer import Pacer
from otto_dsl.steps.protocol import LOAD_SECONDS

if TYPE_CHECKING:
    from otto_dsl.browser.network.write_evidence import Evidence
    from otto_dsl.browser.network.write_guard import Action, WriteGuard
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.runtime.step_context import Frame
    from otto_dsl.runtime.writes.step_observer import StepObserver

# For a run that has failed: a write that is still on its way when its tab closes may never arrive.
_SEEING_OFF_SECONDS = 3
_ANSWER_POLL_SECONDS = 0.01


class _Doubt(NamedTuple):
    """An action that has sent nothing, and the error to give unless a later step shows that it worked."""

    observer: StepObserver
    error: CommandError
    # The page has said why it sent nothing.
    is_explained: bool
    # No later check can outweigh what the page said.
    is_certain: bool


class Writes:
    """Shared by the threads of one run. `deadline` is the run's own, which `stop` cancels."""

    def __init__(self, pacer: Pacer, deadline: Deadline, *, is_dry_run: bool, is_live: bool) -> None:
        self.announcing = threading.Lock()
        self.first_commit: Step | None = None
        # Why the run was stopped from outside its own thread.
        self.stopped_by: BaseException | None = None
        self._pacer, self._deadline = pacer, deadline
        self._is_dry_run, self._is_live = is_dry_run, is_live
        self._has_turn = False
        self._guards: dict[Tab, WriteGuard] = {}
        # The steps that have committed, or yet may.
        self._acted: list[StepObserver] = []
        # Each tab's latest action, and how many of its writes have been judged.
        self._latest: dict[Tab, tuple[StepObserver, int | None]] = {}
        self._refusal: CommandError | None = None
        self._doubt: _Doubt | None = None
        self._checked: set[StepObserver] = set()

    @property
    def committed(self) -> bool:
        return any(each.has_committed for each in self._acted.copy())

    # Before a write

    def wait_for_turn(self, frame: Frame) -> None:
        if self._is_live and not self._has_turn:
            self._pacer.wait_for_turn(frame.command.site, frame.deadline)
            self._has_turn = True

    def watch(self, observer: StepObserver, tab: Tab) -> Action | None:
        """Put down to this step what the tab sends from now on."""
        from otto_dsl.browser.network.write_guard import Action, WriteGuard

        if tab not in self._guards and not observer.may_write:
            return None
        if self._doubt and self._doubt.observer.step is observer.step and observer.is_marked:
            self._raise_doubt()
        guard = self._guards.setdefault(tab, WriteGuard(tab, is_dry_run=self._is_dry_run))
        is_press = observer.effect is Effect.PRESS
        action = Action(
            observer.allow if observer.may_write else None,
            counts_reads=is_press and (observer.is_presumed or observer.is_marked),
        )
        guard.begin(action, observer.frame.deadline)
        tab.dialogs.dismissed = None
        self._latest[tab] = observer, None
        return action

    def note_typed(self, tab: Tab, text: str) -> None:
        self._guards[tab].typed.append(text)

    def note_acting(self, observer: StepObserver) -> None:
        # One step that has committed for certain answers for all.
        if (
            observer.may_write
            and observer not in self._acted
            and not any(each.has_written for each in self._acted)
        ):
            self._acted = [each for each in self._acted if each.has_committed] + [observer]
        if observer.is_foreseen:
            self.first_commit = self.first_commit or observer.step

    def note_commit(self, observer: StepObserver) -> None:
        self.first_commit = self.first_commit or observer.step
        self._has_turn = False
        if self._is_live:
            self._pacer.note_write(observer.frame.command.site)

    def note_check(self) -> None:
        """A step has found on the page what it looked for."""
        self._checked = {observer for observer, _ in self._latest.copy().values()}
        self._doubt = self._doubt if self._doubt and self._doubt.is_certain else None

    def stop(self, cause: BaseException) -> None:
        self.stopped_by = self.stopped_by or cause
        self._deadline.cancel()

    # After a write

    def conclude(
        self, tab: Tab, deadline: Deadline, *, is_leaving: bool = False, has_failed: bool = False
    ) -> None:
        """Judge the tab's latest action, once the page has settled. With `is_leaving`, for good."""
        if tab not in self._guards:
            return
        from otto_dsl.browser.tabs import reaction

        guard = self._guards[tab]
        guard.notice_unheld(deadline)
        observer, judged = self._latest[tab]
        action = observer.action
        if not action or not action.allow or not observer.has_acted:
            return
        is_expected = observer.may_submit or (observer.effect is not Effect.NONE and not self.committed)
        if is_leaving and is_expected and not observer.was_not_sent:
            self._wait_for_late_write(observer, action, tab, deadline)
            tab.reaction.settle(deadline, reaction.OF_ACTIONS)
            guard.notice_unheld(deadline)
        action.counts_reads &= not is_leaving
        count = len(action.writes) + len(action.side_writes) + action.has_sent + action.has_written
        # Why an unmarked step sent nothing matters only if no other action follows it.
        is_due = is_leaving or has_failed or observer.is_marked or action.has_sent
        if count != judged and is_due:
            self._latest[tab] = observer, count
            self._judge(observer, action, tab, deadline)
        self._deadline.raise_if_cancelled()

    def raise_if_refused(self, frame: Frame) -> None:
        """During a wait, which a refusal makes pointless unless the command looks for it."""
        tab = frame.slot.in_use.tab
        observer, judged = self._latest.get(tab, (None, 0)) if tab else (None, 0)
        if tab and observer and observer.has_acted and observer.step is not frame.step and not judged:
            from otto_dsl.browser.tabs import reaction

            if observer.is_marked or observer.has_sent:
                if tab.reaction.is_settled(frame.deadline, reaction.OF_ACTIONS, seconds=0):
                    self.conclude(tab, frame.deadline)
                self.raise_refusal(frame, unless_handled=True)

    def raise_refusal(self, frame: Frame, *, unless_handled: bool = False) -> None:
        if self._refusal and not (unless_handled and commits.has_own_codes(frame.command)):
            raise self._refusal

    def is_verdict(self, error: CommandError) -> bool:
        return error is self._refusal

    def finish(self, frame: Frame, tabs: list[Tab]) -> None:
        """At the end of a run, or of a row with a tab of its own."""
        from otto_dsl.browser.tabs import reaction

        for tab in tabs:
            if tab.is_open:
                deadline = frame.deadline.within(LOAD_SECONDS)
                if tab in self._guards:
                    tab.reaction.settle(deadline, reaction.OF_ACTIONS)
                self.conclude(tab, deadline, is_leaving=True)
        self.raise_refusal(frame)

    def raise_if_unconfirmed(self, frame: Frame) -> None:
        """At the end of a run."""
        if self._doubt:
            self._raise_doubt()
        ends_on_press = any(
            each.may_submit and each not in self._checked for each, _ in self._latest.values()
        )
        if ends_on_press and not self.committed and not frame.state.request.tab_session:
            frame.warn("No step sent anything to the site.")

    def explain(self, frame: Frame, error: CommandError) -> CommandError:
        """What the run should fail with: a refused write is the cause of whatever went wrong after it."""
        if error is not self._refusal:
            self.catch_up(frame)
        is_own = error.code not in CATALOGUE or error.code in ("cancelled", "site_blocked")
        if self._refusal and not is_own:
            return self._refusal
        if self._doubt and not is_own and self._doubt.is_explained:
            self._doubt.observer.was_not_sent = True
            return self._doubt.error
        return error

    def catch_up(self, frame: Frame) -> None:
        """After a failure: give the actions so far a moment to send what they will."""
        from otto_dsl.browser.tabs import reaction

        deadline = self._deadline.renewed(_SEEING_OFF_SECONDS)
        for tab in list(self._guards):
            with suppress(CommandError):
                tab.reaction.settle(deadline, reaction.OF_ACTIONS)
            with suppress(CommandError):
                self.conclude(tab, deadline, has_failed=True)

    def release(self, kept: list[Tab], *, has_failed: bool) -> None:
        """A run that says that it has changed nothing must not do so afterwards."""
        stops = self._is_dry_run or (has_failed and self._is_live and not self.committed)
        for tab, guard in self._guards.items():
            if tab.is_open:
                guard.release(stops_late_writes=stops, keeps_page=tab in kept)

    def _wait_for_late_write(
        self, observer: StepObserver, action: Action, tab: Tab, deadline: Deadline
    ) -> None:
        from otto_dsl.browser.tabs import reaction

        was_for_reading = action.has_sent and not observer.is_marked and observer in self._checked
        while not (action.writes or tab.reaction.page_opened or was_for_reading):
            if deadline.expired or tab.reaction.is_settled(deadline, reaction.LATE_WRITE):
                return

    def _judge(self, observer: StepObserver, action: Action, tab: Tab, deadline: Deadline) -> None:
        from otto_dsl.browser.network.write_evidence import Evidence

        if action.has_sent and self._is_live:
            self._pacer.note_write(observer.frame.command.site)
        writes = action.writes or (action.side_writes if observer.is_marked else [])
        while not all(each.is_answered for each in writes) and not deadline.expired:
            tab.window.raise_if_failed()
            deadline.renewed(deadline.remaining + 1).sleep(_ANSWER_POLL_SECONDS)
        if observer.reads_reply or observer.effect is Effect.NONE:
            self._doubt = None if action.has_sent else self._doubt
            return
        evidence = Evidence(tab, observer.before, self._guards[tab].typed, deadline)
        fault = evidence.fault_in_reads() if observer.is_marked and not writes else evidence.fault_in(writes)
        if fault:
            if pause := fault.details.get("retryAfterMs", 5000 * (fault.details.get("status") == 429)):
                observer.frame.slow_down(pause / 1000)
            self._refusal = self._refusal or observer.blamed(fault)
        elif any(each.status for each in writes) or evidence.has_answered_read():
            self._doubt = None
        elif observer.effect is not Effect.DIRECT:
            self._note_nothing_sent(observer, tab, evidence)

    def _note_nothing_sent(self, observer: StepObserver, tab: Tab, evidence: Evidence) -> None:
        from otto_dsl.browser.network import write_evidence

        if self._doubt and self._doubt.observer.is_marked and not observer.is_marked:
            return
        may_be_unsent = observer.may_submit and not observer.has_written
        cause = evidence.why_not_sent(tab.dialogs.dismissed) if may_be_unsent else None
        is_certain = bool(cause and observer.is_marked and evidence.is_form_refused())
        if cause and observer.is_marked and cause.code == "write_not_sent":
            observer.was_not_sent = True
            self._refusal = self._refusal or observer.blamed(cause)
        elif is_certain or (observer not in self._checked and (cause or observer.is_marked)):
            error = observer.blamed(cause or write_evidence.nothing_answered())
            self._doubt = _Doubt(observer, error, cause is not None, is_certain)
        else:
            self._doubt = None

    def _raise_doubt(self) -> None:
        assert self._doubt
        self._refusal, self._doubt.observer.was_not_sent = self._doubt.error, self._doubt.is_explained
        raise self._refusal
