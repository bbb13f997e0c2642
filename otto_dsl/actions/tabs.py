"""Tabs that live on between commands."""

from contextlib import suppress

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import TAB, TIMEOUT, Call, web_address
from otto_dsl.core.errors import CommandError

# A page that hangs must not hold up the list of the others.
_LOOK_SECONDS = 2


def open_tab(call: Call) -> dict[str, object]:
    url = call.payload["url"]
    url = None if url in (None, "about:blank") else web_address(url)
    tab = call.session.open_tab(call.deadline)
    try:
        with call.using(tab):
            if url:
                call.visit(tab, url)
            location = tab.location(call.deadline)
    except BaseException:
        tab.close()
        raise
    return {"tabSessionId": call.session.keep(tab), **location}


def navigate(call: Call) -> dict[str, object]:
    with call.tab() as tab:
        call.visit(tab, web_address(call.payload["url"]))
        return {"tabSessionId": call.payload["tabSessionId"], **tab.location(call.deadline)}


def _close(call: Call) -> dict[str, object]:
    with call.tab() as tab:
        tab.close()
    return {"closed": True, "tabSessionId": call.payload["tabSessionId"]}


def _query(call: Call) -> dict[str, object]:
    sessions = []
    for tab_id, tab in call.session.tabs().items():
        session: dict[str, object] = {"tabSessionId": tab_id, "url": None, "title": None}
        with suppress(CommandError):
            session |= tab.location(call.deadline.within(_LOOK_SECONDS))
        sessions.append(session)
    return {"tabSessions": sessions}


ACTIONS = [
    Action(
        "primitive.tab.open",
        "Open a tab that stays until it is closed. Gives `tabSessionId`, `url` and `title`.",
        open_tab,
        {"url": Field("string", "The page to open. Without one, the tab is blank."), **TIMEOUT},
    ),
    Action(
        "primitive.tab.navigate",
        "Open another page in a tab. Gives `tabSessionId`, `url` and `title`.",
        navigate,
        {"url": Field("string", "The page to open.", required=True), **TAB},
        joins_service=True,
    ),
    Action("primitive.tab.close", "Close a tab. Gives `closed`.", _close, TAB, joins_service=True),
    Action(
        "primitive.tab.query",
        "List the open tabs, as `tabSessions`.",
        _query,
        read_only=True,
        joins_service=True,
    ),
]
