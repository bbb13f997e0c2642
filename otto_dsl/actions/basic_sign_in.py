"""Signing in to a site that asks through the browser's own prompt, as with HTTP Basic.

A browser keeps that password only in its memory. So the person types it into the browser that runs commands,
and otto neither sees nor stores it.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import TIMEOUT, Call, web_address
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.session.login import require_display
from otto_dsl.browser.tabs import navigation
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError


def _sign_in(call: Call) -> dict[str, object]:
    url, session = web_address(call.payload["url"]), call.session
    require_display(options := session.options)
    if not options.password_prompts:
        session.change_options(replace(options, headless=False, password_prompts=True))
    tab = session.open_tab(call.deadline)
    try:
        session.show(tab, call.deadline)
        if _status_once_answered(tab, url, call.deadline) == 401:
            raise _not_signed_in(url)
    except BaseException as error:
        tab.close()
        if isinstance(error, CommandError) and error.code == "tab_closed":
            raise _not_signed_in(url) from error
        raise
    # While a tab is kept, the browser is not stopped for being idle, and not restarted.
    return {"tabSessionId": session.keep(tab)}


def _status_once_answered(tab: Tab, url: str, deadline: Deadline) -> int | None:
    """Behind its prompt the browser shows an error page, and replaces it each time the person answers."""
    window = tab.window
    arrive: Callable[[], int | None] = partial(tab.navigate, url, deadline)
    while True:
        try:
            return arrive()
        except CommandError as error:
            if not re.search("^$|INVALID_AUTH", error.details.get("error", "other")):
                raise
        if not _is_replaced(window, deadline):
            raise _not_signed_in(url)
        arrive = partial(navigation.arrive, window, window.context, deadline)


def _is_replaced(window: Window, deadline: Deadline) -> bool:
    shown = window.top.documents
    return bool(window.wait_until(lambda: window.top.documents > shown, deadline))


def _not_signed_in(url: str) -> CommandError:
    hint = "Run `otto login --basic` again, and answer the browser's prompt."
    return CommandError("manual_login_required", f"You are not signed in to {url}.", hint=hint)


ACTIONS = [
    Action(
        "login.basic",
        "Show a page that asks for a name and password, and wait until the person has entered them.",
        _sign_in,
        {"url": Field("string", "The page to open.", required=True), **TIMEOUT},
        joins_service=True,
    )
]
