"""A tab's elements: reading them, and using the mouse and keyboard on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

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
from otto_dsl.browser.tabs.tab import Tab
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


class _HeldField(NamedTuple):
    context: str | None
    leave: Callable[[Page, Place], None]


# Each step has a new Page, and a field is held from one step to another.
_held_fields: WeakKeyDictionary[Tab, _HeldField] = WeakKeyDictionary()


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

    def aim(self, target: Target, deadline: Deadline, takes_focus: bool = True) -> Place:
        """As `enter_settled`, for input."""
        place = self.enter_settled(target, deadline)
        self.observer.aiming()
        if takes_focus and self.tab in _held_fields and self._leave_held_field(place):
            return self.enter_settled(target, deadline)
        return place

    def hold_field(self, place: Place, leave: Callable[[Page, Place], None]) -> None:
        """A field keeps the focus, for a key or a click on a suggestion. Other input calls `leave` first."""
        _held_fields[self.tab] = _HeldField(place.context, leave)

    def leave_held_field(self, deadline: Deadline) -> None:
        """When no input follows."""
        if self.tab in _held_fields:
            self.aim({"css": ":root"}, deadline)

    def _leave_held_field(self, aimed: Place) -> bool:
        context, leave = _held_fields[self.tab]
        is_elsewhere = context != aimed.context or aimed.call("field_commit.isElsewhere", aimed.target)
        if is_elsewhere is None:
            return False
        del _held_fields[self.tab]
        place = Place(self.tab, aimed.deadline, {}, context)
        is_there = context is None or context in self.tab.window.frames
        if not (is_elsewhere and is_there and place.call("field_commit.isHeld")):
            return False
        # This is the end of the earlier step, so it is not the commit of this one.
        leave(Page(self.tab, self.blocked_when), aimed if context == aimed.context else place)
        return True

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
        place = self.aim(target, deadline, takes_focus=False)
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
            place = self.aim(target, deadline, takes_focus=False)
            point = place.through_frames(place.ask("pointer.aimHover")["point"])
            dispatch = InputDispatch(place, self.observer, None)
            dispatch.send(lambda: input_events.move(self.tab, point, dispatch.deadline))

        self.wait(attempt, deadline)

    def press(
        self, chord: str, on: Target | None, deadline: Deadline, loading: Deadline | None = None
    ) -> None:
        held = keyboard.codes(chord)

        def attempt() -> None:
            place = self.aim(on or {}, deadline, takes_focus=on is not None)
            kinds = keyboard.types_text(held), keyboard.is_enter(held)
            aim: Aim = place.unless_obstacle(place.call("keyboard.aimKeys", on and place.target, *kinds))
            dispatch = InputDispatch(place, self.observer, loading, aim["errors"])
            dispatch.send(lambda: input_events.press(self.tab, held, dispatch.deadline), aim.get("point"))

        self.wait(attempt, deadline)
