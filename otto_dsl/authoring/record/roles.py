"""What part a recorded step plays among the others, such as being the commit."""

from __future__ import annotations

import re

from otto_dsl.authoring.record.entries import RecordedStep, Sent

_READING = ("extract", "download")
_DISMISSES = re.compile(
    r"^\W*$|^(x|ok(ay)?|done|next|continue)\W*$|\b(close|dismiss|skip|got it|not now|later|no,? thanks"
    r"|accept|agree|allow|reject|decline|understand|get started|cookies?)\b",
    re.IGNORECASE,
)


def commits(steps: list[RecordedStep]) -> list[RecordedStep]:
    """The steps that the person marked, or else the one that saved; and links that may have saved."""
    unmarked = [
        each for each in steps if each.marked is None and each.acts and not may_be_absent(each, steps)
    ]
    writes = [each for each in unmarked if each.sent >= Sent.WRITE]
    # An earlier write may only have saved a preference. A run watches for it without a mark.
    saved = max(reversed(writes), key=lambda each: each.sent, default=None)
    if any(each.marked for each in steps):
        saved = None
    links = [each for each in unmarked if each.sent is Sent.REDIRECTED_LINK]
    return [each for each in steps if each.marked or each is saved or each in links]


def reads(step: RecordedStep, steps: list[RecordedStep]) -> bool:
    """Whether the step is known to have changed nothing."""
    if step.marked:
        return False
    # Turning Commit off makes a step a search only if something is read from its results.
    if step.marked is False and any(each.verb in _READING for each in steps[steps.index(step) + 1 :]):
        return True
    return step.sent is Sent.SEARCH or (step.has_arrived and step.sent <= Sent.READ)


def only_reads(steps: list[RecordedStep]) -> bool:
    """Whether the whole command is known to change nothing."""
    # A field may save itself in a way that shows no request.
    is_form = any(each.is_field for each in steps) and not any(each.verb in _READING for each in steps)
    if is_form or _has_written(steps):
        return False
    return all(reads(each, steps) or _searches(each) or _prepares(each, steps) for each in steps if each.acts)


def writes(steps: list[RecordedStep]) -> bool:
    """Whether the command is there to change something. If not, it probably only reads."""
    return _has_written(steps) or (not only_reads(steps) and steps[-1].verb not in _READING)


def leader_of(step: RecordedStep, steps: list[RecordedStep]) -> RecordedStep | None:
    """The step whose input says which element this one acts on."""
    if not (follower := step.gesture.get("follower")) or (step.input_name and step.verb == "click"):
        return None
    earlier = reversed(steps[: steps.index(step)])
    return next((each for each in earlier if each.input_name and each.example == follower["typed"]), None)


def dismisses(step: RecordedStep) -> bool:
    """Whether it is a click on words such as Close."""
    return step.verb == "click" and bool(_DISMISSES.search(step.words))


def may_be_absent(step: RecordedStep, steps: list[RecordedStep]) -> bool:
    """Whether it closes a dialog or a banner that the page showed without being asked."""
    if step.if_shown:
        return True
    if (
        not (step.verb == "click" and step.gesture["notice"] and dismisses(step))
        or step is steps[-1]
        or step.marked
        or step.sent is Sent.TYPED_TEXT
    ):
        return False
    opener = _opener_of(step, steps)
    return not (opener and opener.acts) or may_be_absent(opener, steps)


def revealed_by(step: RecordedStep, steps: list[RecordedStep]) -> RecordedStep | None:
    """For a click that opens a panel which may be open already: the step that needs the panel."""
    following = next(iter(steps[steps.index(step) + 1 :]), None)
    if step.verb != "click" or not following or _opener_of(following, steps) is not step:
        return None
    was_folded = following.gesture.get("wasHidden") and not following.gesture.get("inPopup")
    is_panel = step.if_closed or step.gesture["opensPanel"] or was_folded
    is_plain = not (step.input_name or leader_of(step, steps) or step in commits(steps))
    return following if is_panel and is_plain else None


def _has_written(steps: list[RecordedStep]) -> bool:
    return any(each.marked or (each.sent > Sent.SEARCH and not reads(each, steps)) for each in steps)


def _opener_of(step: RecordedStep, steps: list[RecordedStep]) -> RecordedStep | None:
    move = step.gesture.get("shownBy")
    earlier = steps[: steps.index(step)]
    return next((each for each in reversed(earlier) if move and each.gesture.get("move") == move), None)


def _searches(step: RecordedStep) -> bool:
    """Enter in a search box that a script handles."""
    return step.verb == "press" and step.sent <= Sent.READ and bool(step.gesture.get("isSearch"))


def _prepares(step: RecordedStep, steps: list[RecordedStep]) -> bool:
    """It only opens a menu or a panel, or closes a notice."""
    opens_popup = any(each.gesture.get("inPopup") and _opener_of(each, steps) is step for each in steps)
    is_opener = step.gesture.get("opensPanel") or opens_popup
    return step.sent <= Sent.READ and bool(is_opener or may_be_absent(step, steps))
