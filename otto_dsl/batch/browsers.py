"""Where a batch's rows run: in the service's browser, or in several on a Selenium Grid."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from otto_dsl.core.deadline import Deadline
from otto_dsl.core.settings import Settings
from otto_dsl.service import client

Json = dict[str, Any]
# Given the payload of command.run, a listener and a way to cancel, gives the envelope.
Run = Callable[[Json, Callable[[Json], None], Deadline], Json]


@contextmanager
def browsers_for(settings: Settings, parallel: int) -> Iterator[Run]:
    if settings.remote:
        from otto_dsl.batch.grid import GridSessions, free_slots

        # With no slot free, the service may be holding the only one.
        if sessions := min(parallel, free_slots(settings.remote)):
            grid = GridSessions(settings, sessions)
            try:
                yield grid.run
            finally:
                grid.close()
            return
    yield partial(_in_service, settings)


def _in_service(settings: Settings, payload: Json, hear: Callable[[Json], None], deadline: Deadline) -> Json:
    return client.call("command.run", payload, settings, hear, deadline)
