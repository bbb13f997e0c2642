"""Where a batch's rows run: in the service's browser, or in several on a Selenium Grid."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from otto_dsl.core.deadline import Deadline
from otto_dsl.core.messages import Envelope, OnEvent, Payload
from otto_dsl.core.settings import Settings
from otto_dsl.service import client

# Runs one row. It takes the payload of command.run, a listener for events, and a deadline that can cancel it.
RunRow = Callable[[Payload, OnEvent, Deadline], Envelope]


@contextmanager
def browsers_for(settings: Settings, parallel: int) -> Iterator[RunRow]:
    if settings.remote:
        from otto_dsl.batch.grid import GridSessions, free_slots

        # With no slot free, the service may be holding the only one.
        if sessions := min(parallel, free_slots(settings.remote)):
            with closing(GridSessions(settings, sessions)) as grid:
                yield grid.run
            return
    yield lambda payload, on_event, deadline: client.call(
        "command.run", payload, settings, on_event, deadline
    )
