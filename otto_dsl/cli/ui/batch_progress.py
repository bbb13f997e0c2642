"""The person's side of a running batch: progress, pauses, and Ctrl-C."""

from __future__ import annotations

import signal
import sys
import time
from collections import deque
from contextlib import suppress

from otto_dsl.batch.browsers import Run
from otto_dsl.batch.ledger import FAILED, REFUSED, UNCONFIRMED
from otto_dsl.batch.scheduler import NEEDS_THE_PERSON, Schedule
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import terminal
from otto_dsl.cli.ui.progress import Progress
from otto_dsl.core.errors import CommandError

_PROBLEMS = (FAILED, REFUSED, UNCONFIRMED)
_BAR_WIDTH = 20
_REFRESH_SECONDS = 0.2
_GAINS_REMEMBERED = 100
_CANCEL_SECONDS = 5


def watch(otto: Invocation, schedule: Schedule, run: Run, parallel: int, site: str) -> None:
    """Run the schedule until it ends, or stops for a reason that waiting here will not fix."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    progress = Progress()
    try:
        while True:
            rate = _Rate()
            schedule.start(run, parallel)
            while not schedule.ends_within(_REFRESH_SECONDS):
                progress.show(_progress_line(schedule, rate.given(schedule.ended.total())))
            progress.clear()
            if not _goes_on_after_pause(otto, schedule.stopped_by, site):
                return
    except KeyboardInterrupt:
        progress.clear()
        _wind_down(otto, schedule)


class _Rate:
    """Rows a second of late. The wait for the first row is mostly the browser's start, and is left out."""

    def __init__(self) -> None:
        self._gains: deque[tuple[float, int]] = deque(maxlen=_GAINS_REMEMBERED)

    def given(self, ended: int) -> float:
        if ended > (self._gains[-1][1] if self._gains else 0):
            self._gains.append((time.monotonic(), ended))
        if len(self._gains) < 2:
            return 0
        (since, before), (until, after) = self._gains[0], self._gains[-1]
        return (after - before) / (until - since)


def count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"


def _goes_on_after_pause(otto: Invocation, cause: CommandError | None, site: str) -> bool:
    if not (cause and cause.code in (*NEEDS_THE_PERSON, "repeated_failures") and can_ask()):
        return False
    otto.say(f"Paused. {cause.message}")
    if cause.code in NEEDS_THE_PERSON:
        otto.say(
            f"See to it in otto's window, or in the one that `otto login {site}` opens from another terminal."
        )
    return answer("Press Enter here to go on, or Ctrl-C to stop. ") != ""


def _wind_down(otto: Invocation, schedule: Schedule) -> None:
    with suppress(KeyboardInterrupt):
        if schedule.interrupt(even_commits=False):
            otto.say("Stopping after the row that is being sent. Ctrl-C again stops at once.")
            while not schedule.ends_within(_REFRESH_SECONDS):
                pass
    schedule.interrupt(even_commits=True)
    schedule.ends_within(_CANCEL_SECONDS)


def _progress_line(schedule: Schedule, rate: float) -> str:
    ended, total = schedule.ended.total(), schedule.total
    filled = _BAR_WIDTH * ended // total
    parts = [f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {ended:,}/{total:,}"]
    if rate:
        parts.append(f"{rate:.1f} rows/s" if rate >= 1 else f"{rate * 60:.1f} rows/min")
        parts.append(f"{_clock((total - ended) / rate)} left")
    parts += [f"{schedule.ended[each]:,} {each}" for each in _PROBLEMS if schedule.ended[each]]
    if schedule.pace.is_slowed:
        parts.append(f"slowed by the site, next in {_clock(schedule.pace.wait)}")
    return ", ".join(parts)


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def can_ask() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr))


def answer(question: str) -> str:
    """Empty only at the end of input."""
    sys.stderr.write(terminal.safe(question))
    sys.stderr.flush()
    return sys.stdin.readline()
