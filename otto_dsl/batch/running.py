"""Running a schedule to its end: how many rows run at once, and what happens at an unexpected write."""

from collections.abc import Callable
from typing import NamedTuple

from otto_dsl.batch.batch import Batch
from otto_dsl.batch.browsers import RunRow, browsers_for
from otto_dsl.batch.inputs.rows import Row
from otto_dsl.batch.scheduler import Schedule
from otto_dsl.batch.side_by_side import TRIAL_ROWS, Trial, reads_one_address
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings

DEFAULT_PARALLEL = 4
DEFAULT_PAUSE_AFTER = 5
MAX_WARNINGS = 20
_ONE_AT_A_TIME = (
    "Rows run one at a time, because the site may keep their state in its session. "
    f"If it does not, add --parallel {DEFAULT_PARALLEL}."
)


class Interface(NamedTuple):
    """How a running batch reaches the user."""

    say: Callable[[str], object]
    warn: Callable[[str], object]
    # Starts the schedule with this many workers, and returns when it has ended.
    watch: Callable[[RunRow, int], object]
    # Raises CommandError unless the user agrees that these rows change the site.
    confirm: Callable[[list[Row]], object]


def run_schedule(
    settings: Settings, batch: Batch, schedule: Schedule, chosen_parallel: int | None, user: Interface
) -> CommandError | None:
    """Returns what stopped the batch, if anything did."""
    needs_trial = not chosen_parallel and schedule.total > TRIAL_ROWS + 1 and not schedule.wants_to_write
    if needs_trial and not reads_one_address(batch.command):
        user.say(_ONE_AT_A_TIME)
        needs_trial = False
    schedule.parallel_rows = 1 if schedule.wants_to_write else min(chosen_parallel or 1, schedule.total)
    parallel = DEFAULT_PARALLEL if needs_trial else schedule.parallel_rows
    with browsers_for(settings, parallel) as run:
        run = _with_trial(user, run, batch, schedule) if needs_trial else run
        user.watch(run, parallel)
        if schedule.stopped_by and schedule.stopped_by.code == "confirmation_required":
            try:
                user.confirm(schedule.waiting)
            except CommandError as error:
                return error
            schedule.may_write = True
            user.watch(run, 1)
    for warning, numbers in list(schedule.warnings.items())[:MAX_WARNINGS]:
        others = f" and {len(numbers) - 1:,} more" if numbers[1:] else ""
        user.warn(f"Row {min(numbers)}{others}: {warning}")
    return schedule.stopped_by


def _with_trial(user: Interface, run: RunRow, batch: Batch, schedule: Schedule) -> RunRow:
    def decide(are_independent: bool) -> None:
        schedule.parallel_rows = DEFAULT_PARALLEL if are_independent else 1
        if not are_independent:
            user.say(_ONE_AT_A_TIME)

    return Trial(run, batch.command.site, decide).run
