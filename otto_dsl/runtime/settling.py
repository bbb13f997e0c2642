"""What comes before a step: the page finishes what earlier steps set off, and their outcome is checked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otto_dsl.language.model.verb import Awaits
from otto_dsl.runtime import sign_in
from otto_dsl.steps.protocol import LOAD_SECONDS

if TYPE_CHECKING:
    from otto_dsl.runtime.step_context import Frame


def settle(frame: Frame, awaits: Awaits, *, is_leaving: bool = False, seconds: float | None = None) -> None:
    """`seconds` is the step's `timeout`, which can only lengthen this wait."""
    slot = frame.slot.in_use
    if awaits is Awaits.NOTHING or not slot.loaded or not slot.tab:
        return
    # The command is watching the requests itself, and its conditions say when to stop.
    if awaits is Awaits.DRAWING and frame.is_intercepting:
        return
    from otto_dsl.browser.tabs import reaction

    scopes = {
        Awaits.ACTIONS: reaction.OF_ACTIONS,
        Awaits.DRAWING: reaction.BRIEF,
        Awaits.ALL: reaction.NORMAL,
    }
    deadline = frame.state.deadline.within(max(LOAD_SECONDS, seconds or 0))
    # Rows that run at once may share this tab.
    with slot.loading:
        slot.tab.reaction.settle(deadline, scopes[awaits])
        frame.state.writes.conclude(slot.tab, deadline, is_leaving=is_leaving)
    frame.state.writes.raise_refusal(frame, unless_handled=awaits is Awaits.DRAWING)


def raise_if_signed_out(frame: Frame) -> None:
    if tab := frame.slot.in_use.tab:
        sign_in.raise_if_landed(frame, tab)
