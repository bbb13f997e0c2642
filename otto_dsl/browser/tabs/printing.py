"""The PDF file of what a page's own print button prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.tabs import all_frames, capture
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_TIDY_SECONDS = 5


@contextmanager
def without_dialog(tab: Tab, deadline: Deadline) -> Iterator[list[str]]:
    """Gives the HTML of each thing that the page prints meanwhile. An open dialog would block printing."""
    copies: list[str] = []
    with all_frames.preloading(
        tab, "printing.capture", deadline=deadline, on_message=copies.append, popups=True
    ):
        try:
            yield copies
        finally:
            with suppress(CommandError):
                all_frames.call(tab, "printing.stopCapturing", deadline=Deadline(_TIDY_SECONDS))


def printed_by(tab: Tab, press: Callable[[], object], deadline: Deadline) -> bytes:
    """`press` makes the page print itself, or one of its frames, or a popup."""
    with without_dialog(tab, deadline) as copies:
        press()
        tab.window.wait_until(lambda: copies, deadline)
    if not copies or not copies[0]:
        raise CommandError(
            "print_failed",
            "The page printed an empty document." if copies else "The page did not print anything.",
            hint="If the button gives a file, use `download`. If it opens a page, `print` that address.",
        )
    # The page itself prints best, but it may have put its usual content back by now.
    with suppress(DocumentChanged):
        if tab.call("printing.copyOf", deadline=deadline) == copies[0]:
            return capture.pdf(tab, deadline)
    return _pdf_of_copy(tab, copies[0], deadline)


def _pdf_of_copy(tab: Tab, html: str, deadline: Deadline) -> bytes:
    opener = tab.window
    with tab.following_popup(deadline):
        tab.call("printing.openBlankWindow", deadline=deadline)
    blank = tab.window
    try:
        cdp.send(blank, "Page.setDocumentContent", {"frameId": blank.context, "html": html}, deadline)
        return capture.pdf(tab, deadline)
    finally:
        tab.return_to(opener)
        tab.browser.close_window(blank)
