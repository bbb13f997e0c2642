"""The content of a tab, in each of the formats."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otto_dsl.content import convert
from otto_dsl.core.deadline import Deadline

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab


def read(tab: Tab, format: str, selector: str | None, deadline: Deadline) -> str:
    """Markdown of a whole page is distilled; that of a selector's element is complete."""
    if format in ("raw_html", "clean_html"):
        written: str = tab.call("serialize.pageHtml", selector, deadline=deadline)
        return written if format == "raw_html" else convert.clean_html(written)
    shown = tab.call("serialize.shownHtml", selector, deadline=deadline)
    if format == "text":
        return convert.to_text(shown)
    url = tab.location(deadline)["url"]
    if format == "distilled_html":
        return convert.distilled_html(shown, url)
    return convert.to_markdown(shown, url, distil=not selector)
