"""Keeping the time at which each watch is next due."""

import json
from contextlib import suppress

from otto_dsl.core.errors import CommandError
from otto_dsl.watch import definition
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.history import History, State, WatchHistory
from otto_dsl.watch.schedule import MINUTE, Schedule

# After a failure that may pass by itself, such as having no network just after the computer wakes.
RETRY_SECONDS = (2 * MINUTE, 10 * MINUTE)


def schedule_of(state: State) -> Schedule:
    return Schedule(*json.loads(state.schedule or "[]"))


def follow_files(folder: WatchFolder, history: History, now: float) -> dict[str, State]:
    """The state of each watch that has a file. One whose file has a mistake keeps its last schedule."""
    stamps, states = folder.stamps(), history.states()
    for name, stamp in stamps.items():
        if name in states and states[name].file_stamp == stamp:
            continue
        own = history.of(name)
        with own.transaction():
            own.update(file_stamp=stamp)
            with suppress(CommandError):
                watch = definition.load(folder.file(name))
                if (schedule := watch.schedule) != schedule_of(own.state):
                    # A command that writes does not start at once, so that editing a schedule sends nothing.
                    start = now // MINUTE * MINUTE
                    due_at = schedule.next_after(now, start) if watch.allow_writes else schedule.first(now)
                    own.update(schedule=json.dumps(schedule), due_at=due_at, retry_at=None, attempts=0)
    return {name: state for name, state in history.states().items() if name in stamps}


def note_start(history: WatchHistory, now: float, *, may_repeat: bool) -> None:
    """Before the run, so that one that is killed is tried again only if `may_repeat`."""
    state = history.state
    due_at, attempts = state.due_at, state.attempts
    if due_at and due_at <= now:
        due_at = schedule_of(state).next_after(now, due_at)
    retries = may_repeat and attempts < len(RETRY_SECONDS)
    retry_at = now + RETRY_SECONDS[attempts] if retries else None
    history.update(due_at=due_at, retry_at=retry_at, attempts=attempts + 1)


def note_end(history: WatchHistory) -> None:
    history.update(retry_at=None, attempts=0)
