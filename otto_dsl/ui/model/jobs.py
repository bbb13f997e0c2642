"""Work that goes on in a thread of its own, whether or not a page is showing it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from otto_dsl.core import envelope
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.messages import Envelope, Event, OnEvent, Payload
from otto_dsl.core.settings import Settings
from otto_dsl.formats.flatten import Record
from otto_dsl.service import client

T = TypeVar("T")


class Job(Generic[T]):
    def __init__(self, settings: Settings, title: str, can_cancel: bool) -> None:
        self.settings = settings
        self.title = title
        self.can_cancel = can_cancel
        self.deadline = Deadline()
        self.ended = threading.Event()
        self.progress = ""
        self.fraction: float | None = None
        self.latest: list[Record] = []  # rows to show while it runs
        self.warnings: list[str] = []
        self.value: T | None = None
        self.error: CommandError | None = None

    def call(self, action: str, payload: Payload, on_event: OnEvent | None = None) -> Envelope:
        def handle(event: Event) -> None:
            if event["type"] == "progress" or event["type"] == "notice":
                self.progress = event["message"]
            elif on_event:
                on_event(event)

        answer = client.call(action, payload, self.settings, handle, self.deadline)
        self.warnings += answer["warnings"]
        return answer

    def ask(self, action: str, payload: Payload) -> Any:
        """The action's value, or its error raised."""
        return envelope.value_of(self.call(action, payload))


class Slot(Generic[T]):
    """The latest job of one kind. Only one runs at a time, so a second click or tab repeats nothing."""

    def __init__(self, settings: Settings, running: set[Job[Any]]) -> None:
        self.job: Job[T] | None = None
        self._settings = settings
        self._running = running

    @property
    def is_busy(self) -> bool:
        return self.job is not None and not self.job.ended.is_set()

    @property
    def value(self) -> T | None:
        return self.job.value if self.job else None

    def start(self, title: str, work: Callable[[Job[T]], T], *, can_cancel: bool = True) -> None:
        if not self.is_busy:
            self.job = job = Job[T](self._settings, title, can_cancel)
            self._running.add(job)
            threading.Thread(target=self._perform, args=(job, work), name="otto-ui-job", daemon=True).start()

    def cancel(self) -> None:
        if self.job and self.is_busy:
            self.job.deadline.cancel()

    def clear(self) -> None:
        if not self.is_busy:
            self.job = None

    def _perform(self, job: Job[T], work: Callable[[Job[T]], T]) -> None:
        try:
            job.value = work(job)
        except Exception as problem:
            job.error = envelope.as_command_error(problem)
        finally:
            self._running.discard(job)
            job.ended.set()
