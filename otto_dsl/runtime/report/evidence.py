"""What the page looked like when a run ended."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypedDict

from otto_dsl.browser.bidi.cdp import cookies_for
from otto_dsl.browser.tabs import capture
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.content.clean_html import without_code
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# A page that hangs must not hold up its own error for long.
_FIRST_ANSWER_SECONDS = 1
_GATHERING_SECONDS = 2
_HTML_CHARACTERS = 2_000_000


class FailedRequest(TypedDict):
    url: str
    status: int | None  # None if no answer came


@dataclass
class Evidence:
    url: str | None = None
    title: str | None = None
    screenshot: bytes | None = None
    html: str | None = None
    failed_requests: list[FailedRequest] = field(default_factory=list)
    cookies: list[tuple[str, str]] = field(default_factory=list)


def gather(tab: Tab | None, *, picture: bool) -> Evidence:
    """As much as the tab still gives."""
    evidence = Evidence()
    if tab is None:
        return evidence
    with suppress(CommandError):
        location = tab.location(Deadline(_FIRST_ANSWER_SECONDS))
        evidence.url, evidence.title = location["url"], location["title"]
        deadline = Deadline(_GATHERING_SECONDS)
        evidence.cookies = cookies_for(tab.window, location["url"], deadline)
        failed: list[FailedRequest] = tab.call("document.failedRequests", deadline=deadline)
        evidence.failed_requests = [each for each in failed if not each["url"].endswith("/favicon.ico")]
        evidence.html = without_code(
            tab.call("serialize.pageHtml", None, deadline=deadline)[:_HTML_CHARACTERS]
        )
        if picture:
            evidence.screenshot = capture.screenshot(tab, Deadline(_GATHERING_SECONDS), "jpeg", quality=70)
    return evidence
