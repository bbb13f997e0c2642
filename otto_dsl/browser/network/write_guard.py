"""Watching what a tab's actions send, and holding each write until its caller allows it.

When a server drops a connection that has been used before, the browser sends the request again, a POST too,
and tells nobody. On a new connection it never does. So idle connections are closed before each write.
"""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from otto_dsl.browser.bidi import cdp, page_rpc, url_kinds
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.network.interception_options import holds_words
from otto_dsl.browser.process.connection import Json
from otto_dsl.browser.tabs import network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_CLOSING_SECONDS = 30
# A page that is making a synchronous request cannot answer.
_ASKING_SECONDS = 2
_LEAVING_SECONDS = 3
_MIN_TELLING_CHARACTERS = 3
_STATIC_FILE = re.compile(r"\.(m?js|css|map|woff2?|ttf|otf|svg|png|jpe?g|gif|webp|avif|ico)$", re.IGNORECASE)
_SENDS = {
    "socket": "a message on a WebSocket",
    "worker": "a message to a worker",
    "window": "a request in a new window",
    "form": "a form, into a new window",
}
_GRAPHQL_QUERY = re.compile(r"\s*(query\b|fragment\b|\{)")


@dataclass(eq=False)
class Action:
    """One step's input, and what it has sent."""

    # Called with a few words on a write, before it leaves where it can be held. False stops the write.
    # None for a step that says that it changes nothing.
    allow: Callable[[str], bool] | None
    # Any request is taken for a write, since a link can delete too.
    counts_reads: bool = False
    writes: list[Request] = field(default_factory=list)
    # Those that may have another cause, such as a timer or a frame.
    side_writes: list[Request] = field(default_factory=list)
    has_sent: bool = False
    # Anything but a script's reads, which may be no more than its checks of a form.
    has_written: bool = False


class _Cause(NamedTuple):
    is_of_step: bool
    is_background: bool = False
    # The document was there when otto acted, so it may hold what otto entered.
    follows_input: bool = True
    had_input: bool = True


