"""A running batch: progress, pauses, and Ctrl-C."""

import signal
import sys
import time
from collections import deque
from contextlib import suppress

from otto_dsl.batch.browsers import RunRow
from otto_dsl.batch.ledger import FAILED, REFUSED, UNCONFIRMED
from otto_dsl.batch.scheduler import NEEDS_THE_USER, Schedule
from otto_dsl.cli.invocation import Invocation
from otto_dsl.cli.ui import terminal
from otto_dsl.cli.ui.progress import Progress
from otto_dsl.core.errors import CommandError
from otto_dsl.core.std_streams import is_console

_PROBLEMS = (FAILED, REFUSED, UNCONFIRMED)
_BAR_WIDTH = 20
_REFRESH_SECONDS = 0.2
MAX_RATE_SAMPLES = 100
_CANCEL_SECONDS = 5


def watch(otto: Invocation, schedule: Schedule, run: RunRow, parallel: int, site: str) -> None:
    """Run the schedule until it ends, or stops for a reason that waiting here will not fix."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    progress = Progress()
    try:
        while True:
            rate = _Rate()
            schedule.start(run, parallel)
            while not schedule.ends_within(_REFRESH_SECONDS):
                progress.show(_progress_line(schedule, rate.update(schedule.ended.total())))
            progress.clear()
            if not _continues_after_pause(otto, schedule.stopped_by, site):
                return
    except KeyboardInterrupt:
        progress.clear()
        _stop(otto, schedule)


class _Rate:
    """Recent rows per second. The wait for the first row is mostly the browser's start, and is left out."""

    def __init__(self) -> None:
        self._samples: deque[tuple[float, int]] = deque(maxlen=MAX_RATE_SAMPLES)

    def update(self, ended: int) -> float:
        if ended > (self._samples[-1][1] if self._samples else 0):
            self._samples.append((time.monotonic(), ended))
        if len(self._samples) < 2:
            return 0
        (since, before), (until, after) = self._samples[0], self._samples[-1]
        return (after - before) / (until - since)


def _continues_after_pause(otto: Invocation, cause: CommandError | None, site: str) -> bool:
    if not (cause and cause.code in (*NEEDS_THE_USER, "repeated_failures") and can_ask()):
        return False
    otto.say(f"Paused. {cause.message}")
    if cause.code in NEEDS_THE_USER:
        otto.say(f"Fix this in otto's window, or run `otto login {site}` in another terminal.")
    return read_answer("Press Enter here to continue, or Ctrl-C to stop. ") != ""


def _stop(otto: Invocation, schedule: Schedule) -> None:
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
    return is_console(sys.stdin) and is_console(sys.stderr)


def read_answer(question: str) -> str:
    """Empty only at the end of input."""
    sys.stderr.write(terminal.safe(question))
    sys.stderr.flush()
    return sys.stdin.readline()
