"""Hearing a tab's requests, and holding them. Fetching, interception and recordings share a tab this way."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Literal

from otto_dsl.browser import chromium
from otto_dsl.browser.connection import Handler, Json
from otto_dsl.browser.window import Window
from otto_dsl.deadline import Deadline

if TYPE_CHECKING:
    from otto_dsl.browser.tab import Tab

Phase = Literal["beforeRequestSent", "responseStarted"]
# Says whether it takes the held request. Whoever takes one must answer it, or let it go on.
Holder = Callable[[Json], bool]

_GO_ON = {"beforeRequestSent": "network.continueRequest", "responseStarted": "network.continueResponse"}


class Network:
    """The network of one window. Handlers and holders run on the socket's thread, and must never wait."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._window: Window = tab.window
        self._listeners = 0
        self._holders: dict[Phase, list[Holder]] = {}
        self._lock = threading.RLock()

    @contextmanager
    def watching(self, handlers: dict[str, Handler], deadline: Deadline) -> Iterator[None]:
        """Hear events such as `network.responseCompleted`."""
        with self._reporting(deadline), self._tab.listening(handlers, deadline):
            yield

    @contextmanager
    def holding(
        self, phase: Phase, holder: Holder, deadline: Deadline, *, last: bool = False
    ) -> Iterator[None]:
        """Offer each request to `holder`: before the others, or only if none of them takes it."""
        with self._lock:
            if phase not in self._holders:
                self._intercept(phase, deadline)
            holders = self._holders.setdefault(phase, [])
            holders.insert(len(holders) if last else 0, holder)
        try:
            yield
        finally:
            holders.remove(holder)

    def go_on(self, phase: Phase, event: Json, **changes: object) -> None:
        self._window.post(_GO_ON[phase], {"request": event["request"]["request"], **changes})

    def answer(self, event: Json, status: int, headers: list[tuple[str, str]], base64_body: str = "") -> None:
        """Answer a held request in the server's place."""
        response = {
            "request": event["request"]["request"],
            "statusCode": status,
            "reasonPhrase": _phrase(status),
            "headers": header_list(headers),
            "body": {"type": "base64", "value": base64_body},
        }
        self._window.post("network.provideResponse", response)

    def fail(self, event: Json) -> None:
        self._window.post("network.failRequest", {"request": event["request"]["request"]})

    def bypass_service_workers(self, deadline: Deadline) -> None:
        """For the rest of the tab's life. What a service worker asks for can be neither heard nor held."""
        self._window.spoiled = True
        self._tab.closing.enter_context(self._reporting(deadline))
        chromium.bypass_service_workers(self._window).result(deadline)

    @contextmanager
    def _reporting(self, deadline: Deadline) -> Iterator[None]:
        with ExitStack() as stack:
            stack.callback(self._stop_reporting)
            with self._lock:
                self._listeners += 1
                if self._listeners == 1 and self._window.cdp_session:
                    chromium.report_network(self._window, True).result(deadline)
            yield

    def _stop_reporting(self) -> None:
        with self._lock:
            self._listeners -= 1
            if not self._listeners and self._window.cdp_session:
                chromium.report_network(self._window, False)

    def _intercept(self, phase: Phase, deadline: Deadline) -> None:
        """Until the tab closes: the driver can lose an intercept that is added just after a removal."""
        offer: dict[str, Handler] = {f"network.{phase}": lambda event: self._offer(phase, event)}
        wanted = {"phases": [phase], "contexts": [self._window.context]}
        with ExitStack() as stack:
            stack.enter_context(self.watching(offer, deadline))
            intercept = self._window.set_up("network.addIntercept", wanted, deadline)
            stack.callback(self._window.post, "network.removeIntercept", intercept)
            self._tab.closing.push(stack.pop_all())

    def _offer(self, phase: Phase, event: Json) -> None:
        if event["isBlocked"] and not any(holder(event) for holder in self._holders.get(phase, []).copy()):
            self.go_on(phase, event)


def header_pairs(message: Json) -> list[tuple[str, str]]:
    """The headers of an event's request or response, with names in lower case, each header once."""
    pairs = (
        (header["name"].lower(), line)
        for header in message.get("headers", ())
        for line in header["value"]["value"].split("\n")
    )
    return list(dict.fromkeys(pairs))


def header_list(pairs: list[tuple[str, str]]) -> list[Json]:
    return [{"name": name, "value": {"type": "string", "value": value}} for name, value in pairs]


def _phrase(status: int) -> str:
    from http import HTTPStatus

    with suppress(ValueError):
        return HTTPStatus(status).phrase
    return "Unknown"
