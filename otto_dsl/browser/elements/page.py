"""A tab's elements: reading them, and using the mouse and keyboard on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from otto_dsl.browser.bidi.page_rpc import despite_navigation
from otto_dsl.browser.elements import frames, input_events, keyboard
from otto_dsl.browser.elements.actionability import NotYet
from otto_dsl.browser.elements.frames import Place, Point
from otto_dsl.browser.elements.input_dispatch import Aim, InputDispatch
from otto_dsl.browser.elements.targets import Target
from otto_dsl.browser.elements.wait_loop import Watcher
from otto_dsl.browser.tabs import reaction
from otto_dsl.browser.tabs.capture import Box
from otto_dsl.browser.tabs.reaction import Scope
from otto_dsl.core.deadline import Deadline

T = TypeVar("T")


class Element(dict[str, Any]):
    """Data about an element, which also serves as a target. `frame` is the target of its frame, if any."""

    def __init__(self, data: Mapping[str, object], ref: str, frame: Target | None = None) -> None:
        super().__init__(data)
        self.ref = ref
        self.frame = frame

    def __bool__(self) -> bool:
        return True


class Page(Watcher):
    """Targets here are those that `steps.targets.resolve_target` gives.

    An action waits for its target until `deadline`, and for a page that it opens until `loading`.
    """

    def enter(self, target: Target, deadline: Deadline) -> Place:
        """The target's document, to call the page runtime in. Raises NotYet while its frame is missing."""
        return frames.enter(self.tab, target, deadline)

    def enter_settled(self, target: Target, deadline: Deadline, scope: Scope = reaction.NORMAL) -> Place:
        """As `enter`, once the page and the target's frame have finished what they were doing."""
        self.tab.reaction.settle(deadline, scope)
        place = self.enter(target, deadline)
        if place.context:
            self.tab.reaction.settle(deadline, scope, place.context)
        return place

    def aim(self, target: Target, deadline: Deadline) -> Place:
        """As `enter_settled`, for input."""
        place = self.enter_settled(target, deadline)
        self.observer.aiming()
        return place

    def once_drawn(self, look: Callable[[], T], is_found: Callable[[T], object], deadline: Deadline) -> T:
        """What `look` gives once the page has finished drawing, whether or not the thing is there."""
        drawing = deadline.within(deadline.remaining / 2)
        for scope in (reaction.NORMAL, reaction.EXTENDED):
            self.tab.reaction.settle(drawing, scope)
            answer = self.wait(look, deadline)
            if is_found(answer):
                break
        return answer

    def call_with(self, target: Target, function: str, *arguments: Any, deadline: Deadline) -> Any:
        """Call `function(target, *arguments)` in the target's document."""
        place = self.enter(target, deadline)
        return place.call(function, place.target, *arguments)

    def query(self, target: Target, deadline: Deadline, all: bool = False) -> Element | list[Element] | None:
        def look() -> list[Element]:
            place = self.enter_settled(target, deadline, reaction.BRIEF)
            found = place.ask("conditions.query", all)
            return [Element(each["data"], each["ref"], place.frame_target) for each in found]

        try:
            elements = despite_navigation(look, deadline)
        except NotYet:
            elements = []
        return elements if all else next(iter(elements), None)

    def box(self, target: Target, deadline: Deadline) -> Box:
        """The target's box in the top document, once it is scrolled to."""

        def attempt() -> Box:
            place = self.enter(target, deadline)
            box: Box = place.ask("viewport.boxOf")
            origins: list[Point] = [outer.call("viewport.originOf", ref) for outer, ref in place.frames]
            origins.append(self.enter({}, deadline).call("viewport.originOf", None))
            box["x"] += sum(origin["x"] for origin in origins)
            box["y"] += sum(origin["y"] for origin in origins)
            return box

        return self.wait(attempt, deadline)

    def scroll_to(self, target: Target, deadline: Deadline) -> None:
        self.wait(lambda: self._scrolling(target, deadline).ask("viewport.scrollToTarget"), deadline)

    def scroll_to_end(self, end: str, deadline: Deadline) -> None:
        despite_navigation(lambda: self._scrolling({}, deadline).call("viewport.scrollToEnd", end), deadline)

    def _scrolling(self, target: Target, deadline: Deadline) -> Place:
        place = self.aim(target, deadline)
        self.observer.sending()
        self.tab.reaction.begin([place.context])
        return place

    def click(
        self,
        target: Target,
        deadline: Deadline,
        loading: Deadline | None = None,
        *,
        button: str = "left",
        count: int = 1,
    ) -> None:
        def attempt() -> None:
            place = self.aim(target, deadline)
            aim: Aim = place.ask("pointer.aimClick")
            InputDispatch(place, self.observer, loading, aim["errors"]).click(aim["point"], button, count)

        self.wait(attempt, deadline)

    def hover(self, target: Target, deadline: Deadline) -> None:
        def attempt() -> None:
            place = self.aim(target, deadline)
            point = place.through_frames(place.ask("pointer.aimHover")["point"])
            dispatch = InputDispatch(place, self.observer, None)
            dispatch.send(lambda: input_events.move(self.tab, point, dispatch.deadline))

        self.wait(attempt, deadline)

    def press(
        self, chord: str, on: Target | None, deadline: Deadline, loading: Deadline | None = None
    ) -> None:
        held = keyboard.codes(chord)

        def attempt() -> None:
            place = self.aim(on or {}, deadline)
            kinds = keyboard.types_text(held), keyboard.is_enter(held)
            aim: Aim = place.unless_obstacle(place.call("keyboard.aimKeys", on and place.target, *kinds))
            dispatch = InputDispatch(place, self.observer, loading, aim["errors"])
            dispatch.send(lambda: input_events.press(self.tab, held, dispatch.deadline), aim.get("point"))

        self.wait(attempt, deadline)
