"""Runs one step, and gives meaning to the options that every step takes."""

import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from otto_dsl.browser.tabs import capture
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits
from otto_dsl.runtime.step_context import StepContext
from otto_dsl.runtime.step_observer import StepObserver
from otto_dsl.runtime.timeline import StepRecord
from otto_dsl.runtime.writes.commit_state import StoppedBeforeCommit
from otto_dsl.steps import conditions
from otto_dsl.steps.run import Returned, opens_page

# These are about the run and not about the step, so no step retries, ignores or renames them.
_RUN_ERRORS = frozenset(
    ("cancelled", "site_blocked", "browser_crashed", "tab_crashed", "tab_closed", "limit_exceeded")
)
_TIMEOUTS = frozenset((*conditions.NOT_THERE, "command_timed_out", "response_not_seen"))


def run_step(run: StepContext, step: Step) -> Any:
    record = run.state.timeline.begin(step, run.depth)
    try:
        value = _run_if_wanted(run, step, record)
    except CommandError as error:
        error.source = error.source or step.source
        raise
    except (Returned, StoppedBeforeCommit):
        record.outcome = "done"
        raise
    finally:
        record.seconds = time.monotonic() - record.started
    if "as" in step.options:
        run.scope.save(step.options["as"], value)
    return value


def _run_if_wanted(run: StepContext, step: Step, record: StepRecord) -> Any:
    run.deadline.check()
    if "if" in step.options and not conditions.holds(run, step.options["if"]):
        record.outcome = "skipped"
        return None
    if run.depth == 0 and step.source:
        run.output.progress(run.option(step, "name") or f"{step.verb.name} (line {step.source.line})")
    try:
        value = _run_with_retries(run, step)
    except CommandError as error:
        _recover(run, step, error)
        record.outcome = "ignored"
        return None
    record.outcome = "done"
    if tab := run.slot.in_use.tab:
        for warning in tab.take_warnings():
            run.output.warn(warning)
        if run.state.request.trace:
            with suppress(CommandError):
                record.screenshot = capture.screenshot(tab, run.wait_deadline(), "jpeg", quality=60)
    return value


def _run_with_retries(run: StepContext, step: Step) -> Any:
    for _ in range(run.option(step, "retry", 0)):
        try:
            return _run_once(run, step)
        except CommandError as error:
            if _is_final(run, error):
                raise
            run.state.timeline.failed_in = None
    return _run_once(run, step)


def _run_once(run: StepContext, step: Step) -> Any:
    _prepare_page(run, step)
    if run.state.watcher:
        step = run.state.watcher(run, step)
    if run.option(step, "readOnly"):
        run = replace(run, is_read_only=True)
    # This may wait for the site's pace, which is not taken out of the step's own time.
    observer = StepObserver(run, step)
    timeout = run.option(step, "timeout")
    deadline = run.deadline if timeout is None or step.verb.timeout_is_wait else run.deadline.within(timeout)
    with observer:
        return step.verb.run(replace(run, deadline=deadline, step_timeout=timeout, observer=observer), step)


def _prepare_page(run: StepContext, step: Step) -> None:
    """Open the tab, and wait for what earlier steps started. None of this is taken out of the step's time."""
    browser, awaits = run.browser, step.verb.awaits
    pages = browser.unrendered
    if step.verb.saves_files or step.verb.is_irreversible:
        run.state.sampling.end(f"The command's `{step.verb.name}` step must not run twice.")
    if pages.is_in_use and step.verb.needs_live_page(step):
        pages.leave()
    if step.verb.needs_page(step):
        if not pages.is_in_use:
            browser.tab()
    elif opens_page(step):
        if not pages.is_asked_for(step):
            browser.bare_tab(to_navigate=True)
        elif not run.slot.tab:
            return
    elif awaits is Awaits.DRAWING:
        return
    if awaits is not Awaits.NOTHING:
        browser.settle(awaits, run.option(step, "timeout", 0), is_leaving=awaits is Awaits.ACTIONS)
    # A step that only looks may be looking for the sign-in page.
    if awaits is Awaits.ALL:
        browser.raise_if_signed_out()


def _is_final(run: StepContext, error: CommandError) -> bool:
    writes, deadline = run.state.writes, run.deadline
    if error.code in _RUN_ERRORS or error is writes.verdict.refusal or deadline.expired or deadline.cancelled:
        return True
    if not writes.commit.has_happened:
        writes.catch_up()
    return writes.commit.has_happened or deadline.cancelled


def _recover(run: StepContext, step: Step, error: CommandError) -> None:
    """Return if the step is optional and may fail; else raise, under the code that the step gives."""
    state, slot = run.state, run.slot.in_use
    # The page's waits watch for block pages themselves, but not for those that an expression describes.
    may_be_blocked = slot.loaded and any(map(conditions.is_expression, run.command.site.blocked_when))
    if error.code in _TIMEOUTS and may_be_blocked and not run.deadline.expired:
        run.browser.raise_if_blocked()
    if run.option(step, "optional") and error.code != "ambiguous_target" and not _is_final(run, error):
        state.timeline.failed_in = None
        if error.code not in conditions.NOT_THERE or "partial" in error.details:
            run.output.warn(f"An optional `{step.verb.name}` step failed: {error.message}")
        return
    state.timeline.failed_in = state.timeline.failed_in or slot.tab
    out_of_time = state.deadline.expired and error.code in _TIMEOUTS
    may_rename = error.code not in _RUN_ERRORS and (state.writes.commit.has_happened or not out_of_time)
    if "error" in step.options and may_rename:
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
