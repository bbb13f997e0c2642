"""Trying a new command with and without rendering, to offer `render: false` where it is right and faster."""

import time
from dataclasses import replace
from typing import Any, NamedTuple, TypedDict

from otto_dsl.actions.call import Call
from otto_dsl.authoring.codegen import text_edits
from otto_dsl.authoring.codegen.trial_run import run_to_list
from otto_dsl.browser.lists.fetched_page import NeedsRendering
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step, walk
from otto_dsl.runtime.step_context import StepContext
from otto_dsl.steps.registry import VERBS
from otto_dsl.steps.run import Run

_PAGES_TRIED = 5


class RenderOffer(TypedDict):
    rows: int  # that were the same both ways
    seconds: float
    unrenderedSeconds: float


class _Trial(NamedTuple):
    rows: list[Any]
    seconds: float


def render_offer(call: Call, text: str) -> RenderOffer | None:
    """None unless both ways give the same rows, and fetching is faster."""
    # Without `readOnly`, the dry run holds back whatever the page would post.
    file, text = call.folder / "trial.yaml", text_edits.set_entry(text, (), "readOnly", "false")
    try:
        fetched = run_to_list(call, file, without_rendering(text), _read_fetched)
        rendered = fetched and run_to_list(call, file, text, _read)
    except CommandError:
        call.deadline.raise_if_cancelled()
        return None
    if not (fetched and rendered and fetched.rows == rendered.rows and fetched.seconds < rendered.seconds):
        return None
    return RenderOffer(
        rows=len(rendered.rows),
        seconds=round(rendered.seconds, 2),
        unrenderedSeconds=round(fetched.seconds, 2),
    )


def without_rendering(text: str) -> str:
    line = text_edits.parse(text).keys["steps"].start
    return f"{text[:line]}render: false\n{text[line:]}"


def in_words(offer: RenderOffer) -> str:
    return (
        f"Without rendering, a trial gave the same {offer['rows']:,} rows"
        f" in {offer['unrenderedSeconds']:g} s instead of {offer['seconds']:g} s."
    )


def _read_fetched(run: Run, step: Step) -> _Trial | None:
    assert isinstance(run, StepContext)
    sampling = run.state.sampling
    sampling.is_trial = True
    try:
        run.browser.unrendered.fetch_for_comparing(run.browser.url())
        trial = _read(run, step)
    except NeedsRendering:
        return None
    return trial if sampling.has_trusted and not sampling.reason else None


def _read(run: Run, step: Step) -> _Trial:
    opens_rows = any(walk(step.options["fields"]))
    enough = {"limit": _PAGES_TRIED} if opens_rows else {"limit": None, "maxPages": _PAGES_TRIED}
    started = time.monotonic()
    rows = VERBS["extract"].run(run, replace(step, options=step.options | enough))
    return _Trial(rows, time.monotonic() - started)
