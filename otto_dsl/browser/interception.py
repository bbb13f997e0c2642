"""Reporting the responses that a tab gets, each once, in the order in which they came."""

from __future__ import annotations

import base64
import queue
import re
import threading
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlsplit

from otto_dsl import limits
from otto_dsl.browser import chromium, network, redaction
from otto_dsl.browser.connection import Json, Reply
from otto_dsl.browser.tab import Tab
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError, did_you_mean

_MODES = ("network", "fetch", "hybrid")
_DEFAULTS: Json = {
    "urlPatterns": [],
    "requestHostAllowlist": [],
    "mimeTypes": [],
    "mode": "network",
    "includeBody": True,
    "includeHeaders": False,
    "maxBodyBytes": 256_000,
}
_KINDS = {
    list: "a list of texts",
    bool: "true or false",
    int: "a number from 0",
    str: "network, fetch or hybrid",
}
_BODY_SECONDS = 60
_END_SECONDS = 2
_UPDATE_BYTES = 500
_ABORTED = "net::ERR_ABORTED"


class Interception:
    """`network` observes. `fetch` holds each response until its body is read. `hybrid` does both."""

    def __init__(self, tab: Tab, options: Json, deadline: Deadline) -> None:
        self._options = options = checked(options)
        self._tab = tab
        self._window = tab.window.root
        self._patterns = _wildcards(options["urlPatterns"])
        self._types = _wildcards([f"{kind.lower()}*" for kind in options["mimeTypes"]])
        self._work: queue.SimpleQueue[tuple[Json, Reply | None] | None] = queue.SimpleQueue()
        self._redirected: set[str] = set()
        # Requests that have had their update, and the error that each came to after it was queued.
        self._reported: dict[str, str | None] = {}
        self._completed: set[str] = set()
        self._updates: list[Json] = []
        self._unread_bytes = 0
        self._stopped = False
        self._lock = threading.RLock()
        handlers = {"network.responseCompleted": self._on_completed, "network.fetchError": self._on_error}
        with ExitStack() as stack:
            self._body_of = stack.enter_context(tab.network.keeping_bodies(limits.RESULT_BYTES, deadline))
            stack.enter_context(tab.network.watching(dict(handlers), deadline))
            if options["mode"] != "network":
                stack.enter_context(tab.network.holding("responseStarted", self._hold, deadline, last=True))
            self._listening = stack.pop_all()
        tab.closing.callback(self._detach, "tab_closed")
        threading.Thread(target=self._report_in_order, name="otto-interception", daemon=True).start()

    def take_updates(self) -> list[Json]:
        if ending := self._window.connection.lost or self._window.failure:
            self._detach(ending[0])
        with self._lock:
            updates, self._updates, self._unread_bytes = self._updates, [], 0
        return updates

    def wait_for_updates(self, deadline: Deadline) -> list[Json]:
        """Empty when the deadline runs out. A tab that has ended gives `network.detached`, then raises."""
        try:
            self._window.wait_until(lambda: self._updates, deadline)
        except CommandError:
            if deadline.cancelled or (self._stopped and not self._updates):
                raise
        return self.take_updates()

    def stop(self) -> None:
        with self._lock:
            if self._stopped:
                return
            self._stopped = True
        self._listening.close()
        self._work.put(None)

    def _detach(self, reason: str) -> None:
        self._add("network.detached", {"reason": reason})
        self.stop()

    def _on_completed(self, event: Json) -> None:
        if network.request_id(event) in self._reported:
            self._completed.add(network.request_id(event))
        elif network.is_redirect(event["response"]):
            if self._wants(event):
                self._redirected.add(network.request_id(event))
        elif self._options["mode"] != "fetch" and self._claim(event):
            self._work.put(
                (event, self._body_of(event, "response") if self._options["includeBody"] else None)
            )

    def _on_error(self, event: Json) -> None:
        if network.request_id(event) in self._reported:
            self._reported[network.request_id(event)] = event["errorText"]
        elif self._claim(event):
            self._work.put((event, None))

    def _hold(self, event: Json) -> bool:
        response = event["response"]
        if response["status"] < 0 or network.is_redirect(response) or not self._claim(event):
            return False
        self._work.put((event, None))
        return True

    def _wants(self, event: Json) -> bool:
        url, hosts = event["request"]["url"].partition("#")[0], self._options["requestHostAllowlist"]
        if not url.startswith("http") or network.is_preflight(event["request"]):
            return False
        if hosts and not any(
            f".{urlsplit(url).hostname}".endswith(f".{host.lower().lstrip('*.')}") for host in hosts
        ):
            return False
        return bool(self._patterns.fullmatch(url)) or network.request_id(event) in self._redirected

    def _claim(self, event: Json) -> bool:
        is_wanted_type = "response" not in event or self._types.fullmatch(_mime_type(event["response"]))
        if network.request_id(event) in self._reported or not is_wanted_type or not self._wants(event):
            return False
        self._reported[network.request_id(event)] = None
        return True

    def _report_in_order(self) -> None:
        while work := self._work.get():
            event, asked = work
            data = self._described(event)
            try:
                if "response" in event:
                    data |= self._body(event, asked)
            except CommandError as error:
                data["error"] = f"The body could not be read: {error.message}"
            if "paused" in event:
                self._tab.network.go_on("responseStarted", event)
                if "body" in data:
                    self._hear_end_of(data["requestId"])
            # The browser also calls it an abort when the page does not read a whole reply.
            late_error = self._reported[data["requestId"]]
            failure = event.get("errorText") or (
                late_error if late_error != _ABORTED or "error" in data else None
            )
            if failure:
                self._add("network.error", self._described(event) | {"error": failure})
            else:
                self._add("network.response", data)

    def _hear_end_of(self, request_id: str) -> None:
        """A held body that broke off reads as whole. Only the page's own request learns better."""
        with suppress(CommandError):
            self._window.wait_until(lambda: request_id in self._completed, Deadline(_END_SECONDS))
            self._tab.browser.catch_up(Deadline(_BODY_SECONDS))

    def _described(self, event: Json) -> Json:
        request, response = event["request"], event.get("response", {})
        data = {
            "url": redaction.scrub_text(request["url"].partition("#")[0]),
            "method": request["method"],
            "status": response.get("status"),
            "mimeType": _mime_type(response) or None,
            "requestId": request["request"],
        }
        if self._options["includeHeaders"]:
            data |= {"requestHeaders": _shown_headers(request), "responseHeaders": _shown_headers(response)}
        return data

    def _body(self, event: Json, asked: Reply | None) -> Json:
        deadline = Deadline(_BODY_SECONDS)
        if not self._options["includeBody"]:
            self._tab.browser.catch_up(deadline)
            return {}
        if event["response"]["status"] in (204, 205, 304) or event["request"]["method"] == "HEAD":
            content = b""
        elif asked:
            content = network.bytes_of(asked.result(deadline, "reading a response"))
        elif _mime_type(event["response"]) == "text/event-stream":
            return {"error": "The body was not read: an event stream has no end."}
        else:
            content = chromium.paused_body(self._window, event["paused"], deadline)
        return _shown_body(content, int(self._options["maxBodyBytes"]))

    def _add(self, update_type: str, data: Json) -> None:
        with self._lock:
            if self._stopped:
                return
            self._updates.append({"updateType": update_type, "data": data})
            self._unread_bytes += _UPDATE_BYTES + len(data.get("body", ""))
            is_full = self._unread_bytes > limits.RESULT_BYTES and update_type != "network.detached"
        if is_full:
            self._detach("limit_exceeded")
        self._window.notify()


