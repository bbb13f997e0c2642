"""Watching a tab's requests, and holding them. Fetches, interceptions and recordings share a tab this way."""

import base64
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.events import CdpEvent, Headers, NetworkEvent, header_lines
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Handler, Params, Reply
from otto_dsl.browser.tabs.base_tab import BaseTab
from otto_dsl.core.deadline import Deadline

Phase = Literal["beforeRequestSent", "responseStarted"]
# Says whether it takes the held request. Whoever takes one must answer it, or resume it.
Holder = Callable[[NetworkEvent], bool]

_PAUSED = "goog:cdp.Fetch.requestPaused"
_WILL_BE_SENT = "goog:cdp.Network.requestWillBeSent"
# Durable bodies can still be read after the page that asked for them has gone.
_BUFFERS = {"enableDurableMessages": True, "maxTotalBufferSize": 200_000_000}


class Network:
    """Handlers and holders run on the socket's thread, and must never wait."""

    def __init__(self, tab: BaseTab, root: Window) -> None:
        self._tab = tab
        self._root = root
        self._holders: dict[Phase, list[Holder]] = {"beforeRequestSent": [], "responseStarted": []}
        self._intercepted: set[tuple[Phase, str | None]] = set()
        self._intercepting = threading.Lock()
        # Only the socket's thread uses these: the requests that BiDi, and the browser, have reported as held.
        self._offered: set[str] = set()
        self._paused: set[str] = set()
        self._awaiting_bidi: dict[str, CdpEvent] = {}
        self._held_responses: dict[str, NetworkEvent] = {}
        self._listeners = 0
        # The socket's thread takes this lock, so nobody may wait for the browser while holding it.
        self._counting = threading.Lock()

    @property
    def holds_popups(self) -> bool:
        return ("beforeRequestSent", None) in self._intercepted

    @contextmanager
    def watching(self, deadline: Deadline, **handlers: Callable[[NetworkEvent], object]) -> Iterator[None]:
        """Handle network events by their names, such as `responseCompleted`."""
        raw = {f"network.{name}": partial(_parsed_for, handler) for name, handler in handlers.items()}
        with self.reporting(), self._tab.listening(raw, deadline):
            yield

    @contextmanager
    def holding(
        self, phase: Phase, holder: Holder, deadline: Deadline, *, last: bool = False, popups: bool = False
    ) -> Iterator[None]:
        """Offer each request to `holder`: before the other holders, or with `last` after them.

        To catch a popup's first request, every window of the browser is held, so each needs a holder.
        """
        self.intercept(phase, deadline, popups=popups)
        holders = self._holders[phase]
        holders.insert(len(holders) if last else 0, holder)
        try:
            yield
        finally:
            holders.remove(holder)

    def intercept(self, phase: Phase, deadline: Deadline, *, popups: bool = False) -> None:
        """Hold the current window's requests until the tab closes.

        The driver can lose an intercept that is added just after another was removed.
        """
        tab, context = self._tab, None if popups else self._tab.context
        with self._intercepting:
            if all(each != phase for each, _ in self._intercepted):
                is_request = phase == "beforeRequestSent"
                handlers: dict[str, Handler] = {
                    f"network.{phase}": self._on_request if is_request else self._on_response,
                    _PAUSED: self._on_paused_request if is_request else self._on_paused_response,
                }
                tab.closing.enter_context(self.reporting())
                tab.closing.enter_context(tab.listening(handlers, deadline))
                if is_request:
                    tab.closing.enter_context(
                        self._root.connection.handling(_WILL_BE_SENT, self._on_any_request)
                    )
            if (phase, context) not in self._intercepted:
                wanted = {"phases": [phase]} | ({"contexts": [context]} if context else {})
                intercept = self._root.send("network.addIntercept", wanted, deadline)
                tab.closing.callback(self._root.connection.post, "network.removeIntercept", intercept)
                self._intercepted.add((phase, context))

    def offer(self, event: NetworkEvent, after: Holder | None = None) -> None:
        """Offer a held request to the holders, or to those that come `after` the one that took it."""
        holders = self._holders["responseStarted" if event.has_response else "beforeRequestSent"].copy()
        if not any(
            holder(event) for holder in holders[holders.index(after) + 1 if after in holders else 0 :]
        ):
            self.resume(event)

    def resume(self, event: NetworkEvent, headers: Headers | None = None) -> None:
        """`headers` replace those of a response."""
        if event.has_response:
            changes = {} if headers is None else {"headers": _header_list(headers)}
            self._root.post("network.continueResponse", {"request": event.id, **changes})
        elif event.paused:
            self._answer_paused(event.paused, "continueRequest")
        else:
            self._root.post("network.continueRequest", {"request": event.id})

    def answer(self, event: NetworkEvent, status: int, headers: Headers, body: bytes = b"") -> None:
        """Answer a held request in the server's place."""
        encoded = base64.b64encode(body).decode()
        if event.paused:
            lines = [{"name": name, "value": value} for name, value in headers]
            reply = {"responseCode": status, "responsePhrase": "Answered", "responseHeaders": lines}
            self._answer_paused(event.paused, "fulfillRequest", **reply, body=encoded)
            return
        response = {
            "request": event.id,
            "statusCode": status,
            "reasonPhrase": "Answered",
            "headers": _header_list(headers),
            "body": {"type": "base64", "value": encoded},
        }
        self._root.post("network.provideResponse", response)

    def fail(self, event: NetworkEvent) -> None:
        if event.paused:
            self._answer_paused(event.paused, "failRequest", errorReason="Failed")
        else:
            self._root.post("network.failRequest", {"request": event.id})

    @contextmanager
    def keeping_bodies(self, deadline: Deadline) -> Iterator[Callable[[NetworkEvent, str], Reply]]:
        """Gives a function that asks for the "request" or "response" body of an event. See `body_in`."""
        with self.reporting():
            self._tab.browser.collector.add(deadline)
            yield lambda event, kind: self._root.connection.post(
                "network.getData", {"request": event.id, "dataType": kind}
            )

    def held_body(self, paused: CdpEvent, deadline: Deadline) -> bytes:
        wanted = {"requestId": paused["params"]["requestId"]}
        found = cdp.send(self._root, "Fetch.getResponseBody", wanted, deadline, paused["session"])
        return base64.b64decode(found["body"]) if found["base64Encoded"] else str(found["body"]).encode()

    def bypass_service_workers(self, deadline: Deadline, *, and_cache: bool = False) -> None:
        """From now on. A service worker's own requests can be neither watched nor held."""
        self._root.dirty = True
        self._tab.closing.enter_context(self.reporting())
        if and_cache:
            cdp.post(self._root, "Network.setCacheDisabled", {"cacheDisabled": True})
        cdp.send(self._root, "Network.setBypassServiceWorker", {"bypass": True}, deadline)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Fill the window's `traffic`. The browser takes commands in order, so none is waited for."""
        with self._tab.browser.collector.left_in_place():
            try:
                with self._counting:
                    self._listeners += 1
                    if self._listeners == 1:
                        cdp.post(self._root, "Network.enable", _BUFFERS)
                yield
            finally:
                with self._counting:
                    self._listeners -= 1
                    if not self._listeners:
                        cdp.post(self._root, "Network.disable")

    def _answer_paused(self, paused: CdpEvent, how: str, **params: object) -> None:
        wanted = {"requestId": paused["params"]["requestId"], **params}
        cdp.post(self._root, f"Fetch.{how}", wanted, paused["session"])

    def _on_request(self, raw: Any) -> None:
        if raw["isBlocked"] and (event := NetworkEvent.of(raw)).id not in self._offered:
            self._offered.add(event.id)
            self._awaiting_bidi.pop(event.id, None)
            self.offer(event)

    def _on_any_request(self, event: CdpEvent) -> None:
        """The driver loses a request of a worker (which has no frame) if it is held before it is reported."""
        request_id = event["params"]["requestId"]
        if not event["params"].get("frameId") and (paused := self._awaiting_bidi.pop(request_id, None)):
            self._offered.add(request_id)
            self.offer(_event_of(paused))

    def _on_paused_request(self, paused: CdpEvent) -> None:
        """The driver can lose a held request that follows a redirect, so those are taken from the browser."""
        held = paused["params"]
        if "networkId" not in held or held.keys() & {"responseStatusCode", "responseErrorReason"}:
            return
        if held["networkId"] in self._paused:
            self.offer(_event_of(paused))
        elif held["networkId"] not in self._offered:
            self._awaiting_bidi[held["networkId"]] = paused
        self._paused.add(held["networkId"])

    def _on_response(self, raw: Any) -> None:
        if raw["isBlocked"]:
            event = NetworkEvent.of(raw)
            self._held_responses[event.id] = event

    def _on_paused_response(self, paused: CdpEvent) -> None:
        """BiDi's event for a held response has no headers. The browser's own event follows it."""
        if event := self._held_responses.pop(paused["params"].get("networkId", ""), None):
            headers = paused["params"].get("responseHeaders", ())
            event.response_headers = header_lines((each["name"], each["value"]) for each in headers)
            self.offer(replace(event, paused=paused))


