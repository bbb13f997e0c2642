"""Downloads. The browser saves each in a private folder, from which the caller moves it."""

import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from otto_dsl.browser.bidi.events import DownloadEvent, NetworkEvent
from otto_dsl.browser.tabs import navigation
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# A site may take a while to make its file. Once the file is coming, the whole deadline is for it.
_START_SECONDS = 60


def download(tab: Tab, start: Callable[[], object] | str, deadline: Deadline) -> Path:
    """The finished file, as the site names it. `start` is a URL, or what makes the page begin."""
    folder, node = tab.browser.driver.downloads, tab.browser.driver.node
    if folder is None:
        hint = "Start the Grid's nodes with --enable-managed-downloads true."
        raise CommandError("download_failed", "This node of the Grid does not pass downloads on.", hint=hint)
    watch = _Download(tab, start if isinstance(start, str) else None)
    with ExitStack() as stack:
        if node:
            stack.enter_context(node.one_download)
        handlers = {
            "browsingContext.downloadWillBegin": watch.began.append,
            "browsingContext.downloadEnd": watch.ended.append,
        }
        stack.enter_context(tab.listening(handlers, deadline))
        stack.enter_context(tab.network.holding("responseStarted", watch.keep_from_showing, deadline))
        try:
            tab.navigate(start, deadline) if isinstance(start, str) else start()
        except CommandError as error:
            if not watch.refusal and error.details.get("error") != "net::ERR_ABORTED":
                raise
        name, saved = watch.finish(deadline)
        if node:
            saved = node.fetch(str(saved), folder, deadline)
    return saved.rename(Path(tempfile.mkdtemp(dir=folder)) / Path(name).name)


class _Download:
    def __init__(self, tab: Tab, url: str | None) -> None:
        self.began: list[DownloadEvent] = []
        self.ended: list[DownloadEvent] = []
        self.refusal: CommandError | None = None
        self._tab = tab
        self._url = url
        if url:
            navigation.require_web_address(url)

    def keep_from_showing(self, event: NetworkEvent) -> bool:
        """Make a download of a file that the browser would show in the page's place, such as a picture."""
        if (
            not event.is_navigation
            or event.context != self._tab.context
            or event.status < 0
            or event.is_redirect
        ):
            return False
        headers, url, status = dict(event.response_headers), event.url, event.status
        disposition = headers.get("content-disposition", "")
        is_web_page = "html" in headers.get("content-type", "") and not disposition.startswith("attachment")
        if status >= 400:
            message = f"{url} answered with status {status}."
            self.refusal = CommandError("http_error", message, details={"status": status, "url": url})
        elif is_web_page and self._url and not re.search(r"\.x?html?($|[?#])", self._url):
            message = f"{self._url} gave a web page, not a file."
            self.refusal = CommandError("download_failed", message, hint="Check that you are signed in.")
        if self.refusal or (is_web_page and not self._url):
            return False
        headers["content-disposition"] = "attachment;" + disposition.partition(";")[2]
        self._tab.network.resume(event, list(headers.items()))
        return True

    def finish(self, deadline: Deadline) -> tuple[str, Path]:
        window = self._tab.window
        window.wait_until(lambda: self.began or self.refusal, deadline.within(_START_SECONDS))
        if self.refusal:
            raise self.refusal
        if not self.began:
            raise CommandError(
                "download_failed", "No download began.", hint="Check that the step leads to a file."
            )
        url, name = self.began[0]["url"], self.began[0]["suggestedFilename"]
        end = window.wait_until(
            lambda: next((end for end in self.ended if end["url"] == url), None), deadline
        )
        if end is None:
            deadline.check(f"downloading {name}")
        if not end or end["status"] != "complete":
            raise CommandError(
                "download_failed",
                f"The download of {name} failed.",
                hint="Check that the link works in your browser, and that the disk has room.",
                retryable=True,
            )
        return name, Path(end["filepath"])
