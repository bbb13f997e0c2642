"""A page's content, as text, HTML or markdown."""

import re
from functools import partial

from otto_dsl.actions.action import Action, Field
from otto_dsl.actions.call import PAGE, Call
from otto_dsl.browser.elements.page import Page
from otto_dsl.browser.elements.targets import Condition
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import hide_passwords

_SELECTOR_SECONDS = 10
_FIELDS = {
    **PAGE,
    "selector": Field("string", "CSS for the one element to read, in place of the whole page."),
    "maxChars": Field(
        "integer", "Longer content is cut off, and flagged as `truncated`.", 500_000, minimum=1
    ),
}


def read(tab: Tab, format: str, selector: str | None, deadline: Deadline) -> str:
    """Markdown of a whole page is its main content. That of a selector's element is complete."""
    from otto_dsl.content import clean_html, convert  # slow to import, and not always needed

    if format in ("raw_html", "clean_html"):
        written: str = tab.call("serialize.pageHtml", selector, deadline=deadline)
        return written if format == "raw_html" else clean_html.without_code(written)
    shown = tab.call("serialize.shownHtml", selector, deadline=deadline)
    if format == "text":
        return convert.to_text(shown)
    # Relative links would inherit a password.
    url = re.sub(r"^(\w+://)[^/]*@", r"\1", tab.location(deadline)["url"])
    if format == "distilled_html":
        return convert.distilled_html(shown, url)
    return convert.to_markdown(shown, url, distil=not selector)


def _extract(format: str, call: Call) -> dict[str, object]:
    selector, limit = call.payload["selector"] or None, call.payload["maxChars"]
    with call.page() as tab:
        if selector:
            _wait_for(selector, tab, call)
        content = read(tab, format, selector, call.deadline)
        location = tab.location(call.deadline)
    if truncated := len(content) > limit:
        call.caller.warn(f"The content was cut off after {limit:,} of its {len(content):,} characters.")
    return {
        "text" if format == "text" else "content": content[:limit],
        "contentLength": min(len(content), limit),
        "truncated": truncated,
        "title": location["title"],
        "sourceUrl": hide_passwords(location["url"]),
    }


def _wait_for(selector: str, tab: Tab, call: Call) -> None:
    attached: Condition = {"target": {"css": selector}, "state": "attached"}
    try:
        Page(tab).wait_for_any([attached], call.deadline.within(_SELECTOR_SECONDS))
    except CommandError as error:
        if error.code == "target_not_found":
            error.hint = "`otto extract-content --format clean_html` shows what the page holds."
        raise


def _action(name: str, format: str, summary: str) -> Action:
    return Action(
        f"primitive.dom.extract_{name}", summary, partial(_extract, format), _FIELDS, read_only=True
    )


ACTIONS = [
    _action("text", "text", "The visible text of a page, as `text`."),
    _action(
        "markdown", "markdown", "A page as markdown, without its boilerplate, as `content`. Best for reading."
    ),
    _action(
        "clean_html",
        "clean_html",
        "HTML without scripts and styles, as `content`. Best for writing selectors.",
    ),
    _action("distilled_html", "distilled_html", "The HTML of a page's main content, as `content`."),
    _action("html", "raw_html", "The whole HTML of a page, as `content`."),
]
