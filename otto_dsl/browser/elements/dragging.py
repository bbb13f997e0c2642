"""Dragging with the real mouse. The browser turns that into HTML's own drag and drop where a page uses it."""

from contextlib import suppress

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.elements.frames import Place, Point
from otto_dsl.browser.elements.input_dispatch import Aim, InputDispatch
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.elements.targets import Target, show
from otto_dsl.browser.tabs import reaction
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# A page takes a press for a drag once the mouse has moved a few pixels.
_FIRST_PIXELS = (3, 8, 14)
_MOVES = 6


def drag(page: Page, source: Target, destination: Target, deadline: Deadline, loading: Deadline) -> None:
    def attempt() -> Place:
        place, end = page.aim(source, deadline), page.enter(destination, deadline)
        if end.context != place.context:
            raise CommandError("drag_failed", "otto cannot drag from one frame to another.")
        end.ask("drag_and_drop.chooseDestination")
        aim: Aim = place.ask("drag_and_drop.aimDrag")
        start = place.through_frames(aim["point"])
        dispatch = InputDispatch(place, page.observer, loading, aim["errors"])
        mouse = _Mouse(Place(page.tab, dispatch.deadline, end.target, end.context, end.frame), start)
        dispatch.send(mouse.drag)
        return mouse.end

    end = page.wait(attempt, deadline)
    page.tab.reaction.settle(loading, context=end.context)
    # A drop that opens another page was taken.
    with suppress(DocumentChanged):
        outcome = end.call("drag_and_drop.outcome")
        if outcome == "elsewhere" or (
            outcome == "unmoved" and not page.tab.reaction.exchanges.has_succeeded()
        ):
            became = "it ended up somewhere else" if outcome == "elsewhere" else "the page did not take it"
            raise CommandError(
                "drag_failed", f"otto dragged {show(source)} to {show(destination)}, but {became}."
            )


class _Mouse:
    """Its points are in the window."""

    def __init__(self, end: Place, start: Point) -> None:
        self.end = end
        self._start = self._at = start

    def drag(self) -> None:
        self._send("mouseMoved", self._start, button="none", buttons=0)
        self._send("mousePressed", self._start, clickCount=1)
        try:
            self._carry()
        except BaseException:
            # Letting go half way would drop it on whatever is there.
            cdp.post(self.end.tab.window, "Input.cancelDragging")
            self._at = self._start
            cdp.post(self.end.tab.window, "Input.dispatchMouseEvent", self._event("mouseMoved"))
            cdp.post(self.end.tab.window, "Input.dispatchMouseEvent", self._event("mouseReleased", buttons=0))
            raise
        self._send("mouseReleased", self._at, buttons=0, clickCount=1)

    def _carry(self) -> None:
        # Some pages start a drag only after the button has been held for a moment.
        self._let_page_react()
        heading: Point = self.end.call("drag_and_drop.heading")
        for pixels in _FIRST_PIXELS:
            self._move_to(self._start["x"] + pixels * heading["x"], self._start["y"] + pixels * heading["y"])
        self._let_page_react()
        origin, goal = self._at, self.end.through_frames(self.end.call("drag_and_drop.dropPoint"))
        for move in range(1, _MOVES + 1):
            share = move / _MOVES
            self._move_to(
                origin["x"] + share * (goal["x"] - origin["x"]),
                origin["y"] + share * (goal["y"] - origin["y"]),
            )
        # A list ignores the mouse while its items make way.
        for wobble in (1, 0):
            self._let_page_react()
            self._move_to(goal["x"] + wobble, goal["y"])

    def _move_to(self, x: float, y: float) -> None:
        self._send("mouseMoved", Point(x=round(x), y=round(y)))
        self.end.call("mutations.nextFrame")

    def _let_page_react(self) -> None:
        tab = self.end.tab
        tab.reaction.invalidate()
        tab.reaction.is_settled(self.end.deadline, reaction.BRIEF, self.end.context, seconds=0.5)

    def _send(self, kind: str, point: Point, **more: object) -> None:
        self._at = point
        cdp.send(
            self.end.tab.window, "Input.dispatchMouseEvent", self._event(kind, **more), self.end.deadline
        )

    def _event(self, kind: str, **more: object) -> dict[str, object]:
        return {"type": kind, "button": "left", "buttons": 1, **self._at, **more}
