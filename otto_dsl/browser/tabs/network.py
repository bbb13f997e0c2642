"""Hearing a tab's requests, and holding them. Fetches, interceptions and recordings share a tab this way."""

from __future__ import annotations

import base64
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Literal

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Handler, Json, Reply
from otto_dsl.core.deadline import Deadline

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab

Phase = Literal["beforeRequestSent", "responseStarted"]
Headers = list[tuple[str, str]]
# Says whether it takes the held request. Whoever takes one must answer it, or let it go on.
Holder = Callable[[Json], bool]

REDIRECTS = (301, 302, 303, 307, 308)
READING_METHODS = ("GET", "HEAD", "OPTIONS")

_GO_ON = {"beforeRequestSent": "network.continueRequest", "responseStarted": "network.continueResponse"}


class Network:
    """Handlers and holders run on the socket's thread, and must never wait."""

    def __init__(self, tab: Tab, root: Window) -> None:
        self._tab = tab
        self._root = root
        self._listeners = 0
        self._holders: dict[Phase, list[Holder]] = {}
        self._intercepted: set[tuple[Phase, str | None]] = set()
        # The requests that have been held once, as BiDi and as the browser have told.
        self._offered: set[str] = set()
        self._paused: set[str] = set()
        self._held_responses: dict[str, Json] = {}
        self._lock = threading.RLock()
        # The socket's thread takes this one, so nobody waits for the browser while holding it.
        self._counting = threading.Lock()

    @property
    def holds_popups(self) -> bool:
        return ("beforeRequestSent", None) in self._intercepted

    @contextmanager
    def watching(self, handlers: dict[str, Handler], deadline: Deadline) -> Iterator[None]:
        """Hear events such as `network.responseCompleted`."""
        with self.reporting(), self._tab.listening(handlers, deadline):
            yield

    @contextmanager
    def holding(
        self, phase: Phase, holder: Holder, deadline: Deadline, *, last: bool = False, popups: bool = False
    ) -> Iterator[None]:
        """Offer each request to `holder`: before the other holders, or only if none of them takes it.

        To catch a popup's first request, every window of the browser is held, so each needs a holder.
        """
        self.hold(phase, holder, deadline, last=last, popups=popups)
        try:
            yield
        finally:
            self.let_go(phase, holder)

    def hold(
        self, phase: Phase, holder: Holder, deadline: Deadline, *, last: bool = False, popups: bool = False
    ) -> None:
        """As `holding`, until `let_go`."""
        with self._lock:
            holders = self._holders_at(phase, deadline)
            self._intercept(phase, None if popups else self._tab.context, deadline)
            holders.insert(len(holders) if last else 0, holder)

    def hold_here(self, phase: Phase, deadline: Deadline) -> None:
        """Hold in the popup that the tab now drives, as well."""
        with self._lock:
            self._intercept(phase, self._tab.context, deadline)

    def let_go(self, phase: Phase, holder: Holder) -> None:
        self._holders[phase].remove(holder)

    def pass_on(self, phase: Phase, event: Json, holder: Holder) -> None:
        """Offer a request that `holder` took to those that come after it."""
        holders = self._holders[phase].copy()
        later = holders[holders.index(holder) + 1 :] if holder in holders else holders
        if not any(each(event) for each in later):
            self.go_on(phase, event)

    def go_on(self, phase: Phase, event: Json, headers: Headers | None = None) -> None:
        if hop := event.get("hop"):
            cdp.answer_paused(self._root, hop, "continueRequest", {})
            return
        changes = {} if headers is None else {"headers": _header_list(headers)}
        self._root.post(_GO_ON[phase], {"request": request_id(event), **changes})

    def answer(self, event: Json, status: int, headers: Headers, base64_body: str = "") -> None:
        """Answer a held request in the server's place."""
        if hop := event.get("hop"):
            lines = [{"name": name, "value": value} for name, value in headers]
            reply = {"responseCode": status, "responsePhrase": "Answered", "responseHeaders": lines}
            cdp.answer_paused(self._root, hop, "fulfillRequest", reply | {"body": base64_body})
            return
        response = {
            "request": request_id(event),
            "statusCode": status,
            "reasonPhrase": "Answered",
            "headers": _header_list(headers),
            "body": {"type": "base64", "value": base64_body},
        }
        self._root.post("network.provideResponse", response)

    def fail(self, event: Json) -> None:
        if hop := event.get("hop"):
            cdp.answer_paused(self._root, hop, "failRequest", {"errorReason": "Failed"})
        else:
            self._root.post("network.failRequest", {"request": request_id(event)})

    @contextmanager
    def keeping_bodies(self, deadline: Deadline) -> Iterator[Callable[[Json, str], Reply]]:
        """Gives a function that asks for the "request" or "response" body of an event, as a Reply."""
        with self.reporting():
            self._tab.browser.collector.add(deadline)
            yield lambda event, kind: self._root.connection.post(
                "network.getData", {"request": request_id(event), "dataType": kind}
            )

    def go_direct(self, deadline: Deadline, *, past_cache: bool = False) -> None:
        """From now on, pass by service workers: what they ask for can be neither heard nor held."""
        self._root.dirty = True
        self._tab.closing.enter_context(self.reporting())
        cdp.go_direct(self._root, deadline, past_cache=past_cache)

    @contextmanager
    def hearing_page(self) -> Iterator[None]:
        """Report the request for a page, for its headers. Reporting what the page loads would slow it."""
        reporting, once = ExitStack(), threading.Lock()

        def stop() -> None:
            if once.acquire(blocking=False):
                reporting.close()

        reporting.enter_context(self.reporting())
        self._root.traffic.on_page_answered = stop
        try:
            yield
        finally:
            stop()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Fill the window's `traffic`. The browser takes commands in order, so none is waited for."""
        with self._tab.browser.collector.left_in_place():
            try:
                with self._counting:
                    self._listeners += 1
                    if self._listeners == 1:
                        cdp.report_network(self._root, True)
                yield
            finally:
                with self._counting:
                    self._listeners -= 1
                    if not self._listeners:
                        cdp.report_network(self._root, False)

    def _holders_at(self, phase: Phase, deadline: Deadline) -> list[Holder]:
        if phase not in self._holders:
            handlers: dict[str, Handler] = (
                {"network.beforeRequestSent": self._on_request, cdp.PAUSED: self._on_hop}
                if phase == "beforeRequestSent"
                else {"network.responseStarted": self._on_response, cdp.PAUSED: self._on_paused}
            )
            self._tab.closing.enter_context(self.watching(handlers, deadline))
        return self._holders.setdefault(phase, [])

    def _intercept(self, phase: Phase, context: str | None, deadline: Deadline) -> None:
        """Until the tab closes: the driver can lose an intercept that is added just after a removal."""
        if (phase, context) not in self._intercepted:
            wanted = {"phases": [phase]} | ({"contexts": [context]} if context else {})
            intercept = self._root.send("network.addIntercept", wanted, deadline)
            self._tab.closing.callback(self._root.connection.post, "network.removeIntercept", intercept)
            self._intercepted.add((phase, context))

    def _on_request(self, event: Json) -> None:
        if event["isBlocked"] and request_id(event) not in self._offered:
            self._offered.add(request_id(event))
            self._offer("beforeRequestSent", event)

    def _on_hop(self, paused: Json) -> None:
        """The driver can lose a held request that follows a redirect, so those are taken from the browser."""
        held = paused["params"]
        if "networkId" not in held or held.keys() & {"responseStatusCode", "responseErrorReason"}:
            return
        if held["networkId"] not in self._paused:
            self._paused.add(held["networkId"])
            return
        sent, is_page = held["request"], held["resourceType"] == "Document"
        request = {
            "request": held["networkId"],
            "url": sent["url"] + sent.get("urlFragment", ""),
            "method": sent["method"],
            "headers": _header_list(list(sent["headers"].items())),
            "destination": held["resourceType"].lower(),
            "goog:hasPostData": sent.get("hasPostData"),
            "goog:postData": sent.get("postData"),
        }
        event = {"request": request, "context": held["frameId"], "navigation": is_page, "isBlocked": True}
        self._offer("beforeRequestSent", event | {"hop": paused})

    def _on_response(self, event: Json) -> None:
        if event["isBlocked"]:
            self._held_responses[request_id(event)] = event

    def _on_paused(self, paused: Json) -> None:
        """BiDi's event for a held response lacks its headers. The browser's own follows it."""
        if event := self._held_responses.pop(cdp.paused_request_id(paused), None):
            event["response"]["headers"] = _header_list(cdp.paused_headers(paused))
            self._offer("responseStarted", event | {"paused": paused})

    def _offer(self, phase: Phase, event: Json) -> None:
        if event["isBlocked"] and not any(holder(event) for holder in self._holders.get(phase, []).copy()):
            self.go_on(phase, event)


