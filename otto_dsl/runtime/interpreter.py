"""Runs steps, and gives meaning to the options that every step takes."""

from __future__ import annotations

import time
from contextlib import nullcontext, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from otto_dsl.errors import CommandError
from otto_dsl.language.program import Step
from otto_dsl.runtime import commits
from otto_dsl.runtime.state import StoppedBeforeCommit
from otto_dsl.runtime.timeline import Entry
from otto_dsl.steps import conditions
from otto_dsl.steps.run import Returned

if TYPE_CHECKING:
    from otto_dsl.runtime.frame import Frame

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
    is_commit = _is_commit(frame, step)
    is_live = not state.request.dry_run and not state.request.replay
    with state.pacer.turn(frame.command.site, frame.deadline) if is_commit and is_live else nullcontext():
        if is_live and (is_commit or (state.committed and step.verb.may_change_world(step))):
            _guard_writes(frame)
        timeout = frame.option(step, "timeout")
        bounded = timeout is not None and not step.verb.timeout_is_wait
        frame = replace(
            frame,
            deadline=frame.deadline.within(timeout) if bounded else frame.deadline,
            step_timeout=timeout,
            on_action=(lambda: _commit(frame, step)) if is_commit else None,
        )
        if not step.verb.announces_action:
            frame.about_to_act()
        return step.verb.run(frame, step)


def _is_commit(frame: Frame, step: Step) -> bool:
    state = frame.state
    if frame.option(step, "commit", False):
        return True
    is_first = not state.committed or step is state.first_commit  # a loop comes to it again
    return frame.presumes_commit and is_first and commits.is_presumed_commit(step)


def _guard_writes(frame: Frame) -> None:
    from otto_dsl.browser.commit_guard import guarding

    state, tab = frame.state, frame.slot.in_use.tab
    if tab and tab not in state.guarded:
        state.guarded.add(tab)
        state.watching.enter_context(guarding(tab, frame.deadline))


def _commit(frame: Frame, step: Step) -> None:
    state = frame.state
    place = {"step": step.verb.name, "name": frame.option(step, "name")}
    if step.source:
        place |= {"file": step.source.file, "line": step.source.line, "text": step.source.step_text}
    if state.request.dry_run:
        raise StoppedBeforeCommit(place)
    frame.deadline.check()
    state.caller.notify({"type": "commit", **place})
    state.first_commit = state.first_commit or step


def _is_final(frame: Frame, error: CommandError) -> bool:
    return (
        frame.state.committed or error.code in _FAULTS or frame.deadline.expired or frame.deadline.cancelled
    )


def _recover(frame: Frame, step: Step, error: CommandError) -> None:
    """Return if the step is optional and may fail; else raise, under the code that the step gives."""
    state = frame.state
    if error.code in _TIMEOUTS and frame.slot.in_use.loaded:
        _raise_if_blocked_meanwhile(frame)
    if not _is_final(frame, error) and error.code != "ambiguous_target" and frame.option(step, "optional"):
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
