"""Shows pages in the caller's time zone, since a time that a page's script writes is read in that zone."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from otto_dsl.core.deadline import Deadline
from otto_dsl.language.values import zones

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.runtime.state import RunState

_OVERRIDE = "Emulation.setTimezoneOverride"


def show_callers_zone(state: RunState, tab: Tab, deadline: Deadline) -> None:
    """The browser has the zone of whoever started it: an earlier caller, or a Grid node."""
    from otto_dsl.browser.bidi import cdp

    wanted, window = zones.name_of(state.now), tab.window
    own = None if state.tabs.session.options.remote else str(zones.of_user(os.environ.get("TZ")))
    if wanted and wanted != own and window.cdp_session:
        cdp.post(window, _OVERRIDE, {"timezoneId": wanted})
        state.watching.callback(cdp.post, window, _OVERRIDE, {"timezoneId": ""})
