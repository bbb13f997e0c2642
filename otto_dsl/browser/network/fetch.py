"""Requests that the page makes for otto, with the browser's cookies."""

from __future__ import annotations

import os
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import urldefrag, urljoin

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.urls import origin_of
from otto_dsl.browser.network.redaction import is_secret_header
from otto_dsl.browser.process.connection import Json
from otto_dsl.browser.tabs import navigation, network
from otto_dsl.browser.tabs.tab import DocumentChanged, Tab
from otto_dsl.core import limits
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_MAX_REDIRECTS = 20
# How long the browser's report of a request can trail the page's own.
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
    """Neither the page's content security policy nor CORS stands in the way. A write is sent only once."""
    request = _Request(url, method, headers, body)
    if method == "GET" and follow_redirects and not _is_foreign(tab, url):
        # Most requests are of this kind, and need no watching unless they fail or leave the origin.
        with suppress(DocumentChanged):
            answer = _from_page(tab, request, {"mode": "same-origin"}, deadline)
            if "status" in answer:
                return Response(**answer)
    for _ in range(_MAX_REDIRECTS + 1):
        navigation.require_web_address(request.url)
        response = _Exchange(tab, request).make(deadline)
        if not (follow_redirects and response.status in network.REDIRECTS and "location" in response.headers):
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
        self._redirect: Json | None = None
        self._error: str | None = None

    def make(self, deadline: Deadline) -> Response:
        tab, url = self._tab, self._request.url
        with ExitStack() as stack:
            handlers = {"network.responseCompleted": self._on_response, "network.fetchError": self._on_error}
            stack.enter_context(tab.network.watching(dict(handlers), deadline))
            if _is_foreign(tab, url):
                tab.network.go_direct(deadline)
                stack.enter_context(tab.network.holding("beforeRequestSent", self._allow, deadline))
                stack.enter_context(tab.network.holding("responseStarted", self._open_to_page, deadline))
            answer = self._ask_page(deadline)
            if "status" in answer:
                return Response(**answer)
            tab.window.wait_until(lambda: self._redirect or self._error, deadline.within(_REPORT_SECONDS))
        if self._redirect:
            return Response(self._redirect["status"], dict(network.headers_of(self._redirect)), "", url)
        deadline.check(f"waiting for {url}")
        raise _failed(url, self._error or answer.get("error", ""))

    def _ask_page(self, deadline: Deadline) -> Json:
        marked = replace(self._request, url=urldefrag(self._request.url).url + self._mark)
        while True:
            try:
                return _from_page(self._tab, marked, {"redirect": "manual"}, deadline)
            except DocumentChanged as change:
                if marked.method not in network.READING_METHODS:
                    message = f"The page went away before {self._request.url} had answered."
                    raise CommandError("network_error", message) from change
                self._error = None

    def _is_ours(self, event: Json) -> bool:
        return event["request"]["url"].endswith(self._mark) and not network.is_preflight(event["request"])

    def _on_response(self, event: Json) -> None:
        if self._is_ours(event) and network.is_redirect(event["response"]):
            self._redirect = event["response"]

    def _on_error(self, event: Json) -> None:
        if self._is_ours(event):
            self._error = event["errorText"]

    def _allow(self, event: Json) -> bool:
        request = event["request"]
        is_for_ours = network.is_preflight(request) and request["url"].endswith(self._mark)
        if is_for_ours:
            self._tab.network.answer(event, 204, network.open_to_page(request, []))
        return is_for_ours

    def _open_to_page(self, event: Json) -> bool:
        headers = network.headers_of(event["response"])
        if not (self._is_ours(event) and headers):
            return False
        if network.is_redirect(event["response"]):
            self._redirect = event["response"]
        self._tab.network.go_on("responseStarted", event, network.open_to_page(event["request"], headers))
        return True


def _from_page(tab: Tab, request: _Request, manner: Json, deadline: Deadline) -> Json:
    cdp.let_sandbox_connect(tab.window)
    wanted = {"method": request.method, "headers": request.headers, "body": request.body, **manner}
    try:
        answer: Json = tab.call(
            "request.send",
            request.url,
            wanted,
            1000 * deadline.remaining,
            limits.RESULT_BYTES,
            deadline=deadline,
        )
    except CommandError as error:
        if error.code == "command_timed_out":
            deadline.check(f"waiting for {urldefrag(request.url).url}")
        raise
    for name in answer.pop("withheld", ()):
        tab.warn(f'The header "{name}" was left out: a browser always sets that one itself.')
    if answer.pop("tooLarge", False):
        raise limits.exceeded(f"The reply from {urldefrag(request.url).url}", limits.RESULT_BYTES, "bytes")
    return answer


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
        details={"url": url, "error": error},
    )
