"""What the evidence says so far about a run's writes: that one was refused, or that one is unconfirmed."""

from typing import NamedTuple

from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.network.write_evidence import Evidence, nothing_answered
from otto_dsl.core.error_codes import CATALOGUE
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Command, Step
from otto_dsl.language.model.verb import Effect
from otto_dsl.runtime.writes import commits
from otto_dsl.runtime.writes.commit_state import Attempt

_PAUSE_AFTER_429_MS = 5000


class _Unsent(NamedTuple):
    """An action that has sent nothing, and the error to give unless a later step shows that it worked."""

    attempt: Attempt
    error: CommandError
    # The page has said why it sent nothing.
    is_explained: bool
    # No later check can outweigh what the page said.
    is_certain: bool


class Verdict:
    """Steps that may commit never run at once, so only one thread at a time changes it."""

    def __init__(self) -> None:
        self.refusal: CommandError | None = None
        self.unsent: _Unsent | None = None

    def judge(self, attempt: Attempt, writes: list[Request], evidence: Evidence) -> None:
        if attempt.observer.reads_reply or attempt.effect is Effect.NONE:
            self.unsent = None if attempt.has_sent else self.unsent
        elif (
            error := evidence.error_in_reads()
            if attempt.is_marked and not writes
            else evidence.error_in(writes)
        ):
            is_too_fast = error.details.get("status") == 429
            if pause := error.details.get("retryAfterMs", _PAUSE_AFTER_429_MS if is_too_fast else 0):
                attempt.run.output.slow_down(pause / 1000)
            self.refusal = self.refusal or _of_step(error, attempt.step)
        elif any(each.status for each in writes) or evidence.has_answered_read():
            self.unsent = None
        elif attempt.effect is not Effect.DIRECT:
            self._note_nothing_sent(attempt, evidence)

    def raise_if_refused(self, *, unless_handled_by: Command | None = None) -> None:
        if self.refusal and not (unless_handled_by and commits.has_own_codes(unless_handled_by)):
            raise self.refusal

    def raise_if_unsent(self) -> None:
        if self.unsent:
            self.refusal, self.unsent.attempt.was_not_sent = self.unsent.error, self.unsent.is_explained
            raise self.refusal

    def explain(self, error: CommandError) -> CommandError:
        """What the run should fail with: a refused write is the cause of whatever went wrong after it."""
        if error.code not in CATALOGUE or error.code in ("cancelled", "site_blocked"):
            return error
        if not self.refusal and self.unsent and self.unsent.is_explained:
            self.unsent.attempt.was_not_sent = True
            return self.unsent.error
        return self.refusal or error

    def _note_nothing_sent(self, attempt: Attempt, evidence: Evidence) -> None:
        if self.unsent and self.unsent.attempt.is_marked and not attempt.is_marked:
            return
        cause = evidence.why_not_sent() if attempt.may_submit and not attempt.has_written else None
        is_certain = bool(cause and attempt.is_marked and evidence.is_form_refused())
        if cause and attempt.is_marked and cause.code == "write_not_sent":
            attempt.was_not_sent = True
            self.refusal = self.refusal or _of_step(cause, attempt.step)
        elif is_certain or (not attempt.is_checked and (cause or attempt.is_marked)):
            error = _of_step(cause or nothing_answered(), attempt.step)
            self.unsent = _Unsent(attempt, error, cause is not None, is_certain)
        else:
            self.unsent = None


def _of_step(error: CommandError, step: Step) -> CommandError:
    """The error as this step's, though it is found during a later one."""
    error.source = step.source
    if code := step.options.get("error"):
        error.details.setdefault("cause", error.code)
        error.code = code
    return error
