"""Running rows: several at once, at the site's pace, each written to the journal."""

from __future__ import annotations

import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field

from otto_dsl.batch.browsers import Json, Run
from otto_dsl.batch.journal import DONE, DRY_RUN, FAILED, PENDING, UNCONFIRMED, Journal
from otto_dsl.batch.pace import Pace
from otto_dsl.batch.rows import Row
from otto_dsl.deadline import Deadline
from otto_dsl.envelope import as_command_error
from otto_dsl.errors import CommandError

NEEDS_THE_PERSON = ("manual_login_required", "site_blocked")
# No fault of the row's: every other would meet it too.
_STOPS_ALL = (
    *NEEDS_THE_PERSON,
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
_LOST_ITS_BROWSER = ("browser_crashed", "service_crashed", "tab_crashed", "tab_closed")
_MOST_ATTEMPTS = 5


@dataclass(eq=False)
class _Attempt:
    row: Row
    deadline: Deadline = field(default_factory=Deadline)
    started_at: float = field(default_factory=time.monotonic)
    has_committed: bool = False
    was_slowed: bool = False


class Schedule:
    """`start` sets threads going, which end when the rows run out or something stops them."""

    def __init__(self, rows: list[Row], request: Json, journal: Journal, pace: Pace) -> None:
        self.pace = pace
        self.total = len(rows)
        self.ended: Counter[str] = Counter()  # rows by status
        self.warnings: dict[str, list[int]] = {}  # with the numbers of their rows
        self.stopped_by: CommandError | None = None
        self._waiting = deque(rows)
        self._request = request
        self._journal = journal
        self._under_way: set[_Attempt] = set()
        self._attempts: Counter[Row] = Counter()
        self._workers = 0
        self._changed = threading.Condition()

    def start(self, run: Run, parallel: int) -> None:
        self.stopped_by, self._workers = None, parallel
        for _ in range(parallel):
            threading.Thread(target=self._work, args=(run,), name="otto-batch", daemon=True).start()

    def ends_within(self, seconds: float) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: not self._workers, seconds)

    def interrupt(self, *, even_commits: bool) -> bool:
        """Cancel the rows under way. Says whether one goes on, to learn how its commit ends."""
        with self._changed:
            self._stop(CommandError("cancelled", "The batch was interrupted."))
            going_on = {each for each in self._under_way if each.has_committed and not even_commits}
            for attempt in self._under_way - going_on:
                attempt.deadline.cancel()
        return bool(going_on)

    def _work(self, run: Run) -> None:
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
            while not self.stopped_by and (self._waiting or self._under_way):
                # Rows that waited together for the browser to start would reach the site together.
                first_goes_alone = self.pace.seconds and self._under_way and not self.ended
                if not self._waiting or first_goes_alone:
                    self._changed.wait()
                elif self.pace.wait:
                    self._changed.wait(min(self.pace.wait, threading.TIMEOUT_MAX))
                else:
                    self.pace.row_started()
                    self._under_way.add(attempt := _Attempt(self._waiting.popleft()))
                    return attempt
        return None

    def _perform(self, run: Run, attempt: _Attempt) -> None:
        payload = self._request | {"input": attempt.row.inputs}
        answer = run(payload, lambda event: self._hear(attempt, event), attempt.deadline)
        with self._changed:
            self._under_way.remove(attempt)
            self.pace.row_ended(attempt.was_slowed)
            self._changed.notify_all()
            for warning in answer["warnings"]:
                self.warnings.setdefault(warning, []).append(attempt.row.number)
            self._settle(attempt, answer)

    def _hear(self, attempt: _Attempt, event: Json) -> None:
        with self._changed:
            if event["type"] == "slowDown":
                attempt.was_slowed = True
                self.pace.slow_down(event["seconds"], attempt.started_at)
            elif event["type"] == "commit" and not attempt.has_committed:
                self._journal.write(attempt.row.key, {"status": UNCONFIRMED}, durably=True)
                attempt.has_committed = True

    def _settle(self, attempt: _Attempt, answer: Json) -> None:
        row, error = attempt.row, answer["error"]
        if not error:
            status = DRY_RUN if answer["status"] == "dry_run" else DONE
            return self._end(attempt, {"status": status, "result": answer["value"]})
        if error["code"] in _STOPS_ALL:
            self._stop(CommandError.from_json(error))
        was_called_off = error["code"] == "cancelled" and not error["committed"]
        if attempt.has_committed and not was_called_off:
            error |= {"committed": True, "retryable": False}
            return self._end(attempt, {"status": UNCONFIRMED, "error": error})
        if error["code"] not in _STOPS_ALL:
            self._attempts[row] += 1
            deserves_another = attempt.was_slowed or error["code"] in _LOST_ITS_BROWSER
            if not deserves_another or self._attempts[row] >= _MOST_ATTEMPTS:
                return self._end(attempt, {"status": FAILED, "error": error})
        if attempt.has_committed:
            self._journal.write(row.key, {"status": PENDING})
        return self._waiting.appendleft(row)

    def _end(self, attempt: _Attempt, entry: Json) -> None:
        self._journal.write(attempt.row.key, entry, durably=attempt.has_committed)
        self.ended[entry["status"]] += 1

    def _stop(self, cause: CommandError) -> None:
        if not self.stopped_by or cause.code == "cancelled":
            self.stopped_by = cause
        self._changed.notify_all()
