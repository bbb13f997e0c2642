"""read and clipboard: what the browser holds besides the page's elements."""

from __future__ import annotations

from typing import Any

from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Kind, Option, Verb
from otto_dsl.steps.protocol import Run

_PLACES = ("cookie", "storage", "window")


def _read(run: Run, step: Step) -> Any:
    wanted = run.evaluate(step.main)
    if len(wanted) != 1 or not wanted.keys() <= set(_PLACES):
        raise CommandError("invalid_step_value", "`read` takes exactly one of cookie, storage and window.")
    ((place, name),) = wanted.items()
    if place == "window":
        return run.tab.read_window(str(name), run.patience())
    value = (run.tab.cookie if place == "cookie" else run.tab.read_storage)(str(name), run.patience())
    run.keep_secret(value)
    return value


def _clipboard(run: Run, step: Step) -> str:
    from otto_dsl.browser.elements import clipboard

    with clipboard.capture(run.tab, run.patience()) as copied:
        run.run_steps(step.main)
        if run.option(step, "waitForPermission"):
            return copied.text(run.deadline, wait_for_permission=True)
        return copied.text(run.patience())


VERBS = [
    Verb(
        "read",
        "Save a cookie, a localStorage value or one of the page's JavaScript values; null if it is absent.",
        "- read: {cookie: basket}\n  as: basket",
        Option(Kind.DATA_MAP, "{cookie: name}, {storage: key} or {window: path}.", True, keys=_PLACES),
        _read,
        awaits=Awaits.DRAWING,
    ),
    Verb(
        "clipboard",
        "Save the text that the page copies. Your own clipboard is left alone.",
        "- clipboard:\n    - click: {text: Copy link}\n  as: link",
        Option(Kind.STEPS, "The steps that make the page copy something.", required=True),
        _clipboard,
        {
            "waitForPermission": Option(
                Kind.BOOLEAN, "If the real clipboard has to be read, wait for the person to allow it."
            )
        },
    ),
]
