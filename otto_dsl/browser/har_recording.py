"""Recording what a run's tabs send and get, without the credentials."""

from __future__ import annotations

import json
import re
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from otto_dsl.browser import chromium, har_format, network
from otto_dsl.browser.connection import Json, Reply
from otto_dsl.browser.har_format import Exchange, Recording, cookie_pairs
from otto_dsl.browser.network import Headers
from otto_dsl.browser.redaction import Redactor, is_secret_header
from otto_dsl.browser.tab import Tab
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

_BODIES_SECONDS = 60
_SHORTEST_STORED_TOKEN = 12
_SCHEME = re.compile(r"(?:(?:Basic|Bearer|Token|OAuth) +)?", re.IGNORECASE)


class Recorder:
    """`secrets` may grow during the run: it is read when the recording is saved."""

    def __init__(self, secrets: list[str]) -> None:
        self._secrets = secrets
        self._tabs: list[_TabTraffic] = []

    def attach(self, tab: Tab, deadline: Deadline) -> None:
        self._tabs.append(_TabTraffic(tab, deadline))

    def save(self, path: Path, now: datetime) -> None:
        """Also stops the recording, in tabs that are still open."""
        storage: dict[str, dict[str, str]] = {}
        for traffic in self._tabs:
            traffic.stop()
            for origin, values in traffic.storage.items():
                storage[origin] = values | storage.get(origin, {})
        exchanges = sorted(
            (each for traffic in self._tabs for each in traffic.exchanges), key=lambda each: each.started
        )
        har_format.write(_redacted(Recording(now, exchanges, storage), self._secrets), path)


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
            exchange.request_body = chromium.sent_text(request)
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


def _redacted(recording: Recording, secrets: list[str]) -> Recording:
    redactor = Redactor(secrets)
    for exchange in recording.exchanges:
        _learn(redactor, exchange)
    storage = {
        origin: {key: _stored_without_tokens(redactor, value) for key, value in values.items()}
        for origin, values in recording.storage.items()
    }
    return Recording(
        recording.now, [_without_secrets(redactor, each) for each in recording.exchanges], storage
    )


def _learn(redactor: Redactor, exchange: Exchange) -> None:
    redactor.learn_from_request(exchange.url)
    redactor.learn_from_request(exchange.request_body or "")
    redactor.learn_from_page(network.as_text(exchange.body or b"") or "")
    for name, value in exchange.request_headers + exchange.headers:
        if name in ("cookie", "set-cookie"):
            for cookie in cookie_pairs(value)[: None if name == "cookie" else 1]:
                redactor.learn_credential(*cookie)
        elif is_secret_header(name):
            redactor.learn_credential(name, _SCHEME.sub("", value, count=1))
        elif name in ("location", "referer", "link"):
            redactor.learn_from_request(value)


def _without_secrets(redactor: Redactor, exchange: Exchange) -> Exchange:
    body = exchange.body and redactor.apply(exchange.body.decode(errors="surrogateescape")).encode(
        errors="surrogateescape"
    )
    return replace(
        exchange,
        url=_in_url(redactor, exchange.url),
        request_headers=_headers_without_secrets(redactor, exchange.request_headers),
        request_body=exchange.request_body and redactor.apply(exchange.request_body),
        headers=_headers_without_secrets(redactor, exchange.headers),
        body=body,
    )


def _in_url(redactor: Redactor, url: str) -> str:
    """A browser encodes a URL in its own way, so a part that hides a secret is tried decoded too."""

    def part_without_secrets(part: re.Match[str]) -> str:
        decoded = unquote(part[0])
        return part[0] if redactor.apply(decoded) == decoded else quote(redactor.apply(decoded), safe="+")

    return re.sub(r"[^/?&=]*%[^/?&=]*", part_without_secrets, redactor.apply(url))


def _headers_without_secrets(redactor: Redactor, headers: Headers) -> Headers:
    def cookie(found: re.Match[str]) -> str:
        return found[1] + redactor.stand_in(unquote(found[2].strip('"')))

    def hidden(name: str, value: str) -> str:
        if name in ("cookie", "set-cookie"):
            return re.sub(r"([^;=]*=)([^;]*)", cookie, value, count=int(name == "set-cookie"))
        if is_secret_header(name):
            secret = _SCHEME.sub("", value, count=1)
            return value.removesuffix(secret) + redactor.stand_in(unquote(secret.strip('"')))
        return _in_url(redactor, value)

    return [(name, hidden(name, value)) for name, value in headers]


def _stored_without_tokens(redactor: Redactor, stored: str) -> str:
    """JSON stays JSON, so that the command can still take it apart."""

    def hidden(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: hidden(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(hidden, value))
        if isinstance(value, str) and len(value) >= _SHORTEST_STORED_TOKEN:
            redactor.learn(value)
        return redactor.apply(value) if isinstance(value, str) else value

    try:
        return json.dumps(hidden(json.loads(stored)))
    except (ValueError, RecursionError):
        return str(hidden(stored))
