"""Following each tab's latest action until its writes can be judged.

An action does not wait for the page's reaction. The next step that depends on it does, and so does the end of
the run. That is also when the action's writes are judged.
"""

import time
from contextlib import suppress

from otto_dsl.browser.network.write_evidence import Evidence
from otto_dsl.browser.network.write_guard import WriteGuard
from otto_dsl.browser.session.session import Session
from otto_dsl.browser.tabs import reaction
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.shared_dict import SharedDict
from otto_dsl.language.model.verb import Effect
from otto_dsl.runtime.writes.commit_state import Attempt, CommitState
from otto_dsl.runtime.writes.verdict import Verdict
from otto_dsl.steps.run import LOAD_SECONDS

# For a run that has failed: a write that is still being sent when its tab closes may never arrive.
_CATCH_UP_SECONDS = 3
_ANSWER_POLL_SECONDS = 0.01


class Writes:
    def __init__(self, commit: CommitState) -> None:
        self.commit = commit
        self.verdict = Verdict()
        self._guards = SharedDict[Tab, WriteGuard[Attempt]]()

    @property
    def latest(self) -> list[Attempt]:
        return [guard.action for guard in self._guards.copy().values()]

    def watch(self, attempt: Attempt, tab: Tab) -> WriteGuard[Attempt] | None:
        """From now on, what the tab sends is this step's."""
        guard, unsent = self._guards.get(tab), self.verdict.unsent
        # A loop has come to the same commit again, and the last one sent nothing.
        if unsent and unsent.attempt.step is attempt.step and attempt.is_marked:
            self.verdict.raise_if_unsent()
        if not guard and attempt.may_write:
            guard = WriteGuard(tab, attempt, self.commit.allow, is_dry_run=self.commit.is_dry_run)
            self._guards[tab] = guard
        if guard:
            guard.begin(attempt, attempt.run.deadline)
            tab.dialogs.dismissed = tab.dialogs.alerted = None
        return guard

    def note_check(self, site: str) -> None:
        """A step has found on the page what it looked for. That says nothing about another site's write."""
        for attempt in self.latest:
            attempt.is_checked |= attempt.run.command.site.name == site
        unsent = self.verdict.unsent
        if unsent and not unsent.is_certain and unsent.attempt.run.command.site.name == site:
            self.verdict.unsent = None

    def conclude(
        self, tab: Tab, deadline: Deadline, *, is_leaving: bool = False, has_failed: bool = False
    ) -> None:
        """Judge the tab's latest action, once the page has settled. With `is_leaving`, for the last time."""
        if not (guard := self._guards.get(tab)):
            return
        guard.catch_up(deadline)
        attempt = guard.action
        if attempt.may_write and attempt.has_acted:
            if is_leaving:
                self._wait_for_late_write(guard, deadline)
                attempt.counts_reads = False
            sent = len(attempt.writes) + len(attempt.side_writes) + attempt.has_sent + attempt.has_written
            # Why an unmarked step sent nothing matters only if no other action follows it.
            if sent != attempt.judged and (is_leaving or has_failed or attempt.is_marked or attempt.has_sent):
                attempt.judged = sent
                self._judge(guard, deadline)
        self.commit.deadline.raise_if_cancelled()

    def check_while_waiting(self, waiter: Attempt, tab: Tab) -> None:
        """There is no point in waiting after a refusal, unless the command is looking for it."""
        guard, deadline = self._guards.get(tab), waiter.run.deadline
        if not guard or guard.action.step is waiter.step or guard.action.judged:
            return
        if guard.action.has_acted and (guard.action.is_marked or guard.action.has_sent):
            if tab.reaction.is_settled(deadline, reaction.OF_ACTIONS, seconds=0):
                self.conclude(tab, deadline)
            self.verdict.raise_if_refused(unless_handled_by=waiter.run.command)

    def finish(self, tabs: list[Tab], deadline: Deadline) -> None:
        """At the end of a run, or of a row with a tab of its own."""
        for tab in tabs:
            if tab.is_open and self._guards.get(tab):
                tab.reaction.settle(loading := deadline.within(LOAD_SECONDS), reaction.OF_ACTIONS)
                self.conclude(tab, loading, is_leaving=True)
        self.verdict.raise_if_refused()

    def catch_up(self) -> None:
        """After a failure: give the actions so far a moment to send their writes."""
        deadline = self.commit.deadline.renewed(_CATCH_UP_SECONDS)
        for tab in self._guards.copy():
            with suppress(CommandError):
                tab.reaction.settle(deadline, reaction.OF_ACTIONS)
            with suppress(CommandError):
                self.conclude(tab, deadline, has_failed=True)

    def release(self, session: Session, *, has_failed: bool) -> None:
        """A run that says that it has changed nothing must not do so afterwards."""
        commit = self.commit
        stops = commit.is_dry_run or (has_failed and commit.is_live and not commit.has_happened)
        for tab, guard in self._guards.copy().items():
            self._guards.pop(tab)
            if tab.is_open:
                guard.release(stops_late_writes=stops, keeps_page=tab in session.tabs().values())

    def _wait_for_late_write(self, guard: WriteGuard[Attempt], deadline: Deadline) -> None:
        attempt, page = guard.action, guard.tab.reaction
        is_expected = attempt.may_submit or (
            attempt.effect is not Effect.NONE and not self.commit.has_happened
        )
        if not is_expected or attempt.was_not_sent:
            return
        was_for_reading = attempt.has_sent and not attempt.is_marked and attempt.is_checked
        # An interval may be a countdown. If the command went on to read the page, it is more likely a clock.
        scope = reaction.LATE_WRITE._replace(with_intervals=attempt.is_marked or not attempt.is_checked)
        while not (attempt.writes or page.page_opened or was_for_reading or deadline.expired):
            if page.is_settled(deadline, scope):
                break
        page.settle(deadline, reaction.OF_ACTIONS)
        guard.catch_up(deadline)

    def _judge(self, guard: WriteGuard[Attempt], deadline: Deadline) -> None:
        attempt = guard.action
        if attempt.has_sent:
            self.commit.start_pause(attempt)
        writes = attempt.writes or (attempt.side_writes if attempt.is_marked else [])
        while not all(each.is_answered for each in writes) and not deadline.expired:
            guard.tab.window.raise_if_failed()
            deadline.raise_if_cancelled()
            time.sleep(_ANSWER_POLL_SECONDS)
        self.verdict.judge(attempt, writes, Evidence(guard.tab, attempt.before, guard.typed, deadline))
