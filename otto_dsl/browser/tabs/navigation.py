"""Taking a window to another page, and knowing when that page is there."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TypedDict
from urllib.parse import urlsplit

from otto_dsl.browser.bidi import cdp, page_rpc
from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.bidi.urls import origin_of
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Params, Refused
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

# The browser may report a navigation this long after the page says that it is leaving.
_START_SECONDS = 1
_PARSING_MS = 250
_CAUSES = {
    "NAME_NOT_RESOLVED|DNS_": "no server of that name was found",
    "INTERNET_DISCONNECTED": "this computer is offline",
    "CONNECTION_REFUSED": "the server refused the connection",
    "CONNECTION_(RESET|CLOSED)|EMPTY_RESPONSE": "the server dropped the connection",
    "TIMED_OUT": "the server did not answer",
    "TOO_MANY_REDIRECTS": "it redirects too many times",
    "INVALID_AUTH": "the server asks for a name and password, which otto never types",
    "CERT_AUTHORITY_INVALID": "its certificate is not from an authority that this browser trusts",
    "CERT_DATE_INVALID": "its certificate has expired, or is not valid yet",
    "CERT_COMMON_NAME_INVALID": "its certificate is for another name",
    "CLIENT_AUTH": "it asks for a certificate of your own",
    "CERT_": "its certificate is not valid",
    "SSL_": "its connection is not secure",
    "HTTP.RESPONSE_CODE|HTTP ERROR": "the server answered with an error",
    "ABORTED": "it is a download, or has no content",
}
_HINTS = {
    "CERT_AUTHORITY_INVALID": "If you trust this site, get its authority's certificate from whoever runs it."
    " Run `otto login` for the site, open chrome://certificate-manager in that window, and import the"
    " certificate under Custom, as a trusted one.",
    "CERT_DATE_INVALID": "Check this computer's clock. If it is right, the site must renew its certificate.",
    "CERT_COMMON_NAME_INVALID": "Open the site by the name that its certificate was made for.",
    "INVALID_AUTH": "Enter them with `otto login --basic URL`.",
}


class _Parsed(TypedDict):
    status: int | None
    error: str | None
    isStatic: bool


def require_web_address(url: str) -> None:
    if not re.match(r"https?://", url, re.IGNORECASE):
        raise CommandError("invalid_url", f'"{url}" is not a web address: otto opens only http and https.')


def in_words(error: str) -> str:
    """One of the browser's network errors, for a person."""
    causes = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, error))
    return f"{next(causes, 'the request failed')} ({error.removeprefix('net::') or 'no reason given'})"


def hint_for(error: str) -> str | None:
    """What to do about a network error that trying again will not cure."""
    return next((hint for name, hint in _HINTS.items() if name in error), None)


def navigate(window: Window, url: str, deadline: Deadline) -> int | None:
    """The HTTP status of the page, once it is parsed."""
    require_web_address(url)
    return _go(window, "navigate", {"url": url, "wait": "none"}, url, deadline)


def reload(window: Window, deadline: Deadline) -> int | None:
    return _go(window, "reload", {"wait": "none"}, window.top.url, deadline)


def back(window: Window, deadline: Deadline) -> int | None:
    nothing_before = CommandError("navigation_failed", "There is no page to go back to.", retryable=False)
    try:
        status = _go(window, "traverseHistory", {"delta": -1}, "the page before", deadline)
    except Refused as refusal:
        raise nothing_before from refusal
    if not origin_of(window.top.url):
        raise nothing_before
    return status


def follow(window: Window, context: str, mark: int, deadline: Deadline) -> None:
    """Wait for the navigation, if any, that has begun since `window.navigations` was `mark`."""
    frame = window.frames.get(context)
    if frame and window.wait_until(lambda: frame.started > mark, deadline.within(_START_SECONDS)):
        with _stopped_if_late(window):
            arrive(window, context, deadline)


def arrive(window: Window, context: str, deadline: Deadline) -> int | None:
    """Wait for a parsed document, through any redirects that its scripts make while it loads."""
    while frame := window.frames.get(context):
        window.wait_until(lambda: not frame.in_flight, deadline)
        deadline.check(f"loading {frame.destination}")
        started, had_stopped = frame.started, frame.stopped
        with suppress(DocumentChanged):
            page: _Parsed | None = page_rpc.call(window, context, "document.parsed", (_PARSING_MS,), deadline)
            if frame.started != started or not (page or had_stopped):
                continue
            # A page whose connection breaks stays half parsed for ever.
            if not page:
                raise _failed(frame.destination, "net::ERR_CONNECTION_CLOSED")
            if page["error"] is not None:
                raise _failed(frame.destination, page["error"])
            frame.static_document = frame.documents if page["isStatic"] else None
            return page["status"]
    return None


def _go(window: Window, command: str, params: Params, url: str, deadline: Deadline) -> int | None:
    mark = window.navigations
    with _stopped_if_late(window):
        try:
            window.send(
                f"browsingContext.{command}",
                {"context": window.context, **params},
                deadline,
                f"loading {url}",
            )
        except Refused as refusal:
            if refusal.kind == "invalid argument":
                raise CommandError("invalid_url", f'"{url}" is not a web address.') from refusal
            if refusal.kind == "no such history entry":
                raise
            # The page itself has gone on to another, which is not a failure.
            if "concurrent navigation" not in refusal.text or window.navigations == mark:
                if "ABORTED" in refusal.text:
                    _raise_if_crashed(window, deadline)
                raise _failed(url, refusal.text) from refusal
        return arrive(window, window.context, deadline)


def _raise_if_crashed(window: Window, deadline: Deadline) -> None:
    """A page that crashes aborts its navigation first. By the time it fails to answer, the crash is known."""
    with suppress(CommandError):
        page_rpc.call(window, window.context, "document.address", (), deadline.within(_START_SECONDS))
    window.raise_if_failed()


@contextmanager
def _stopped_if_late(window: Window) -> Iterator[None]:
    try:
        yield
    except CommandError as error:
        if error.code == "command_timed_out" and window.top.in_flight:
            # While a navigation waits for its server, the browser holds back every call to the page.
            cdp.post(window, "Page.stopLoading")
        raise


def _failed(url: str, error: str) -> CommandError:
    is_unserved = "CONNECTION_REFUSED" in error and urlsplit(url).hostname in ("localhost", "127.0.0.1")
    return CommandError(
        "navigation_failed",
        f"Could not open {url}: {in_words(error)}.",
        hint="No server is running on that port. Is `otto demo`, or your server, running?"
        if is_unserved
        else hint_for(error),
        retryable=False if hint_for(error) else None,
        details={"url": url, "error": error},
    )
