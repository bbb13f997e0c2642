"""Running rows: several at once, at the site's pace, each written to the ledger."""

import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.browsers import RunRow
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.ledger import DONE, DRY_RUN, FAILED, PENDING, REFUSED, UNCONFIRMED, Outcome
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.envelope import as_command_error
from otto_dsl.core.errors import CommandError, ErrorJson
from otto_dsl.core.messages import Envelope, Event, Payload
from otto_dsl.runtime.writes.commits import commits
from otto_dsl.runtime.writes.pacer import Pace, pace_of_writes

NEEDS_THE_USER = ("manual_login_required", "site_blocked")
# These errors are not caused by the row: every other row would get them too.
_STOPS_ALL = (
    *NEEDS_THE_USER,
    "browser_not_found",
    "browser_start_failed",
    "cancelled",
    "invalid_auth_mode",
    "invalid_command",
    "profile_locked",
    "profile_refused",
    "profile_unusable",
    "remote_unavailable",
    "service_busy",
    "service_unavailable",
    "unknown_command",
    "unknown_site",
)
_BROWSER_LOST = ("browser_crashed", "service_crashed", "tab_crashed", "tab_closed")
# These can come from outside the run, so their `committed: false` does not prove that nothing was sent.
_COMMIT_UNKNOWN = (*_BROWSER_LOST, "internal_error", "system_error", "remote_unavailable")
MAX_ATTEMPTS = 5


@dataclass(eq=False)
class _Attempt:
    row: Row
    deadline: Deadline = field(default_factory=Deadline)
    started_at: float = field(default_factory=time.monotonic)
    has_committed: bool = False
    was_slowed: bool = False
    was_held_back: bool = False


