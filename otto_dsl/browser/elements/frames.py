"""The document that a target lives in: entering frames, and opening closed shadow roots."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from otto_dsl.browser.elements import actionability
from otto_dsl.browser.elements.actionability import NotYet, Target
from otto_dsl.browser.tabs.tab import Handle, Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# A wait that is nearly over still deserves an answer from the page.
_MIN_CALL_SECONDS = 3
_FRAMES_SEARCHED = 5


def with_time_to_answer(deadline: Deadline) -> Deadline:
    return deadline.renewed(max(deadline.remaining, _MIN_CALL_SECONDS))


class Frame(NamedTuple):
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
    frame: Frame | None = None

    def call(self, function: str, *arguments: Any) -> Any:
        deadline = with_time_to_answer(self.deadline)
        return self.tab.call(function, *arguments, deadline=deadline, context=self.context)

    def call_for_handle(self, function: str, *arguments: Any) -> Any:
        deadline = with_time_to_answer(self.deadline)
        return self.tab.call_for_handle(function, *arguments, deadline=deadline, context=self.context)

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

    def _in_the_way(self, obstacle: dict[str, str]) -> CommandError:
        buttons = self.call("near_misses.buttonsOfCover", obstacle["cover"]) if "cover" in obstacle else []
        return actionability.in_the_way(self.target, obstacle, buttons)

    def nothing_matched(self) -> CommandError:
        if not self.frame and (frame := self._frame_with_target()):
            return actionability.in_a_frame(self.target, frame)
        return actionability.nothing_matched(self.target, self.call("near_misses.nearest", self.target))

    def _frame_with_target(self) -> Any:
        """Nothing on the screen tells a person that a part of the page is a frame."""
        for frame in self.call("inspect.visibleFrames")[:_FRAMES_SEARCHED]:
            with suppress(NotYet, CommandError):
                place = enter(self.tab, self.target | {"frame": {"ref": frame["ref"]}}, self.deadline)
                place.ask("conditions.obstacle", "visible")
                return frame["target"]
        return None

    def framed(self, target: Target) -> Target:
        """The target, to be looked for in this document."""
        return target | ({"frame": self.frame_target} if self.frame else {})

    def through_frames(self, point: dict[str, int], *, guarded: bool = False) -> dict[str, int]:
        """The same point in the window. Raises NotYet if a document around this one covers it."""
        for outer, ref in self.frames:
            point = self.unless_obstacle(outer.call("pointer.throughFrame", ref, point, guarded))["point"]
        return point

    @property
    def frames(self) -> list[Frame]:
        """The frames around this place, innermost first."""
        return [self.frame, *self.frame.outer.frames] if self.frame else []

    @property
    def frame_target(self) -> Target | None:
        """A `frame` that leads back here."""
        if not self.frame:
            return None
        return self.frame.outer.framed({"ref": self.frame.ref})


def enter(tab: Tab, target: Target, deadline: Deadline) -> Place:
    """Raises NotYet while a frame is missing."""
    if any("frame" in alternative for alternative in target.get("anyOf", ())):
        return _enter_best_alternative(tab, target, deadline)
    place = Place(tab, deadline, {key: value for key, value in target.items() if key != "frame"})
    if "frame" in target:
        outer = enter(tab, target["frame"], deadline)
        place.frame = Frame(outer, outer.ask("frames.findFrame")["ref"])
        window = outer.call_for_handle("frames.windowOf", place.frame.ref)
        if window["type"] != "window":
            raise NotYet(outer.nothing_matched, context=outer.context)
        place.context = window["value"]["context"]
    if _names_container(place.target):
        _open_closed_roots(place)
    return place


def _enter_best_alternative(tab: Tab, target: Target, deadline: Deadline) -> Place:
    places, absences = [], []
    for alternative in target["anyOf"]:
        inside = {key: value for key, value in alternative.items() if key != "frame"}
        frame = {"frame": alternative["frame"]} if "frame" in alternative else {}
        try:
            place = enter(tab, target | frame | {"anyOf": [inside]}, deadline)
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
