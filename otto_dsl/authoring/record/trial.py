"""Trying a recorded command, and changing it where a dry run shows that it must change."""

from __future__ import annotations

from dataclasses import replace
from typing import TypedDict

from otto_dsl.actions.call import Call
from otto_dsl.authoring.record import roles
from otto_dsl.authoring.record.codegen import Script
from otto_dsl.authoring.record.dry_run import Outcome, dry_run
from otto_dsl.authoring.record.entries import RecordedStep, Sent
from otto_dsl.authoring.record.other_searches import learn_from_other_searches

_MAX_CHANGES = 4


class Report(TypedDict):
    worked: bool
    message: str


def try_out(call: Call, script: Script) -> tuple[Script, Report]:
    """The script is changed only where that makes the run get further."""
    outcome = dry_run(call, script, _first_untried(script.recorded))
    for _ in range(_MAX_CHANGES):
        if not outcome.error or not (better := _try_changes(call, script, outcome)):
            break
        script, outcome = better
    if outcome.error:
        where = f" at this step: {outcome.reached.describe()}" if outcome.reached else ""
        return script, Report(worked=False, message=f"The dry run failed{where}. {outcome.error.message}")
    if end := outcome.reached if outcome.was_stopped else _first_untried(script.recorded):
        return script, Report(worked=True, message=f"The dry run worked. It stopped at: {end.describe()}.")
    learn_from_other_searches(call, script)
    return Script(script.recorded, script.sign_in), Report(worked=True, message="The dry run worked.")


def _try_changes(call: Call, script: Script, failed: Outcome) -> tuple[Script, Outcome] | None:
    steps = script.recorded
    if not failed.reached or call.deadline.cancelled:
        return None
    for changed in _changes(steps, failed.reached):
        other = Script(changed, script.sign_in)
        outcome = dry_run(call, other, _first_untried(changed))
        if not outcome.error or outcome.reached in steps[steps.index(failed.reached) + 1 :]:
            return other, outcome
    return None


def _first_untried(steps: list[RecordedStep]) -> RecordedStep | None:
    """A step that needs a file or a secret, or a last one that may save with no request to stop."""
    for step in steps:
        # If the person was wrong to turn Commit off, the trial would do it a second time.
        is_unmarked_write = step.marked is False and step.sent > Sent.SEARCH
        if is_unmarked_write or (step.input_name and step.example in (None, "")):
            return step
    last = steps[-1]
    is_unseen = roles.writes(steps) and not roles.commits(steps) and last.sent < Sent.WRITE
    return last if is_unseen and not roles.reads(last, steps) else None


def _changes(steps: list[RecordedStep], failed: RecordedStep) -> list[list[RecordedStep]]:
    """Other ways to write the step that failed, or the one before it."""
    at = steps.index(failed)

    def with_step(index: int, new: RecordedStep) -> list[RecordedStep]:
        return [*steps[:index], new, *steps[index + 1 :]]

    changes = [
        with_step(index, replace(steps[index], by_clicks=True))
        for index in (at, at - 1)
        if _can_be_clicks(steps[index])
    ]
    if at and steps[at - 1].verb == "click" and not roles.revealed_by(steps[at - 1], steps):
        changed = with_step(at - 1, opener := replace(steps[at - 1], if_closed=True))
        changes += [changed] if roles.revealed_by(opener, changed) else []
    is_dismissal = failed.gesture.get("notice") or (
        failed.words and roles.dismisses(failed) and failed.sent < Sent.WRITE
    )
    if is_dismissal and failed is not steps[-1] and failed not in roles.commits(steps):
        changes.append(with_step(at, replace(failed, if_shown=True)))
    return changes


def _can_be_clicks(step: RecordedStep) -> bool:
    """With an input, only if one click chose the option: no clicks in a calendar fit another date."""
    if not step.parts or step.by_clicks:
        return False
    return not step.input_name or (isinstance(step.example, str) and step.chosen_part is not None)