class Schedule:
    """`start` starts threads, which end when the rows run out or something stops them."""

    def __init__(self, batch: Batch, rows: list[Row], request: Payload, pause_after: int) -> None:
        self.pace = Pace(batch.command.site.pace or 0)
        self.parallel_rows = 1  # how many rows may run at once, while none has written
        self.total = len(rows)
        self.ended: Counter[str] = Counter()  # rows by status
        self.warnings: dict[str, list[int]] = {}  # with the numbers of their rows
        self.stopped_by: CommandError | None = None
        self.may_write = False  # Until it is set, a row that is about to write is held back.
        self.wants_to_write = False
        self._batch = batch
        self._commits = commits(batch.command) and not request.get("dryRun")
        self._waiting = deque(rows)
        self._request = request
        self._running: set[_Attempt] = set()
        self._attempts: Counter[Row] = Counter()
        self._pause_after = pause_after
        self._failure_streak: list[object] = []
        # They would pause a batch that is resumed at the same place again.
        self._failed_before = {row for row in rows if batch.status(row) != PENDING}
        self._workers = 0
        self._changed = threading.Condition()
        if self._commits:
            self._begin_writing()

    @property
    def waiting(self) -> list[Row]:
        return list(self._waiting)

    def start(self, run: RunRow, parallel: int) -> None:
        self.stopped_by, self._workers, self._failure_streak = None, parallel, []
        for _ in range(parallel):
            threading.Thread(target=self._work, args=(run,), name="otto-batch", daemon=True).start()

    def ends_within(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._workers, seconds)

    def interrupt(self, *, even_commits: bool) -> bool:
        """Cancel the running rows. True if one keeps running, to learn whether its commit succeeded."""
        with self._changed:
            self._stop(CommandError("cancelled", "The batch was interrupted."))
            sending = {each for each in self._running if each.has_committed and not even_commits}
            for attempt in self._running - sending:
                attempt.deadline.cancel()
        return bool(sending)

    def _work(self, run: RunRow) -> None:
        try:
            while attempt := self._next():
                self._perform(run, attempt)
        except Exception as problem:
            with self._changed:
                self._stop(as_command_error(problem))
        finally:
            with self._changed:
                self._workers -= 1
                self._changed.notify_all()

    def _next(self) -> _Attempt | None:
        with self._changed:
            while not self.stopped_by and (self._waiting or self._running):
                # Rows that waited together for the browser to start would reach the site together.
                first_goes_alone = self.pace.seconds and self._running and not self.ended
                is_full = len(self._running) >= (1 if self.wants_to_write else self.parallel_rows)
                if not self._waiting or first_goes_alone or is_full:
                    self._changed.wait()
                elif pause := self.pace.take_turn():
                    self._changed.wait(min(pause, threading.TIMEOUT_MAX))
                else:
                    self._running.add(attempt := _Attempt(self._waiting.popleft()))
                    return attempt
        return None

    def _perform(self, run: RunRow, attempt: _Attempt) -> None:
        payload = {**self._request, "input": attempt.row.inputs}
        try:
            answer = run(payload, lambda event: self._on_event(attempt, event), attempt.deadline)
        except CommandError:
            if not attempt.was_held_back:
                raise
        with self._changed:
            self._running.remove(attempt)
            self.pace.end_turn(attempt.was_slowed)
            self._changed.notify_all()
            if attempt.was_held_back:
                return self._waiting.appendleft(attempt.row)
            for warning in answer["warnings"]:
                self.warnings.setdefault(warning, []).append(attempt.row.number)
            return self._record_answer(attempt, answer)

    def _on_event(self, attempt: _Attempt, event: Event) -> None:
        """From any thread. A write leaves only if this returns."""
        with self._changed:
            if event["type"] == "slowDown":
                attempt.was_slowed = True
                self.pace.slow_down(event["seconds"], attempt.started_at)
            elif event["type"] == "runAgain":
                attempt.was_held_back = not attempt.has_committed
            elif event["type"] == "commit" and not attempt.has_committed:
                self._begin_writing()
                if not self.may_write:
                    attempt.was_held_back = True
                    self._stop(CommandError("confirmation_required", "A row was about to change the site."))
                if attempt.was_held_back or attempt not in self._running:
                    attempt.deadline.cancel()
                    attempt.deadline.raise_if_cancelled()
                self._batch.record(attempt.row, UNCONFIRMED, Outcome(), is_sent=True)
                attempt.has_committed = True

    def _begin_writing(self) -> None:
        self.wants_to_write = True
        self.pace.seconds = pace_of_writes(self._batch.command.site)

    def _record_answer(self, attempt: _Attempt, answer: Envelope) -> None:
        row, error = attempt.row, answer["error"]
        if not error:
            status = DRY_RUN if answer["status"] == "dry_run" else DONE
            return self._end(row, status, Outcome(answer["value"]), attempt.has_committed or self._commits)
        if error["code"] in _STOPS_ALL:
            self._stop(CommandError.from_json(error))
        if error["committed"] or (attempt.has_committed and error["code"] in _COMMIT_UNKNOWN):
            error |= {"committed": True, "retryable": False}
            # A step's `error` option renames a refusal, and keeps the first code as the cause.
            is_refused = "write_refused" in (error["code"], error["details"].get("cause"))
            return self._end(row, REFUSED if is_refused else UNCONFIRMED, Outcome(error=error), is_sent=True)
        if error["code"] not in _STOPS_ALL:
            self._attempts[row] += 1
            may_retry = attempt.was_slowed or error["code"] in _BROWSER_LOST
            if not may_retry or self._attempts[row] >= MAX_ATTEMPTS:
                return self._end(row, FAILED, Outcome(error=error), is_sent=False)
        if attempt.has_committed:
            self._batch.record(row, PENDING, Outcome(), is_sent=False)
        return self._waiting.appendleft(row)

    def _end(self, row: Row, status: str, outcome: Outcome, is_sent: bool) -> None:
        self._batch.record(row, status, outcome, is_sent=is_sent)
        self.ended[status] += 1
        if not outcome.error:
            self._failure_streak = []
        elif row not in self._failed_before:
            self._count_failure(outcome.error)

    def _count_failure(self, error: ErrorJson) -> None:
        """Messages differ with the inputs, so failures are the same if their code and step are."""
        kind = (error["code"], error["source"])
        self._failure_streak = [*self._failure_streak, kind] if kind in self._failure_streak else [kind]
        if len(self._failure_streak) == self._pause_after and self._waiting:
            self._stop(
                CommandError(
                    "repeated_failures",
                    f"{self._pause_after} rows in a row failed with {error['code']}. "
                    f"The last said: {error['message']}",
                    source=CommandError.from_json(error).source,
                    details={"cause": error["code"]},
                )
            )

    def _stop(self, cause: CommandError) -> None:
        if not self.stopped_by or cause.code == "cancelled":
            self.stopped_by = cause
        self._changed.notify_all()
