"""The buttons, links and fields of a page and of its frames, each with its target."""

from contextlib import suppress
from typing import Any, TypedDict

from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.elements import frames
from otto_dsl.browser.elements.actionability import NotYet
from otto_dsl.browser.elements.frames import Place
from otto_dsl.browser.elements.targets import Target, in_frame

# A page can put itself in a frame again and again.
_MAX_DEPTH = 5


class Found(TypedDict):
    elements: list[dict[str, Any]]  # see page/suggest/inspect.js
    total: int


def inspect(place: Place, limit: int, frame: Target | None = None) -> Found:
    """The first `limit` of them. `frame` is how a command names the place's frame."""
    found: Found = place.call("inspect.interactiveElements", limit)
    for element in found["elements"] if frame else ():
        element["target"] = _within(element["target"], frame)
    for each in place.call("inspect.visibleFrames") if len(place.frames) < _MAX_DEPTH else ():
        # A frame that goes away meanwhile has nothing to list.
        with suppress(NotYet, DocumentChanged):
            inner = frames.enter(place.tab, {"frame": place.framed({"ref": each["ref"]})}, place.deadline)
            place.tab.reaction.settle(place.deadline, context=inner.context)
            more = inspect(inner, limit - len(found["elements"]), _within(each["target"], frame))
            found["elements"] += more["elements"]
            found["total"] += more["total"]
    return found


def _within(target: Target | str, frame: Target | None) -> Target:
    return in_frame({"css": target} if isinstance(target, str) else target, frame)
