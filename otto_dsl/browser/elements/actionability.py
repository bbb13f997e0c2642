"""Why a target cannot be used yet, and how to tell a person."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NotRequired, TypedDict

from otto_dsl.browser.elements.targets import Target, in_frame, show
from otto_dsl.core.errors import CommandError

_MAX_LISTED = 5
_IN_WORDS = ("name", "label", "text", "placeholder")

_REASONS = {
    "hidden": "{target} is on the page, but hidden.",
    "visible": "{target} is still visible.",
    "disabled": "{target} is disabled.",
    "readonly": "{target} is read-only.",
    "moving": "{target} never stopped moving.",
    "outside": "{target} is outside the window, and scrolling does not bring it in.",
    "covered": "{target} is covered by {by}.",
    "unfocused": "{target} cannot get the keyboard focus.",
    "unsuitable": "{target} is {what}, which is not the kind of element that is needed here.",
    "no option": '{target} has no option "{what}". It offers {by}.',
    "stopped": "{target} changed or was covered each time that otto tried to use it.",
}

_HINTS = {
    "hidden": "Add the step that makes it show, such as opening its menu.",
    "visible": "Give the step a longer `timeout` if the page is just slow.",
    "disabled": "The page may need something else to be filled in first.",
    "unsuitable": "`fill` takes a text field, `select` a list, `check` a box, `upload` a file field, "
    "and `frame` an iframe.",
    "readonly": "If a calendar fills it in, write the date as 2026-01-31. If a list does, use `select`.",
    "covered": "Add a step that closes what covers it, with `optional: true` if it is not always there.",
    "no option": "Write the option as the list shows it.",
}


class NotYet(Exception):
    """Raised by an attempt that `Page.wait` should make again.

    `error` is what to report if time runs out first; a function is called only then. The next attempt
    comes when the page changes (the frame's page, given its `context`), or after `look_again_in` seconds.
    """

    def __init__(
        self,
        error: CommandError | Callable[[], CommandError],
        look_again_in: float | None = None,
        context: str | None = None,
    ) -> None:
        self._error = error
        self.look_again_in = look_again_in
        self.context = context

    def error(self) -> CommandError:
        return self._error() if callable(self._error) else self._error


class Obstacle(TypedDict):
    problem: str
    what: NotRequired[str]
    by: NotRequired[str]
    cover: NotRequired[str]  # the ref of the element that covers the target


class Candidate(TypedDict):
    target: Target | str
    element: str  # a few words on what the target finds


class NearMisses(TypedDict):
    part: Target  # the part of the target that matches nothing
    candidates: list[Candidate]
    without: NotRequired[str]  # without this key, `count` elements would match
    count: NotRequired[int]


class Matches(TypedDict):
    count: int
    matches: list[Candidate]


def in_the_way(target: Target, obstacle: Obstacle, cover_buttons: Sequence[Candidate] = ()) -> CommandError:
    problem = obstacle["problem"]
    subject = "The saved element" if "ref" in target else f"The target {show(target)}"
    details = {"reason": problem} | ({"coveredBy": obstacle["by"]} if problem == "covered" else {})
    message = _REASONS[problem].format(target=subject, **obstacle)
    hint = _HINTS.get(problem)
    if cover_buttons:
        hint = "\n".join(
            [f"{hint} It has these buttons:", *(f"- click: {show(each['target'])}" for each in cover_buttons)]
        )
    return CommandError("target_not_found", message, hint=hint, details=details)


def in_a_frame(target: Target, frame: Target) -> CommandError:
    fixed = in_frame(target, frame)
    return CommandError(
        "target_not_found",
        f"{show(target)} is inside a frame, so the target must name that frame.",
        hint=f"Write {show(fixed)}.",
        details={
            "reason": "missing",
            "candidates": [{"target": fixed, "element": "the match in the frame"}],
        },
    )


def nothing_matched(target: Target, nearest: NearMisses) -> CommandError:
    part, candidates = nearest["part"], nearest["candidates"]
    details = {"reason": "missing", "candidates": candidates}
    if "ref" in part:
        return CommandError(
            "target_not_found",
            "The saved element is no longer on the page.",
            hint="The page has changed since it was saved. Name it by a target instead.",
            details=details,
        )
    message = f"Nothing on the page matches {show(part)}"
    if part != target:
        message += ", which the target's `in` names"
    if "without" in nearest:
        message += f", though {nearest['count']} would without `{nearest['without']}`"
    hint = f"Nearest:{_listing(candidates)}" if candidates else None
    return CommandError("target_not_found", f"{message}.", hint=hint, details=details)


def ambiguous(target: Target, listing: Matches) -> CommandError:
    return CommandError(
        "ambiguous_target",
        f"{listing['count']} elements match {show(target)}, and otto will not guess which one you mean.",
        hint=f"Add `nth` or `in`, or write one of these:{_listing(listing['matches'])}",
        details=dict(listing),
    )


def _listing(candidates: list[Candidate]) -> str:
    return "".join(f"\n{_line(each)}" for each in candidates[:_MAX_LISTED])


def _line(candidate: Candidate) -> str:
    target = candidate["target"]
    explains_itself = isinstance(target, dict) and not target.keys().isdisjoint(_IN_WORDS)
    return show(target) if explains_itself else f"{show(target)} for {candidate['element']}"
