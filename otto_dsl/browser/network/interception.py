"""Reporting the responses that a tab gets, each once, in the order in which they came."""

from __future__ import annotations

import base64
import queue
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.bidi.urls import is_on_hosts
from otto_dsl.browser.network import redaction
from otto_dsl.browser.network.interception_options import carries, checked, holds_words, wildcards
from otto_dsl.browser.process.connection import Json, Reply
from otto_dsl.browser.tabs import network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core import limits
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import REDACTED

_BODY_SECONDS = 60
_END_SECONDS = 2
_UNREAD_END_SECONDS = 0.5
_ASKING_AGAIN_SECONDS = 0.1
_UPDATE_BYTES = 500
_ABORTED = "net::ERR_ABORTED"


class Interception:
    """`network` observes. `fetch` holds each response until its body is read. `hybrid` does both.

    With `sending`, only the writes that carry that text are reported.
    """

    def __init__(self, tab: Tab, options: Json, deadline: Deadline, sending: str | None = None) -> None:
        self._sending = sending
        self._unanswered: set[str] = set()
        self._announced: set[str] = set()
        self._started = time.monotonic()
        self._options = options = checked(options)
        self._tab = tab
        self._window = tab.window.root
        self._patterns = wildcards(options["urlPatterns"])
        self._types = wildcards([f"{kind.lower()}*" for kind in options["mimeTypes"]])
        self._work: queue.SimpleQueue[tuple[Json, Reply | None] | None] = queue.SimpleQueue()
        self._redirected: set[str] = set()
        # Requests that have had their update, and the error that each came to after it was queued.
        self._reported: dict[str, str | None] = {}
        self._completed: set[str] = set()
        self._maybe_unread: dict[str, Json] = {}
        self._updates: list[Json] = []
        self._unread_bytes = 0
        self._stopped = False
        self._lock = threading.RLock()
        handlers = {"network.responseCompleted": self._on_completed, "network.fetchError": self._on_error}
        if options["mode"] == "network":
            handlers["network.responseStarted"] = self._on_started
        if sending is not None:
            handlers["network.beforeRequestSent"] = self._on_request
        with ExitStack() as stack:
            self._body_of = stack.enter_context(tab.network.keeping_bodies(deadline))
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

    def all_answered(self, deadline: Deadline) -> bool:
        """Wait until each write that carries `sending` has its update. False when time runs out."""
        self._tab.browser.catch_up(deadline.renewed(_BODY_SECONDS))
        # BiDi tells of a request only once it is on the wire. The browser's own event comes at once.
        sent = {each.id for each in self._window.traffic.all() if self._is_awaited(each)}
        return bool(
            self._window.wait_until(lambda: sent <= self._announced and not self._unanswered, deadline)
        )

    def _is_awaited(self, request: Request) -> bool:
        as_event = {"request": {"url": request.url, "method": request.method}}
        is_write = request.method not in network.READING_METHODS and not request.is_answered
        return (
            is_write
            and request.started >= self._started
            and self._is_at_wanted_address(as_event)
            and holds_words(request.url + request.body, self._sending or "")
        )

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

    def _on_request(self, event: Json) -> None:
        if self._is_at_wanted_address(event) and carries(event["request"], self._sending or ""):
            self._unanswered.add(network.request_id(event))
        self._announced.add(network.request_id(event))

    def _on_started(self, event: Json) -> None:
        if network.ends_only_if_read(event) and self._wants(event):
            self._maybe_unread[network.request_id(event)] = event
            self._work.put((event | {"started": True}, None))

    def _on_completed(self, event: Json) -> None:
        self._maybe_unread.pop(network.request_id(event), None)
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
        self._maybe_unread.pop(network.request_id(event), None)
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
        if self._sending is not None:
            return network.request_id(event) in self._unanswered
        return self._is_at_wanted_address(event)

    def _is_at_wanted_address(self, event: Json) -> bool:
        url = event["request"]["url"].partition("#")[0]
        if not url.startswith("http") or network.is_preflight(event["request"]):
            return False
        is_named = self._patterns.fullmatch(url) or network.request_id(event) in self._redirected
        return bool(is_named) and is_on_hosts(url, self._options["requestHostAllowlist"])

    def _claim(self, event: Json) -> bool:
        request_id = network.request_id(event)
        with self._lock:
            if request_id in self._reported or not self._wants(event):
                return False
            if "response" in event and not self._types.fullmatch(_mime_type(event["response"])):
                self._unanswered.discard(request_id)
                return False
            self._reported[request_id] = None
            return True

    def _report_in_order(self) -> None:
        while True:
            try:
                work = self._work.get(timeout=_ASKING_AGAIN_SECONDS if self._maybe_unread else None)
            except queue.Empty:
                for event in self._maybe_unread.copy().values():
                    self._report_if_whole(event)
                continue
            if work is None:
                return
            if "started" in work[0]:
                self._report_if_whole(work[0])
            else:
                self._report(*work)

    def _report_if_whole(self, event: Json) -> None:
        """The browser gives a body once it has all of it, whether or not the page has read it."""
        if network.request_id(event) not in self._maybe_unread:
            return
        asked = self._body_of(event, "response")
        if asked.arrives_within(_BODY_SECONDS) and asked.succeeded:
            self._maybe_unread.pop(network.request_id(event), None)
            if self._claim(event):
                self._report(event, asked)

    def _report(self, event: Json, asked: Reply | None) -> None:
        data = self._described(event)
        try:
            if "response" in event:
                data |= self._body(event, asked)
        except CommandError as error:
            data["error"] = f"The body could not be read: {error.message}"
        if "paused" in event:
            self._tab.network.go_on("responseStarted", event)
            if "body" in data:
                self._hear_end_of(event)
        # The browser also calls it an abort when the page does not read a whole reply.
        late_error = self._reported[data["requestId"]]
        failure = event.get("errorText") or (
            late_error if late_error != _ABORTED or "error" in data else None
        )
        if failure:
            self._add("network.error", self._described(event) | {"error": failure})
        else:
            self._add("network.response", data)
        self._unanswered.discard(data["requestId"])
        self._window.notify()

    def _hear_end_of(self, event: Json) -> None:
        """A held body that broke off reads as whole. Only the page's own request learns better."""
        seconds = _UNREAD_END_SECONDS if network.ends_only_if_read(event) else _END_SECONDS
        with suppress(CommandError):
            self._window.wait_until(lambda: network.request_id(event) in self._completed, Deadline(seconds))
            self._tab.browser.catch_up(Deadline(_BODY_SECONDS))

    def _described(self, event: Json) -> Json:
        request, response = event["request"], event.get("response", {})
        data = {
            "url": redaction.scrub_address(request["url"].partition("#")[0]),
            "method": request["method"],
            "status": response.get("status"),
            "mimeType": _mime_type(response) or None,
            "requestId": request["request"],
        }
        if self._options["includeHeaders"]:
            data |= {
                "requestHeaders": _shown_headers(request, redaction.scrub_text),
                "responseHeaders": _shown_headers(response, redaction.scrub_address),
            }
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
            content = cdp.paused_body(self._window, event["paused"], deadline)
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


def _mime_type(response: Json) -> str:
    return (
        (network.header(response, "content-type") or response.get("mimeType", ""))
        .split(";")[0]
        .strip()
        .lower()
    )


def _shown_headers(message: Json, scrub: Callable[[str], str]) -> dict[str, str]:
    return {
        name: REDACTED if redaction.is_secret_header(name) else scrub(value)
        for name, value in network.headers_of(message)
    }


def _shown_body(content: bytes, limit: int) -> Json:
    facts = {"truncated": len(content) > limit, "bodyBytes": len(content)}
    if network.as_text(content) is None:
        return {"body": base64.b64encode(content[:limit]).decode(), "base64Encoded": True, **facts}
    return {"body": content[:limit].decode(errors="ignore"), "base64Encoded": False, **facts}