def request_id(event: Json) -> str:
    return str(event["request"]["request"])


def headers_of(message: Json) -> Headers:
    """Of an event's request or response: names in lower case, and each header once."""
    pairs = (
        (header["name"].lower(), line)
        for header in message.get("headers", ())
        for line in header["value"]["value"].split("\n")
        if not header["name"].startswith(":")
    )
    return list(dict.fromkeys(pairs))


def header(message: Json, name: str) -> str:
    return dict(headers_of(message)).get(name, "")


def bytes_of(collected: Json) -> bytes:
    """A body that `keeping_bodies` asked for."""
    body = collected["bytes"]
    return base64.b64decode(body["value"]) if body["type"] == "base64" else str(body["value"]).encode()


def as_text(body: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return None if b"\0" in body else body.decode()
    return None


def is_redirect(response: Json) -> bool:
    return response["status"] in REDIRECTS and bool(header(response, "location"))


def ends_only_if_read(event: Json) -> bool:
    """The browser never tells of the end of such a response, if the page looks only at its status."""
    is_fetch = event["request"].get("initiatorType") in ("fetch", None) and not event.get("navigation")
    response = event["response"]
    return is_fetch and not is_redirect(response) and "no-store" in header(response, "cache-control").lower()


def is_preflight(request: Json) -> bool:
    return request["method"] == "OPTIONS" and bool(header(request, "access-control-request-method"))


def open_to_page(request: Json, headers: Headers) -> Headers:
    """The headers of a response, or of a preflight's, with all that lets the page's origin read it."""
    kept = [(name, value) for name, value in headers if not name.startswith("access-control-")]
    allowances = {
        "allow-origin": header(request, "origin"),
        "allow-credentials": "true",
        "allow-methods": header(request, "access-control-request-method"),
        "allow-headers": header(request, "access-control-request-headers"),
        "expose-headers": ", ".join(dict(kept)),
        "max-age": "0" if is_preflight(request) else "",
    }
    return kept + [(f"access-control-{name}", value) for name, value in allowances.items() if value]


def _header_list(headers: Headers) -> list[Json]:
    return [{"name": name, "value": {"type": "string", "value": value}} for name, value in headers]
