"""Whether a run has committed, and what comes before that: the site's pace, and telling the caller."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from otto_dsl.browser.elements.observer import Before, Observer
from otto_dsl.browser.network.write_guard import Action
from otto_dsl.core.deadline import Deadline
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Effect
from otto_dsl.runtime.request import Caller, RunRequest
from otto_dsl.runtime.writes.pacer import Pacer
from otto_dsl.steps.run import Run


class StoppedBeforeCommit(BaseException):
    """Ends a dry run. It is not an `Exception`, so that a hook's `except Exception` cannot catch it."""

    def __init__(self, step: Mapping[str, object]) -> None:
        self.step = step


@dataclass(eq=False, kw_only=True)
class Attempt(Action):
    """One try at a step, and what it has done to the site."""

    run: Run
    command_deadline: Deadline
    step: Step
    effect: Effect
    is_marked: bool
    # The command has no mark, and this step could be its commit.
    is_presumed: bool
    # It could be the step that the command is there for.
    may_submit: bool
    observer: Observer
    before: Before | None = None
    has_acted: bool = False
    is_announced: bool = False
    # The browser or the page has said that nothing was sent.
    was_not_sent: bool = False
    # A later step has found something on the page.
    is_checked: bool = False
    # How much it had sent when it was last judged.
    judged: int | None = None

    @property
    def is_known_commit(self) -> bool:
        """Whether it counts as the commit whatever it is seen to send."""
        return self.is_marked or (self.is_presumed and self.effect is Effect.DIRECT)

    @property
    def has_committed(self) -> bool:
        may_have = self.has_sent or (self.is_known_commit and self.has_acted)
        return self.has_written or (may_have and not self.was_not_sent)

    def place(self) -> dict[str, object]:
        step = self.step
        place = {"step": step.verb.name, "name": self.run.option(step, "name")}
        if step.source:
            place |= {"file": step.source.file, "line": step.source.line, "text": step.source.step_text}
        return place


class CommitState:
    """Shared by the threads of one run. `deadline` is the run's own, which is cancelled to stop the run."""

    def __init__(self, request: RunRequest, caller: Caller, pacer: Pacer, deadline: Deadline) -> None:
        self.is_dry_run = request.dry_run
        self.is_live = not request.dry_run and not request.replay
        self.deadline = deadline
        self.first_step: Step | None = None
        # Why the run was stopped from another thread.
        self.stopped_by: BaseException | None = None
        self._caller, self._pacer = caller, pacer
        self._sites_with_turn: set[str] = set()
        # Those that have committed, or still may. The list only grows, so threads cannot lose one.
        self._attempts: list[Attempt] = []
        self._announcing = threading.Lock()

    @property
    def has_happened(self) -> bool:
        return any(each.has_committed for each in self._attempts)

    def wait_for_turn(self, attempt: Attempt) -> None:
        site = attempt.run.command.site
        if self.is_live and site.name not in self._sites_with_turn:
            self._pacer.wait_for_turn(site, attempt.run.deadline)
            self._sites_with_turn.add(site.name)

    def announce(self, attempt: Attempt) -> None:
        """Tell the caller that the step is about to commit."""
        with self._announcing:
            if not attempt.is_announced and (attempt.is_known_commit or not self.has_happened):
                attempt.command_deadline.check()
                self._caller.notify({"type": "commit"})
            attempt.is_announced = True

    def add(self, attempt: Attempt) -> None:
        self.first_step = self.first_step or attempt.step
        # One step that has committed for certain is enough.
        if attempt not in self._attempts[-1:] and not any(each.has_written for each in self._attempts):
            self._attempts.append(attempt)

    def allow(self, attempt: Attempt, request: str) -> bool:
        """Whether a write may leave. It is asked on another thread, while the browser holds the write."""
        try:
            if self.is_dry_run:
                raise StoppedBeforeCommit(attempt.place() | {"request": request})
            if not attempt.is_announced and not self.has_happened:
                self.wait_for_turn(attempt)
            self.announce(attempt)
        except (Exception, StoppedBeforeCommit) as cause:
            self.stopped_by = self.stopped_by or cause
            self.deadline.cancel()
            return False
        self.add(attempt)
        self.start_pause(attempt)
        return True

    def start_pause(self, attempt: Attempt) -> None:
        """The site's pace counts from now."""
        self._sites_with_turn.discard(attempt.run.command.site.name)
        if self.is_live:
            self._pacer.note_write(attempt.run.command.site)
