"""read and clipboard: what the browser holds besides the page's elements."""

from typing import Any

from otto_dsl.browser.bidi import cdp, page_rpc
from otto_dsl.browser.bidi.page_rpc import despite_navigation
from otto_dsl.browser.bidi.urls import origin_of
from otto_dsl.browser.elements import clipboard
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.program import Step
from otto_dsl.language.model.verb import Awaits, Kind, Option, Verb
from otto_dsl.steps.run import Run


def read_cookie(tab: Tab, name: str, deadline: Deadline) -> str | None:
    cookies = cdp.cookies_for(tab.window, tab.location(deadline)["url"], deadline)
    return next((value for each, value in cookies if each == name), None)


def read_storage(tab: Tab, key: str, deadline: Deadline) -> str | None:
    value: str | None = tab.call("document.stored", key, deadline=deadline)
    if value is not None:
        tab.storage_read.setdefault((origin_of(tab.window.top.url) or "", key), value)
    return value


def read_variable(tab: Tab, path: str, deadline: Deadline) -> Any:
    return page_rpc.call_in_page_world(tab.window, tab.context, "world.valueAt", [path], deadline)


_READERS = {"cookie": read_cookie, "storage": read_storage, "window": read_variable}


def _read(run: Run, step: Step) -> Any:
    wanted = run.evaluate(step.main)
    if len(wanted) != 1 or not wanted.keys() <= _READERS.keys():
        raise CommandError("invalid_step_value", "`read` takes exactly one of cookie, storage and window.")
    ((place, name),) = wanted.items()
    tab, deadline = run.browser.tab(), run.wait_deadline()
    value = despite_navigation(lambda: _READERS[place](tab, str(name), deadline), deadline)
    if place != "window":
        run.output.keep_secret(value)
    return value


def _clipboard(run: Run, step: Step) -> str:
    with clipboard.capture(run.browser.tab(), run.wait_deadline()) as copied:
        run.run_steps(step.main)
        if run.option(step, "waitForPermission"):
            return copied.text(run.deadline, wait_for_permission=True)
        return copied.text(run.wait_deadline())


VERBS = [
    Verb(
        "read",
        "Save a cookie, a localStorage value or one of the page's JavaScript values; null if it is absent.",
        "- read: {cookie: basket}\n  as: basket",
        Option(
            Kind.DATA_MAP, "{cookie: name}, {storage: key} or {window: path}.", True, keys=tuple(_READERS)
        ),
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
