"""Recording what a run's tabs send and get, without the credentials."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.har import format as har_format
from otto_dsl.browser.har.format import Exchange, Recording
from otto_dsl.browser.har.sanitizer import redacted
from otto_dsl.browser.process.connection import Json, Reply
from otto_dsl.browser.tabs import network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_BODIES_SECONDS = 60


class Recorder:
    """`secrets` may grow during the run: it is read when the recording is saved."""

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = secrets
        self._tabs: list[_TabTraffic] = []

    def attach(self, tab: Tab, deadline: Deadline) -> None:
        self._tabs.append(_TabTraffic(tab, deadline))

    def save(self, path: Path, now: datetime, given: str = "", result: Any = None) -> None:
        """Also stops the recording, in tabs that are still open. `given` is the command and its inputs."""
        storage: dict[str, dict[str, str]] = {}
        for traffic in self._tabs:
            traffic.stop()
            for origin, values in traffic.storage.items():
                storage[origin] = values | storage.get(origin, {})
        exchanges = sorted(
            (each for traffic in self._tabs for each in traffic.exchanges), key=lambda each: each.started
        )
        har_format.write(redacted(Recording(now, exchanges, storage), self._secrets, given, result), path)


class _TabTraffic:
    def __init__(self, tab: Tab, deadline: Deadline) -> None:
        tab.storage_read.clear()
        self.storage = tab.storage_read
        self._exchanges: dict[tuple[str, int], Exchange] = {}
        self._bodies: list[tuple[Exchange, str, Reply]] = []
        self._maybe_unread: dict[str, Json] = {}
        self._browser = tab.browser
        self._listening = stack = ExitStack()
        tab.network.go_direct(deadline, past_cache=True)
        self._body_of = stack.enter_context(tab.network.keeping_bodies(deadline))
        handlers = {
            "network.beforeRequestSent": self._on_request,
            "network.responseStarted": self._on_started,
            "network.responseCompleted": self._on_response,
            "network.fetchError": self._on_error,
        }
        stack.enter_context(tab.network.watching(dict(handlers), deadline))
        self._is_stopped = False
        # The bodies go with the tab.
        tab.closing.callback(self.stop)

    @property
    def exchanges(self) -> list[Exchange]:
        return list(self._exchanges.values())

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._is_stopped = True
        deadline = Deadline(_BODIES_SECONDS)
        with self._listening:
            with suppress(CommandError):
                self._browser.catch_up(deadline)
            for event in self._maybe_unread.copy().values():
                self._on_response(event)
            for exchange, kind, reply in self._bodies:
                with suppress(CommandError):
                    body = network.bytes_of(reply.result(deadline))
                    if kind == "response":
                        exchange.body = body
                    else:
                        exchange.request_body = body.decode(errors="replace")

    def _exchange(self, event: Json) -> Exchange | None:
        return self._exchanges.get((network.request_id(event), event["redirectCount"]))

    def _on_request(self, event: Json) -> None:
        request = event["request"]
        if not request["url"].startswith("http") or network.is_preflight(request):
            return
        url, headers = request["url"].partition("#")[0], network.headers_of(request)
        exchange = Exchange(datetime.now(UTC), request["method"], url, headers, error="No answer had come.")
        self._exchanges[network.request_id(event), event["redirectCount"]] = exchange
        if request["method"] not in network.READING_METHODS:
            exchange.request_body = cdp.sent_text(request)
            if exchange.request_body is None:
                self._bodies.append((exchange, "request", self._body_of(event, "request")))

    def _on_started(self, event: Json) -> None:
        if network.ends_only_if_read(event):
            self._maybe_unread[network.request_id(event)] = event

    def _on_response(self, event: Json) -> None:
        self._maybe_unread.pop(network.request_id(event), None)
        if exchange := self._exchange(event):
            response = event["response"]
            exchange.request_headers = network.headers_of(event["request"])
            exchange.status, exchange.headers, exchange.error = (
                response["status"],
                network.headers_of(response),
                None,
            )
            if network.is_redirect(response) or response["status"] in (204, 205) or exchange.method == "HEAD":
                exchange.body = b""
            else:
                self._bodies.append((exchange, "response", self._body_of(event, "response")))

    def _on_error(self, event: Json) -> None:
        exchange = self._exchange(event)
        if started := self._maybe_unread.get(network.request_id(event)):
            self._on_response(started)
        # The browser also calls it an abort when the page does not read a whole reply.
        if exchange and not (exchange.status and event["errorText"] == "net::ERR_ABORTED"):
            exchange.status, exchange.error = 0, event["errorText"]
