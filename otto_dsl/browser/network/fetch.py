"""Requests that the page makes for otto, with the browser's cookies."""

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from otto_dsl.browser.bidi import bundler, cdp
from otto_dsl.browser.bidi.events import READING_METHODS, REDIRECTS, NetworkEvent
from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.bidi.urls import origin_of
from otto_dsl.browser.network.redaction import is_secret_header
from otto_dsl.browser.tabs import navigation, network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core import limits
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_MAX_REDIRECTS = 20
# The browser may report a request this long after the page has.
_REPORT_SECONDS = 2


class Response(NamedTuple):
    status: int
    headers: dict[str, str]
    text: str
    url: str


@dataclass(frozen=True)
class _Request:
    url: str
    method: str
    headers: dict[str, str]
    body: str | None


def fetch(
    tab: Tab,
    url: str,
    method: str,
    headers: dict[str, str],
    body: str | None,
    deadline: Deadline,
    follow_redirects: bool = True,
) -> Response:
    """The page's content security policy and CORS do not apply. A write is sent only once."""
    request = _Request(url, method, headers, body)
    if method == "GET" and follow_redirects and not _is_foreign(tab, url):
        # Most requests are of this kind, and need no watching unless they fail or leave the origin.
        with suppress(DocumentChanged):
            if isinstance(answer := _from_page(tab, request, deadline, mode="same-origin"), Response):
                return answer
    for _ in range(_MAX_REDIRECTS + 1):
        navigation.require_web_address(request.url)
        response = _Exchange(tab, request).make(deadline)
        if not (follow_redirects and response.status in REDIRECTS and "location" in response.headers):
            return response
        request = _redirected(request, response)
    raise _failed(url, "ERR_TOO_MANY_REDIRECTS")


class _Exchange:
    """One request with no redirect followed. A page may not see a redirect, or why a request failed."""

    def __init__(self, tab: Tab, request: _Request) -> None:
        self._tab = tab
        self._request = request
        # A fragment is never sent, but tells this request from others to the same address.
        self._mark = f"#{os.urandom(6).hex()}"
        self._redirect: NetworkEvent | None = None
        self._error: str | None = None

    def make(self, deadline: Deadline) -> Response:
        tab, url = self._tab, self._request.url
        with ExitStack() as stack:
            handlers = {"responseCompleted": self._on_response, "fetchError": self._on_error}
            stack.enter_context(tab.network.watching(deadline, **handlers))
            if _is_foreign(tab, url):
                tab.network.bypass_service_workers(deadline)
                stack.enter_context(tab.network.holding("beforeRequestSent", self._allow, deadline))
                stack.enter_context(tab.network.holding("responseStarted", self._add_cors, deadline))
            if isinstance(answer := self._ask_page(deadline), Response):
                return answer
            tab.window.wait_until(lambda: self._redirect or self._error, deadline.within(_REPORT_SECONDS))
        if self._redirect:
            return Response(self._redirect.status, dict(self._redirect.response_headers), "", url)
        deadline.check(f"waiting for {url}")
        raise _failed(url, self._error or answer)

    def _ask_page(self, deadline: Deadline) -> Response | str:
        marked = replace(self._request, url=urldefrag(self._request.url).url + self._mark)
        while True:
            try:
                return _from_page(self._tab, marked, deadline, redirect="manual")
            except DocumentChanged as change:
                if marked.method not in READING_METHODS:
                    message = f"The page was replaced before {self._request.url} had answered."
                    raise CommandError("network_error", message) from change
                self._error = None

    def _is_ours(self, event: NetworkEvent) -> bool:
        return event.url.endswith(self._mark) and not event.is_preflight

    def _on_response(self, event: NetworkEvent) -> None:
        if self._is_ours(event) and event.is_redirect:
            self._redirect = event

    def _on_error(self, event: NetworkEvent) -> None:
        if self._is_ours(event):
            self._error = event.error

    def _allow(self, event: NetworkEvent) -> bool:
        if is_for_ours := event.is_preflight and event.url.endswith(self._mark):
            self._tab.network.answer(event, 204, network.with_cors(event, []))
        return is_for_ours

    def _add_cors(self, event: NetworkEvent) -> bool:
        if not (self._is_ours(event) and event.response_headers):
            return False
        self._on_response(event)
        self._tab.network.resume(event, network.with_cors(event, event.response_headers))
        return True


def _from_page(tab: Tab, request: _Request, deadline: Deadline, **options: str) -> Response | str:
    """The response, or else the page's error message, which may be empty."""
    window, url = tab.window, urldefrag(request.url).url
    if window.connecting_document != window.top.documents:
        # The sandbox gets a content security policy of its own. The page keeps the one that protects it.
        world = {"frameId": window.context, "worldName": bundler.SANDBOX}
        cdp.post(window, "Page.createIsolatedWorld", world | {"contentSecurityPolicy": "connect-src *"})
        window.connecting_document = window.top.documents
    wanted = {"method": request.method, "headers": request.headers, "body": request.body, **options}
    arguments = request.url, wanted, 1000 * deadline.remaining, limits.RESULT_BYTES
    try:
        answer = tab.call("request.send", *arguments, deadline=deadline)
    except CommandError as error:
        if error.code == "command_timed_out":
            deadline.check(f"waiting for {url}")
        raise
    for name in answer.pop("withheld", ()):
        tab.warn(f'The header "{name}" was left out: a browser always sets that one itself.')
    if "tooLarge" in answer:
        raise limits.exceeded(f"The reply from {url}", limits.RESULT_BYTES, "bytes")
    return Response(**answer) if "status" in answer else answer.get("error", "")


def _is_foreign(tab: Tab, url: str) -> bool:
    return origin_of(url) != origin_of(tab.window.top.url)


def _redirected(request: _Request, response: Response) -> _Request:
    url = urljoin(request.url, response.headers["location"])
    headers = request.headers
    if origin_of(url) != origin_of(request.url):
        headers = {name: value for name, value in headers.items() if not is_secret_header(name)}
    becomes_get = request.method == "POST" if response.status < 303 else response.status == 303
    if not becomes_get or request.method == "HEAD":
        return replace(request, url=url, headers=headers)
    return _Request(
        url, "GET", {name: headers[name] for name in headers if name.lower() != "content-type"}, None
    )


def _failed(url: str, error: str) -> CommandError:
    return CommandError(
        "network_error",
        f"The request to {url} failed: {navigation.in_words(error)}.",
        hint=navigation.hint_for(error),
        retryable=False if navigation.hint_for(error) else None,
        details={"url": url, "error": error},
    )