def body_in(reply: Reply, deadline: Deadline) -> bytes:
    body = reply.result(deadline, "reading a response")["bytes"]
    return base64.b64decode(body["value"]) if body["type"] == "base64" else str(body["value"]).encode()


def as_text(body: bytes) -> str | None:
    with suppress(UnicodeDecodeError):
        return None if b"\0" in body else body.decode()
    return None


def with_cors(request: NetworkEvent, headers: Headers) -> Headers:
    """The headers of a response, or of a preflight's, with all that lets the page's origin read it."""
    kept = [(name, value) for name, value in headers if not name.startswith("access-control-")]
    allowances = {
        "allow-origin": request.header("origin"),
        "allow-credentials": "true",
        "allow-methods": request.header("access-control-request-method"),
        "allow-headers": request.header("access-control-request-headers"),
        "expose-headers": ", ".join(dict(kept)),
        "max-age": "0" if request.is_preflight else "",
    }
    return kept + [(f"access-control-{name}", value) for name, value in allowances.items() if value]


def _event_of(paused: CdpEvent) -> NetworkEvent:
    held = paused["params"]
    sent, kind = held["request"], held["resourceType"].lower()
    url, headers = sent["url"] + sent.get("urlFragment", ""), header_lines(sent["headers"].items())
    body = sent.get("postData") if sent.get("hasPostData") else ""
    request = held["networkId"], sent["method"], url, headers, body, held["frameId"], kind == "document"
    return NetworkEvent(*request, destination=kind, paused=paused)


def _parsed_for(handler: Callable[[NetworkEvent], object], raw: Any) -> None:
    handler(NetworkEvent.of(raw))


def _header_list(headers: Headers) -> list[Params]:
    return [{"name": name, "value": {"type": "string", "value": value}} for name, value in headers]
