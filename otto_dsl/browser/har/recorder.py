"""Recording what a run's tabs send and get, without the credentials."""

from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from otto_dsl.browser.bidi.events import READING_METHODS, NetworkEvent
from otto_dsl.browser.har import format as har_format
from otto_dsl.browser.har.format import Exchange, Recording, Storage
from otto_dsl.browser.har.sanitizer import redacted
from otto_dsl.browser.har.stored_logins import StoredReads
from otto_dsl.browser.process.connection import Reply
from otto_dsl.browser.tabs import all_frames, network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_BODIES_SECONDS = 60
_NO_ANSWER = "No answer had come."


class Recorder:
    """`secrets` may grow during the run: it is read when the recording is saved."""

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = secrets
        self._tabs: list[_TabTraffic] = []
        self._stored = StoredReads()

    def attach(self, tab: Tab, deadline: Deadline) -> None:
        self._tabs.append(_TabTraffic(tab, self._stored, deadline))

    def save(self, path: Path, now: datetime, given: str = "", result: Any = None) -> None:
        """Also stops the recording, in tabs that are still open. `given` is the command and its inputs."""
        storage: Storage = {}
        for traffic in self._tabs:
            traffic.stop()
            for (origin, key), value in traffic.storage.items():
                storage.setdefault(origin, {}).setdefault(key, value)
        exchanges = sorted(
            (each for traffic in self._tabs for each in traffic.exchanges), key=lambda each: each.started
        )
        recording, read_by_pages = Recording(now, exchanges, storage), self._stored.used(exchanges)
        har_format.write(redacted(recording, read_by_pages, self._secrets, given, result), path)


class _TabTraffic:
    """Only the socket's thread changes it until `stop`."""

    def __init__(self, tab: Tab, stored: StoredReads, deadline: Deadline) -> None:
        tab.storage_read.clear()
        self.storage = tab.storage_read
        self._exchanges: dict[tuple[str, int], Exchange] = {}
        self._bodies: list[tuple[Exchange, str, Reply]] = []
        self._maybe_unread: dict[str, NetworkEvent] = {}
        self._browser = tab.browser
        tab.network.bypass_service_workers(deadline, and_cache=True)
        self._keeping, self._watching = ExitStack(), ExitStack()
        self._body_of = self._keeping.enter_context(tab.network.keeping_bodies(deadline))
        handlers = {
            "beforeRequestSent": self._on_request,
            "responseStarted": self._on_started,
            "responseCompleted": self._on_response,
            "fetchError": self._on_error,
        }
        self._watching.enter_context(tab.network.watching(deadline, **handlers))
        self._watching.enter_context(
            all_frames.preloading(tab, "stored_reads.watch", deadline=deadline, on_message=stored.on_message)
        )
        # The bodies go with the tab.
        tab.closing.callback(self.stop)

    @property
    def exchanges(self) -> list[Exchange]:
        return list(self._exchanges.values())

    def stop(self) -> None:
        deadline = Deadline(_BODIES_SECONDS)
        with self._watching, suppress(CommandError):
            self._browser.catch_up(deadline)
        with self._keeping:
            for event in self._maybe_unread.copy().values():
                self._on_response(event)
            while self._bodies:
                exchange, kind, reply = self._bodies.pop()
                with suppress(CommandError):
                    body = network.body_in(reply, deadline)
                    if kind == "response":
                        exchange.body = body
                    else:
                        exchange.request_body = body.decode(errors="replace")

    def _on_request(self, event: NetworkEvent) -> None:
        if not event.url.startswith("http") or event.is_preflight:
            return
        exchange = Exchange(datetime.now(UTC), event.method, event.address, event.headers, error=_NO_ANSWER)
        self._exchanges[event.id, event.redirects] = exchange
        if event.method not in READING_METHODS:
            exchange.request_body = event.body
            if event.body is None:
                self._bodies.append((exchange, "request", self._body_of(event, "request")))

    def _on_started(self, event: NetworkEvent) -> None:
        if event.ends_only_if_read:
            self._maybe_unread[event.id] = event

    def _on_response(self, event: NetworkEvent) -> None:
        self._maybe_unread.pop(event.id, None)
        if exchange := self._exchanges.get((event.id, event.redirects)):
            exchange.request_headers, exchange.headers = event.headers, event.response_headers
            exchange.status, exchange.error = event.status, None
            if event.is_redirect or event.status in (204, 205) or exchange.method == "HEAD":
                exchange.body = b""
            else:
                self._bodies.append((exchange, "response", self._body_of(event, "response")))

    def _on_error(self, event: NetworkEvent) -> None:
        if started := self._maybe_unread.get(event.id):
            self._on_response(started)
        exchange = self._exchanges.get((event.id, event.redirects))
        # The browser also calls it an abort when the page does not read a whole reply.
        if exchange and not (exchange.status and event.error == "net::ERR_ABORTED"):
            exchange.status, exchange.error = 0, event.error