class WriteGuard:
    """From the first action in a tab until the tab closes, or `release`."""

    def __init__(self, tab: Tab, *, is_dry_run: bool) -> None:
        self.action = Action(None)
        # What steps that may write have typed, by which a write is known whatever sends it.
        self.typed: list[str] = []
        self._tab = tab
        self._is_dry_run = is_dry_run
        self._last_writer: Action | None = None
        self._documents: dict[str, int] = {}
        self._seen: set[str] = set()
        self._deciding: set[threading.Thread] = set()
        self._stops_all = False
        self._is_holding = False

    def begin(self, action: Action, deadline: Deadline) -> None:
        tab = self._tab
        self.notice_unheld(deadline)
        if action.allow and not self._is_holding:
            self._seen = {request.id for request in tab.window.root.traffic.all()}
            tab.network.hold("beforeRequestSent", self._hold, deadline)
            if self._is_dry_run:
                tab.network.go_direct(deadline)
            self._is_holding = True
        elif action.allow:
            tab.network.hold_here("beforeRequestSent", deadline)
        self._documents = {context: frame.documents for context, frame in tab.window.frames.copy().items()}
        self.action, self._last_writer = action, action if action.allow else self._last_writer
        if self._is_dry_run and self._is_holding:
            kinds = ["beacon", "form", "socket", *(["window", "worker"] if action.counts_reads else [])]
            tab.call_in_every_frame("reaction.stop", kinds if action.allow else ["beacon"], deadline=deadline)

    def notice_unheld(self, deadline: Deadline) -> None:
        """Report what has left unheld: by a socket, a worker, a service worker or a new window."""
        tab, action = self._tab, self.action
        for thread in self._deciding.copy():
            thread.join(deadline.remaining)
        sends, tab.reaction.sends = tab.reaction.sends, []
        if not action.allow:
            return
        for send in sends:
            kind, url = send["kind"], send["url"]
            is_report = self._is_report(Request("", "POST", url)) if url else False
            if not is_report and (action.counts_reads or kind not in ("window", "worker")):
                what = f"POST {url_kinds.without_query(url)}" if kind == "beacon" else _SENDS[kind]
                self._allowed(action, what, is_scripted_read=kind == "worker")
        for request in tab.window.root.traffic.all():
            if request.id not in self._seen and request.is_answered and self._may_matter(request):
                self._seen.add(request.id)
                self._decide(request, action)

    def release(self, *, stops_late_writes: bool, keeps_page: bool) -> None:
        """With `stops_late_writes`, the page is left first: a timer or its unloading could still send."""
        tab, deadline = self._tab, Deadline(_LEAVING_SECONDS)
        if not self._is_holding:
            return
        self._stops_all = stops_late_writes
        with suppress(CommandError):
            if keeps_page and self._is_dry_run:
                tab.call_in_every_frame("reaction.stop", [], deadline=deadline)
            elif stops_late_writes and not keeps_page:
                tab.call_in_every_frame("reaction.stop", ["beacon", "socket"], deadline=deadline)
                for window in tab.window.root.family:
                    documents = window.top.documents
                    with suppress(CommandError):
                        page_rpc.call(window, window.context, "document.leave", (), deadline)
                    window.wait_until(lambda: window.top.documents > documents, deadline)  # noqa: B023
        tab.network.let_go("beforeRequestSent", self._hold)

    def _hold(self, event: Json) -> bool:
        sent = event["request"]
        known = Request(network.request_id(event), sent["method"], sent["url"].partition("#")[0])
        request = self._tab.window.root.traffic.add(known)
        is_redirect = request.id in self._seen
        self._seen.add(request.id)
        if is_redirect or not self._may_matter(request):
            return False
        request.frame = event["context"]
        request.body = request.body or cdp.sent_text(sent) or ""
        request.kind = "Document" if event.get("navigation") else request.kind
        thread = threading.Thread(
            target=self._send_or_stop, args=(event, request, self.action), name="otto-write"
        )
        self._deciding.add(thread)
        thread.start()
        return True

    def _may_matter(self, request: Request) -> bool:
        if request.method not in network.READING_METHODS:
            return True
        is_static = _STATIC_FILE.search(url_kinds.without_query(request.url)) and request.kind != "Document"
        is_awaited = self.action.counts_reads and (request.kind == "Document" or not self.action.has_sent)
        return is_awaited and request.method != "OPTIONS" and not is_static

    def _send_or_stop(self, event: Json, request: Request, action: Action) -> None:
        tab, goes = self._tab, False
        try:
            goes = self._decide(request, action)
            if goes and (action.has_sent or request in action.side_writes):
                with suppress(CommandError):
                    tab.browser.close_idle_connections(Deadline(_CLOSING_SECONDS))
        finally:
            if goes:
                tab.network.pass_on("beforeRequestSent", event, self._hold)
            elif request.kind == "Document":
                # The page stays as it is, where a failure would show the browser's error page.
                tab.network.answer(event, 204, [])
            else:
                tab.network.fail(event)
            self._deciding.discard(threading.current_thread())

    def _decide(self, request: Request, action: Action) -> bool:
        """Whether the request may go."""
        is_read = request.method in network.READING_METHODS or _is_graphql_query(request)
        if self._stops_all or (is_read and not action.counts_reads):
            return is_read
        cause = self._cause_of(request)
        is_guarded = cause.follows_input and self._last_writer is not None
        if self._is_report(request) or not is_guarded:
            return is_read or not (self._is_dry_run and is_guarded)
        is_of_action = cause.is_of_step and not cause.is_background
        if is_of_action and not action.allow:
            return True
        carries_typed = not is_read and self._carries_typed(request)
        writer = action if action.allow else self._last_writer
        if not writer or not (is_of_action or carries_typed or (cause.is_of_step and not self._is_dry_run)):
            return is_read or not self._is_dry_run
        if not is_read:
            is_certain = carries_typed or (is_of_action and cause.had_input)
            (writer.writes if is_certain else writer.side_writes).append(request)
        what = f"{request.method} {url_kinds.without_query(request.url)}"
        return self._allowed(writer, what, is_scripted_read=is_read and request.kind != "Document")

    def _allowed(self, action: Action, what: str, *, is_scripted_read: bool = False) -> bool:
        assert action.allow
        is_allowed = action.allow(what)
        action.has_sent |= is_allowed
        action.has_written |= is_allowed and not is_scripted_read
        return is_allowed

    def _cause_of(self, request: Request) -> _Cause:
        window = self._tab.browser.window_of(request.frame) or self._tab.window
        context = request.frame or window.context
        frame = window.frames.get(context)
        is_old = frame is not None and frame.documents == self._documents.get(context)
        if request.kind == "Document":
            # A page's own frames load with it.
            is_of_old_page = window.top.documents == self._documents.get(window.context)
            is_of_action = self._tab.reaction.has_acted and (context == window.context or is_of_old_page)
            return _Cause(True, follows_input=is_of_action)
        with suppress(CommandError):
            arguments = request.method, request.url
            if cause := page_rpc.call(
                window, context, "reaction.causeOf", arguments, Deadline(_ASKING_SECONDS)
            ):
                if cause["hasHadInput"]:
                    return _Cause(cause["isOfStep"], cause["isBackground"])
                # A frame that was there before may have been asked to act.
                return _Cause(True, cause["isBackground"], is_old, had_input=False)
        return _Cause(True)

    def _is_report(self, request: Request) -> bool:
        if url_kinds.is_tracker(request.url, self._tab.window.top.url):
            return True
        return url_kinds.is_usage_report(request.url) and not self._carries_typed(request)

    def _carries_typed(self, request: Request) -> bool:
        telling = (text for text in self.typed if len(text) >= _MIN_TELLING_CHARACTERS)
        return any(holds_words(request.body, text) for text in telling)


def _is_graphql_query(request: Request) -> bool:
    """GraphQL sends its reads by POST too, and names those that are not."""
    if not re.search("graphql|gql", request.url, re.IGNORECASE):
        return False
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        sent = json.loads(request.body)
        texts = [each["query"] for each in (sent if isinstance(sent, list) else [sent])]
        return bool(texts) and all(_GRAPHQL_QUERY.match(text) and "mutation" not in text for text in texts)
    return False
