"""The document that a target lives in: entering frames, and opening closed shadow roots."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict

from otto_dsl.browser.bidi import page_rpc
from otto_dsl.browser.bidi.page_rpc import Handle, RemoteValue, with_time_to_answer
from otto_dsl.browser.elements import actionability
from otto_dsl.browser.elements.actionability import NotYet, Obstacle
from otto_dsl.browser.elements.targets import Target, in_frame
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_FRAMES_SEARCHED = 5


class Point(TypedDict):
    x: int
    y: int


class FrameElement(NamedTuple):
    """An iframe's element, in the document around it."""

    outer: Place
    ref: str


@dataclass
class Place:
    """A target without its `frame`, and the document to look for it in."""

    tab: Tab
    deadline: Deadline
    target: Target
    context: str | None = None
    frame: FrameElement | None = None

    def call(self, function: str, *arguments: Any) -> Any:
        deadline = with_time_to_answer(self.deadline)
        return self.tab.call(function, *arguments, deadline=deadline, context=self.context)

    def call_for_handle(self, function: str, *arguments: Any) -> RemoteValue:
        window, deadline = self.tab.window, with_time_to_answer(self.deadline)
        return page_rpc.call_for_handle(window, self.context or window.context, function, arguments, deadline)

    def context_of_frame(self, ref: str) -> str | None:
        window = self.call_for_handle("frames.windowOf", ref)
        return window["value"]["context"] if window["type"] == "window" else None

    def ask(self, function: str, *arguments: Any) -> Any:
        """Call a function of the target, and raise if it answers with an obstacle."""
        return self.unless_obstacle(self.call(function, self.target, *arguments))

    def unless_obstacle(self, answer: Any) -> Any:
        problem = answer.get("problem") if isinstance(answer, dict) else None
        if problem is None:
            return answer
        if problem == "ambiguous":
            raise actionability.ambiguous(self.target, self.call("near_misses.matches", self.target))
        if problem == "missing":
            raise NotYet(self.nothing_matched, context=self.context)
        soon = 0 if problem in ("moving", "stopped") else None
        raise NotYet(lambda: self._in_the_way(answer), soon, self.context)

    def _in_the_way(self, obstacle: Obstacle) -> CommandError:
        buttons = self.call("near_misses.buttonsOfCover", obstacle["cover"]) if "cover" in obstacle else []
        return actionability.in_the_way(self.target, obstacle, buttons)

    def nothing_matched(self) -> CommandError:
        # Nothing on the screen tells a person that a part of the page is a frame.
        for frame in () if self.frame else self.call("inspect.visibleFrames")[:_FRAMES_SEARCHED]:
            try:
                place = enter(self.tab, in_frame(self.target, {"ref": frame["ref"]}), self.deadline)
                place.ask("conditions.obstacle", "visible")
            except (NotYet, CommandError):
                continue
            return actionability.in_a_frame(self.target, frame["target"])
        return actionability.nothing_matched(self.target, self.call("near_misses.nearest", self.target))

    def framed(self, target: Target) -> Target:
        """The target, to be looked for in this document."""
        return in_frame(target, self.frame_target)

    def through_frames(self, point: Point, *, guarded: bool = False) -> Point:
        """The same point in the window. Raises NotYet if a document around this one covers it."""
        for outer, ref in self.frames:
            point = self.unless_obstacle(outer.call("pointer.throughFrame", ref, point, guarded))["point"]
        return point

    @property
    def frames(self) -> list[FrameElement]:
        """The frames around this place, innermost first."""
        return [self.frame, *self.frame.outer.frames] if self.frame else []

    @property
    def frame_target(self) -> Target | None:
        """A `frame` that leads back here."""
        return self.frame.outer.framed({"ref": self.frame.ref}) if self.frame else None


def enter(tab: Tab, target: Target, deadline: Deadline) -> Place:
    """Raises NotYet while a frame is missing."""
    if any("frame" in alternative for alternative in target.get("anyOf", ())):
        return _enter_best_alternative(tab, target, deadline)
    place = Place(tab, deadline, in_frame(target, None))
    if "frame" in target:
        outer = enter(tab, target["frame"], deadline)
        place.frame = FrameElement(outer, outer.ask("frames.findFrame")["ref"])
        place.context = outer.context_of_frame(place.frame.ref)
        if not place.context:
            raise NotYet(outer.nothing_matched, context=outer.context)
    if _names_container(place.target):
        _open_closed_roots(place)
    return place


def _enter_best_alternative(tab: Tab, target: Target, deadline: Deadline) -> Place:
    places, absences = [], []
    for alternative in target["anyOf"]:
        alone = in_frame(target, alternative.get("frame") or target.get("frame"))
        try:
            place = enter(tab, alone | {"anyOf": [in_frame(alternative, None)]}, deadline)
        except NotYet as absence:
            absences.append(absence)
            continue
        if place.call("conditions.obstacle", place.target, "visible") is None:
            return place
        places.append(place)
    if not places:
        raise absences[0]
    return places[0]


def _names_container(target: Target) -> bool:
    return "in" in target or any(map(_names_container, target.get("anyOf", ())))


def _open_closed_roots(place: Place) -> None:
    """The page cannot see a closed root, but the driver can, and hands it to the page runtime."""
    while True:
        hosts = place.call_for_handle("targets.possibleClosedHosts", place.target)["value"]
        roots = [root for host in hosts if (root := host.get("value", {}).get("shadowRoot"))]
        if not roots:
            return
        place.call("tree.adoptClosedRoots", *(Handle(root["sharedId"]) for root in roots))
