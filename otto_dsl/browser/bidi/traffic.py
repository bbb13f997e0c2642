"""A window's requests, as the browser reports them while reporting is on.

These are the browser's own events. BiDi's come later, so a page could seem idle with a request under way.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from otto_dsl.browser.process.connection import Connection, Json, Reply

_PREFIX = "goog:cdp.Network."
_MAX_KEPT = 2000


@dataclass(eq=False)
class Request:
    """With any redirects that follow from it."""

    id: str
    method: str
    url: str
    kind: str = ""  # Document, Script, Fetch and so on
    frame: str | None = None
    body: str = ""
    started: float = field(default_factory=time.monotonic)
    redirected_to: str | None = None
    status: int | None = None
    headers: dict[str, str] = field(default_factory=dict)
    # The browser's name for the failure of a request that got no answer.
    error: str | None = None
    is_over: bool = False

    @property
    def is_answered(self) -> bool:
        return self.status is not None or self.is_over

    @property
    def was_called_off(self) -> bool:
        """By the page, which has aborted it or gone."""
        return self.status is None and "ABORTED" in (self.error or "")


class Traffic:
    """The socket's thread adds to it, so others go through `all`."""

    def __init__(self) -> None:
        self.requests: dict[str, Request] = {}
        # The latest request for a page, in the window itself or a popup.
        self.page: Request | None = None
        self.on_page_answered: Callable[[], object] | None = None

    def add(self, request: Request) -> Request:
        """The request that is already known by this id, if there is one."""
        if len(self.requests) > _MAX_KEPT:
            self.forget(_MAX_KEPT // 2)
        return self.requests.setdefault(request.id, request)

    def all(self) -> list[Request]:
        return list(self.requests.copy().values())

    def forget(self, count: int | None = None) -> None:
        """The oldest, or all."""
        for request in self.all()[:count]:
            self.requests.pop(request.id, None)


class TrafficRouter:
    """Gives each event to its window. `find` takes a frame, and says also whether that is a whole page."""

    def __init__(
        self, find: Callable[[str | None], tuple[Traffic, bool] | None], everyone: Callable[[], list[Traffic]]
    ) -> None:
        self._find = find
        self._everyone = everyone

    def subscribe(self, connection: Connection) -> Reply:
        handlers = {
            "requestWillBeSent": self._on_request,
            "responseReceived": self._on_response,
            "loadingFinished": self._on_end,
            "loadingFailed": self._on_end,
        }
        for name, handler in handlers.items():
            connection.on(_PREFIX + name, lambda event, handler=handler: handler(event["params"]))  # type: ignore[misc]
        return connection.post("session.subscribe", {"events": [_PREFIX + name for name in handlers]})

    def _on_request(self, event: Json) -> None:
        sent, found = event["request"], self._find(event.get("frameId"))
        if not found or not sent["url"].startswith("http"):
            return
        traffic, is_whole_page = found
        request = traffic.add(Request(event["requestId"], sent["method"], sent["url"]))
        request.kind, request.frame = event.get("type", ""), event["frameId"]
        if "redirectResponse" in event:
            request.redirected_to = sent["url"]
        else:
            request.body = sent.get("postData", "")
        if is_whole_page and request.kind == "Document":
            traffic.page = request

    def _on_response(self, event: Json) -> None:
        for traffic, request in self._known(event):
            request.headers = {name.lower(): value for name, value in event["response"]["headers"].items()}
            request.status = event["response"]["status"]
            if request is traffic.page and traffic.on_page_answered:
                traffic.on_page_answered()

    def _on_end(self, event: Json) -> None:
        for _, request in self._known(event):
            request.error, request.is_over = event.get("errorText"), True

    def _known(self, event: Json) -> list[tuple[Traffic, Request]]:
        return [
            (traffic, request)
            for traffic in self._everyone()
            if (request := traffic.requests.get(event["requestId"]))
        ]
