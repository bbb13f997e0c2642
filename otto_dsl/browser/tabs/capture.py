"""A page as a picture or as a PDF file."""

import base64
from typing import TypedDict

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.process.connection import Refused
from otto_dsl.browser.tabs.base_tab import BaseTab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_A4_CENTIMETRES = {"width": 21.0, "height": 29.7}


class Box(TypedDict):
    x: float
    y: float
    width: float
    height: float


def screenshot(
    tab: BaseTab,
    deadline: Deadline,
    format: str = "png",
    quality: int = 80,
    *,
    full_page: bool = False,
    clip: Box | None = None,
    scale: float = 1,
) -> bytes:
    """`clip` is a box in the document. BiDi's own screenshot cannot be scaled."""
    metrics = cdp.send(tab.window, "Page.getLayoutMetrics", {}, deadline)
    seen = metrics["cssVisualViewport"]
    in_view = Box(x=seen["pageX"], y=seen["pageY"], width=seen["clientWidth"], height=seen["clientHeight"])
    box = clip or (metrics["cssContentSize"] if full_page else in_view)
    wanted = {"format": format, "clip": {**box, "scale": scale}, "captureBeyondViewport": box is not in_view}
    wanted |= {"quality": quality} if format == "jpeg" else {}
    return base64.b64decode(cdp.send(tab.window, "Page.captureScreenshot", wanted, deadline)["data"])


def pdf(tab: BaseTab, deadline: Deadline) -> bytes:
    """The whole page, as the browser prints it, with its backgrounds."""
    tab.call("loading.picturesLoaded", True, deadline=deadline)
    wanted = {"context": tab.context, "background": True, "page": _A4_CENTIMETRES}
    try:
        printed = tab.window.send("browsingContext.print", wanted, deadline, "printing the page")
    except Refused as refusal:
        tab.window.dirty = True
        hint = (
            "If an earlier step opens the print dialog, write `print` in place of its `click` or `navigate`."
        )
        raise CommandError(
            "print_failed", f"The browser could not print: {refusal.text}.", hint=hint
        ) from refusal
    return base64.b64decode(printed["data"])
