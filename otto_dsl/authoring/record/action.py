"""The service's half of `otto record`."""

from __future__ import annotations

from contextlib import closing

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import Call, web_address
from otto_dsl.authoring.record.recorder import Recorder
from otto_dsl.core.errors import CommandError

_LOAD_SECONDS = 60


def _record(call: Call) -> dict[str, object]:
    url = web_address(call.payload["url"])
    loading = call.deadline.within(_LOAD_SECONDS)
    call.session.start(loading)
    if call.session.headless:
        raise CommandError(
            "no_display",
            "Recording needs a browser window, and this browser has none.",
            hint="Run it on a computer with a screen, and without --headless. `otto learn` needs no window.",
        )
    with closing(call.session.open_tab(loading)) as tab, call.using(tab):
        tab.navigate(url, loading)
        call.session.show(tab, loading)
        message = "Use the site in the window that has opened. Press Finish there when you are done."
        call.caller.notify({"type": "notice", "message": message})
        return Recorder(tab, url, call.deadline).run().draft()


ACTIONS = [
    Action(
        "record",
        "Let a person use a site, and give the steps that they took.",
        _record,
        {"url": Field("string", "The page to start on.", required=True)},
    )
]