def checked(options: Any) -> Json:
    """The options with their defaults. One text will do for a list of them."""
    if not isinstance(options, dict):
        raise CommandError("invalid_payload", "An interception's options must be names with values.")
    complete = dict(_DEFAULTS)
    for name, value in options.items():
        if name not in _DEFAULTS:
            hint = did_you_mean(name, _DEFAULTS) or f"The options are {', '.join(_DEFAULTS)}."
            raise CommandError("invalid_payload", f'An interception has no option "{name}".', hint=hint)
        kind = type(_DEFAULTS[name])
        if value is not None:
            complete[name] = [value] if kind is list and isinstance(value, str) else value
        if not _fits(complete[name], kind):
            raise CommandError("invalid_payload", f"An interception's `{name}` must be {_KINDS[kind]}.")
    return complete


def _fits(value: Any, kind: type) -> bool:
    if kind is list:
        return isinstance(value, list) and all(isinstance(each, str) for each in value)
    if kind is int:
        return type(value) in (int, float) and 0 <= value < float("inf")
    return value in _MODES if kind is str else isinstance(value, bool)


def _wildcards(patterns: list[str]) -> re.Pattern[str]:
    """Only `*` is special. With no pattern, everything matches."""
    from fnmatch import translate

    return re.compile("|".join(translate(re.sub(r"[\[?]", r"[\g<0>]", each)) for each in patterns or ["*"]))


def _mime_type(response: Json) -> str:
    return (
        (network.header(response, "content-type") or response.get("mimeType", ""))
        .split(";")[0]
        .strip()
        .lower()
    )


def _shown_headers(message: Json) -> dict[str, str]:
    return {
        name: redaction.REDACTED if redaction.is_secret_header(name) else redaction.scrub_text(value)
        for name, value in network.headers_of(message)
    }


def _shown_body(content: bytes, most: int) -> Json:
    facts = {"truncated": len(content) > most, "bodyBytes": len(content)}
    if network.as_text(content) is None:
        return {"body": base64.b64encode(content[:most]).decode(), "base64Encoded": True, **facts}
    return {"body": content[:most].decode(errors="ignore"), "base64Encoded": False, **facts}
