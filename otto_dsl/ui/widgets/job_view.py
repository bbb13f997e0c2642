"""A slot on the page: its job's progress with Cancel, and then its result or its error."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from nicegui import ui

from otto_dsl.core.errors import CommandError
from otto_dsl.ui.model.jobs import Job, Slot
from otto_dsl.ui.widgets import messages, tables
from otto_dsl.ui.widgets.basics import box, button, text

T = TypeVar("T")
_REFRESH_SECONDS = 0.1


def follow(
    slot: Slot[T],
    show_value: Callable[[T], object],
    show_error: Callable[[CommandError], object] = messages.error,
    show_nothing: Callable[[], object] = lambda: None,
) -> None:
    place = box("stack job")
    shown: object = ()

    def redraw() -> None:
        nonlocal shown
        job, is_busy = slot.job, slot.is_busy
        if shown == (job, is_busy):
            return
        shown = (job, is_busy)
        with place.clear():
            if not job:
                show_nothing()
            elif is_busy:
                _progress(job)
            else:
                messages.warnings(job.warnings)
                show_error(job.error) if job.error else show_value(job.value)  # type: ignore[arg-type]

    redraw()
    ui.timer(_REFRESH_SECONDS, redraw)


def while_idle(element: ui.button, *slots: Slot[Any]) -> None:
    """The button works only while none of the slots is busy."""
    element.bind_enabled_from(slots[0], "is_busy", lambda _: not any(each.is_busy for each in slots))


async def finished(slot: Slot[T]) -> T | None:
    while slot.is_busy:
        await asyncio.sleep(_REFRESH_SECONDS)
    return slot.value


def _progress(job: Job[Any]) -> None:
    with box("card stack"):
        with box("row"):
            ui.spinner(size="24px").props("aria-hidden=true")
            with box("grow").props("role=status"):
                text(job.title, "lead")
                text("", "muted").bind_text_from(job, "progress")
            if job.can_cancel:
                cancel = button("Cancel", job.deadline.cancel)
                cancel.bind_enabled_from(job.deadline, "cancelled", lambda cancelled: not cancelled)
        bar = ui.linear_progress(show_value=False, size="6px").props('rounded aria-label="Progress"')
        bar.bind_value_from(job, "fraction", lambda fraction: fraction or 0)
        bar.bind_visibility_from(job, "fraction", lambda fraction: fraction is not None)
        rows, shown = box("job"), job.latest[:0]

        def redraw_rows() -> None:
            nonlocal shown
            if shown != job.latest:
                shown = job.latest
                with rows.clear():
                    tables.plain(shown, "The current rows")

        ui.timer(3 * _REFRESH_SECONDS, redraw_rows)
