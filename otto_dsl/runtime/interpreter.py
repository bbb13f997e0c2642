"""Runs steps, and gives meaning to the options that every step takes."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits
from otto_dsl.runtime import settling
from otto_dsl.runtime.report.timeline import Entry
from otto_dsl.runtime.state import StoppedBeforeCommit
from otto_dsl.runtime.writes import commits
from otto_dsl.runtime.writes.step_observer import StepObserver
from otto_dsl.steps import conditions
from otto_dsl.steps.protocol import Returned

if TYPE_CHECKING:
    from otto_dsl.runtime.step_context import Frame

# These say something about the run and not about the step, so no step retries, swallows or renames them.
_FAULTS = frozenset(
    ("cancelled", "site_blocked", "browser_crashed", "tab_crashed", "tab_closed", "limit_exceeded")
)
_TIMEOUTS = frozenset((*conditions.NOT_THERE, "command_timed_out", "response_not_seen"))


def run_steps(frame: Frame, steps: list[Step]) -> Any:
    value = None
    for step in steps:
        value = run_step(frame, step)
    return value


def run_step(frame: Frame, step: Step) -> Any:
    entry = frame.state.timeline.begin(step, frame.depth)
    try:
        value = _run_if_wanted(frame, step, entry)
    except CommandError as error:
        error.source = error.source or step.source
        raise
    except (Returned, StoppedBeforeCommit):
        entry.outcome = "done"
        raise
    finally:
        entry.seconds = time.monotonic() - entry.started
    if "as" in step.options:
        frame.save(step.options["as"], value)
    return value


def _run_if_wanted(frame: Frame, step: Step, entry: Entry) -> Any:
    frame.deadline.check()
    if "if" in step.options and not conditions.holds(frame, step.options["if"]):
        entry.outcome = "skipped"
        return None
    if frame.depth == 0 and step.source:
        frame.progress(frame.option(step, "name") or f"{step.verb.name} (line {step.source.line})")
    try:
        value = _run_with_retries(frame, step)
    except CommandError as error:
        _recover(frame, step, error)
        entry.outcome = "ignored"
        return None
    entry.outcome = "done"
    _look_at_tab(frame, entry)
    return value


def _run_with_retries(frame: Frame, step: Step) -> Any:
    for _ in range(frame.option(step, "retry", 0)):
        try:
            return _run_once(frame, step)
        except CommandError as error:
            if _is_final(frame, error):
                raise
            frame.state.timeline.failed_in = None
    return _run_once(frame, step)


def _run_once(frame: Frame, step: Step) -> Any:
    state = frame.state
    if step.verb.needs_page(step):
        _ = frame.tab  # so that opening the site is not taken out of the step's own time
    elif step.verb.name == "navigate":
        frame.bare_tab(to_navigate=True)
    timeout = frame.option(step, "timeout")
    _wait_for_page(frame, step, timeout)
    policy = commits.READ_ONLY if frame.option(step, "readOnly") else frame.policy
    is_intercepting = frame.is_intercepting or step.verb.name == "intercept"
    frame = replace(frame, step=step, policy=policy, is_intercepting=is_intercepting)
    observer = StepObserver(frame, step)
    observer.wait_for_turn()
    bounded = timeout is not None and not step.verb.timeout_is_wait
    deadline = frame.deadline.within(timeout) if bounded else frame.deadline
    frame = replace(frame, deadline=deadline, step_timeout=timeout, observer=observer)
    if observer.is_marked and not step.verb.announces_action:
        frame.about_to_act()
    try:
        value = step.verb.run(frame, step)
    except CommandError as error:
        observer.was_not_sent = error.code == "form_invalid" and not state.writes.is_verdict(error)
        raise
    finally:
        if observer.has_committed:
            state.writes.note_commit(observer)
    observer.reads_reply |= step.verb.name in ("script", "hook") and value is not None
    if step.verb.checks_page(step) and (value is not None or step.verb.name != "deep-query"):
        state.writes.note_check()
    return value


def _wait_for_page(frame: Frame, step: Step, timeout: float | None) -> None:
    verb = step.verb
    if verb.awaits is Awaits.DRAWING and not verb.needs_page(step):
        return
    is_leaving = verb.awaits is Awaits.ACTIONS
    if is_leaving and verb.name == "navigate" and not frame.slot.tab:
        return
    settling.settle(frame, verb.awaits, is_leaving=is_leaving, seconds=timeout)
    # A condition may be looking for the sign-in page.
    if verb.awaits is Awaits.ALL or verb.name == "extract":
        settling.raise_if_signed_out(frame)


def _is_final(frame: Frame, error: CommandError) -> bool:
    writes = frame.state.writes
    if (
        error.code in _FAULTS
        or writes.is_verdict(error)
        or frame.deadline.expired
        or frame.deadline.cancelled
    ):
        return True
    if not writes.committed:
        writes.catch_up(frame)
    return writes.committed or frame.deadline.cancelled


def _recover(frame: Frame, step: Step, error: CommandError) -> None:
    """Return if the step is optional and may fail; else raise, under the code that the step gives."""
    state = frame.state
    if error.code in _TIMEOUTS and frame.slot.in_use.loaded:
        _raise_if_blocked_meanwhile(frame)
    if frame.option(step, "optional") and error.code != "ambiguous_target" and not _is_final(frame, error):
        state.timeline.failed_in = None
        if error.code not in conditions.NOT_THERE or "partial" in error.details:
            frame.warn(f"An optional `{step.verb.name}` step failed: {error.message}")
        return
    state.timeline.failed_in = state.timeline.failed_in or frame.slot.in_use.tab
    out_of_time = state.deadline.expired and error.code in _TIMEOUTS
    if "error" in step.options and error.code not in _FAULTS and (state.committed or not out_of_time):
        error.details.setdefault("cause", error.code)
        error.code = step.options["error"]
    elif out_of_time and "timeoutMs" not in error.details:
        limit = round(state.deadline.seconds * 1000)
        raise CommandError(
            "command_timed_out",
            f"The command did not finish within {limit / 1000:g} s. {error.message}",
            source=error.source,
            details={**error.details, "timeoutMs": limit},
        ) from error
    raise error


def _raise_if_blocked_meanwhile(frame: Frame) -> None:
    """The page's waits watch for block pages themselves, but not for those that an expression describes."""
    if not frame.deadline.expired and any(map(conditions.is_expression, frame.command.site.blocked_when)):
        frame.raise_if_blocked()


def _look_at_tab(frame: Frame, entry: Entry) -> None:
    tab = frame.slot.in_use.tab
    if tab is None:
        return
    for warning in tab.take_warnings():
        frame.warn(warning)
    if frame.state.request.trace:
        with suppress(CommandError):
            entry.screenshot = tab.screenshot(frame.patience(), format="jpeg", quality=60)
