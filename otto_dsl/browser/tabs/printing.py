"""A page as a PDF file."""

from __future__ import annotations

import base64

from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline

_A4_CENTIMETRES = {"width": 21.0, "height": 29.7}


def pdf_of(tab: Tab, deadline: Deadline) -> bytes:
    """The whole page, as the browser prints it, with its backgrounds."""
    wanted = {"context": tab.context, "background": True, "page": _A4_CENTIMETRES}
    return base64.b64decode(
        tab.window.send("browsingContext.print", wanted, deadline, "printing the page")["data"]
    )
