"""Watching what a tab's actions send, and holding each write until its caller allows it.

When a server drops a connection that has been used before, the browser sends the request again, a POST too,
and tells nobody. On a new connection it never does. So idle connections are closed before each write.
"""

import json
import re
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from otto_dsl.browser.bidi import page_rpc, urls
from otto_dsl.browser.bidi.events import READING_METHODS, NetworkEvent
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.network.interception_options import holds_words
from otto_dsl.browser.tabs import all_frames
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_CLOSING_SECONDS = 30
# A page that is making a synchronous request cannot answer.
_ASKING_SECONDS = 2
_LEAVING_SECONDS = 3
# How long the next page is held for the writes that it would cancel.
_ANSWER_SECONDS = 5
_ANSWER_POLL_SECONDS = 0.005
_MIN_TYPED_CHARACTERS = 3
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

    # False for a step that says that it changes nothing.
    may_write: bool
    # Any request is taken for a write, since a link can delete too.
    counts_reads: bool = False
    writes: list[Request] = field(default_factory=list)
    # Those that may have another cause, such as a timer or a frame.
    side_writes: list[Request] = field(default_factory=list)
    has_sent: bool = False
    # It has sent more than a script's reads, which may only be the page's checks of a form.
    has_written: bool = False


A = TypeVar("A", bound=Action)


class _Cause(NamedTuple):
    is_of_step: bool
    is_background: bool = False
    # The document was there when otto acted, so it may hold what otto entered.
    follows_input: bool = True
    had_input: bool = True


class WriteGuard(Generic[A]):
    """From the first action in a tab until the tab closes, or `release`.

    Each held request is decided on a thread of its own, since that means waiting for the page and the caller.
    `allow` is given the action and a few words on the request. If it returns False, the request is stopped.
    """

    def __init__(self, tab: Tab, first: A, allow: Callable[[A, str], bool], *, is_dry_run: bool) -> None:
        self.tab = tab
        self.action = first
        # What steps that may write have typed. A request that carries it is a write, whatever sends it.
        self.typed: list[str] = []
        self._allow = allow
        self._is_dry_run = is_dry_run
        self._last_writer: A | None = None
        # For each frame, the document that it showed when the action began.
        self._documents: dict[str, int] = {}
        self._seen = {request.id for request in tab.window.root.traffic.all()}
        self._decided = self._seen.copy()
        self._decisions: deque[threading.Event] = deque()
        self._stops_all = False
        self._holding: ExitStack | None = None
        tab.reaction.sends.clear()

    def begin(self, action: A, deadline: Deadline) -> None:
        tab = self.tab
        self.catch_up(deadline)
        if not self._holding:
            holding = ExitStack()
            holding.enter_context(tab.network.holding("beforeRequestSent", self._hold, deadline))
            self._holding = holding
            if self._is_dry_run:
                tab.network.bypass_service_workers(deadline)
        elif action.may_write:
            # The tab may have switched to a popup.
            tab.network.intercept("beforeRequestSent", deadline)
        self._documents = {context: frame.documents for context, frame in tab.window.frames.items()}
        self.action, self._last_writer = action, action if action.may_write else self._last_writer
        if self._is_dry_run:
            kinds = ["beacon", "form", "socket", *(["window", "worker"] if action.counts_reads else [])]
            all_frames.call(
                tab, "reaction.stop", kinds if action.may_write else ["beacon"], deadline=deadline
            )

    def catch_up(self, deadline: Deadline) -> None:
        """Wait for the decisions under way. Then report what left in a way that cannot be held."""
        tab, action = self.tab, self.action
        while self._decisions:
            self._decisions.popleft().wait(deadline.remaining)
        sends, tab.reaction.sends = tab.reaction.sends, []
        if not action.may_write:
            return
        for send in sends:
            kind, url = send["kind"], send["url"]
            is_report = url and self._is_report(Request("", "POST", url))
            if not is_report and (action.counts_reads or kind not in ("window", "worker")):
                what = f"POST {urls.without_query(url)}" if kind == "beacon" else _SENDS[kind]
                self._ask(action, what, is_scripted_read=kind == "worker")
        for request in tab.window.root.traffic.all():
            if request.id not in self._seen and request.is_answered and self._may_matter(request):
                self._seen.add(request.id)
                self._may_go(request, action)

    def release(self, *, stops_late_writes: bool, keeps_page: bool) -> None:
        """With `stops_late_writes`, the page is left first: a timer or its unloading could still send."""
        tab, deadline = self.tab, Deadline(_LEAVING_SECONDS)
        self._stops_all = stops_late_writes
        with self._holding or ExitStack(), suppress(CommandError):
            if keeps_page and self._is_dry_run:
                all_frames.call(tab, "reaction.stop", [], deadline=deadline)
            elif stops_late_writes and not keeps_page:
                all_frames.call(tab, "reaction.stop", ["beacon", "socket"], deadline=deadline)
                for window in tab.window.root.family:
                    # A popup may have closed already.
                    with suppress(CommandError):
                        page_rpc.leave_page(window, deadline)

    def _hold(self, event: NetworkEvent) -> bool:
        request = self.tab.window.root.traffic.add(Request(event.id, event.method, event.address))
        is_redirect = request.id in self._seen
        self._seen.add(request.id)
        if is_redirect or not (self._may_matter(request) or self._would_cancel_write(event)):
            return False
        request.frame, request.body = event.context, request.body or event.body or ""
        request.kind = "Document" if event.is_navigation else request.kind
        self._decisions.append(decided := threading.Event())
        arguments = event, request, self.action, decided
        threading.Thread(target=self._send_or_stop, args=arguments, name="otto-write").start()
        return True

    def _may_matter(self, request: Request) -> bool:
        if request.method not in READING_METHODS:
            return True
        is_static = _STATIC_FILE.search(urls.without_query(request.url)) and request.kind != "Document"
        is_awaited = self.action.counts_reads and (request.kind == "Document" or not self.action.has_sent)
        return is_awaited and request.method != "OPTIONS" and not is_static

    def _would_cancel_write(self, event: NetworkEvent) -> bool:
        """A page may send a write and leave at once. Without otto's hold, that write would have gone out."""
        return event.is_navigation and any(
            each.method not in READING_METHODS
            and each.kind != "Document"
            and not each.is_answered
            and each.id != event.id
            and event.context in (self.tab.window.context, each.frame)
            and (each.id not in self._decided or each in self.action.writes)
            for each in self.tab.window.root.traffic.all()
        )

    def _send_or_stop(
        self, event: NetworkEvent, request: Request, action: A, decided: threading.Event
    ) -> None:
        tab, goes = self.tab, False
        try:
            waiting = Deadline(_ANSWER_SECONDS)
            while self._would_cancel_write(event) and not waiting.expired:
                time.sleep(_ANSWER_POLL_SECONDS)
            goes = self._may_go(request, action)
            writer = self._last_writer or action
            if goes and (action.has_sent or request in writer.writes + writer.side_writes):
                tab.browser.idle_connections.close(Deadline(_CLOSING_SECONDS), before=request)
        except CommandError as error:
            goes = False
            tab.warn(f"otto stopped a request, because it could have been sent twice. {error.message}")
        finally:
            if goes:
                tab.network.offer(event, after=self._hold)
            elif request.kind == "Document":
                # The page stays as it is, where a failure would show the browser's error page.
                tab.network.answer(event, 204, [])
            else:
                tab.network.fail(event)
            self._decided.add(request.id)
            decided.set()

    def _may_go(self, request: Request, action: A) -> bool:
        is_read = request.method in READING_METHODS or is_graphql_query(request)
        if self._stops_all or (is_read and not action.counts_reads):
            return is_read
        cause = self._cause_of(request)
        writer = action if action.may_write else self._last_writer
        if not (writer and self._last_writer and cause.follows_input):
            return True
        is_of_action = cause.is_of_step and not cause.is_background
        carries_typed = not is_read and self._carries_typed(request)
        is_writers = is_of_action or carries_typed or (cause.is_of_step and not self._is_dry_run)
        # A dry run also stops the writes that no step is known to have caused.
        if self._is_report(request) or not is_writers:
            return is_read or not self._is_dry_run
        if is_of_action and not action.may_write:
            return True
        if not is_read:
            is_certain = carries_typed or (is_of_action and cause.had_input)
            (writer.writes if is_certain else writer.side_writes).append(request)
        what = f"{request.method} {urls.without_query(request.url)}"
        return self._ask(writer, what, is_scripted_read=is_read and request.kind != "Document")

    def _ask(self, action: A, what: str, *, is_scripted_read: bool) -> bool:
        if is_allowed := self._allow(action, what):
            action.has_sent = True
            if not is_scripted_read:
                action.has_written = True
        return is_allowed

    def _cause_of(self, request: Request) -> _Cause:
        window = self.tab.browser.window_of(request.frame) or self.tab.window
        context = request.frame or window.context
        if request.kind == "Document":
            # A page's own frames load with it.
            is_of_old_page = window.top.documents == self._documents.get(window.context)
            is_of_action = self.tab.reaction.has_acted and (context == window.context or is_of_old_page)
            return _Cause(True, follows_input=is_of_action)
        frame = window.frames.get(context)
        is_old = frame is not None and frame.documents == self._documents.get(context)
        # A page that is being left does not answer.
        if window.top.in_flight:
            return _Cause(True)
        with suppress(CommandError):
            arguments, deadline = (request.method, request.url), Deadline(_ASKING_SECONDS)
            if known := page_rpc.call(window, context, "reaction.causeOf", arguments, deadline):
                cause = _Cause(**known)
                # A frame that had no input, but was there before, may have been asked to act.
                return (
                    cause if cause.had_input else _Cause(True, cause.is_background, is_old, had_input=False)
                )
        return _Cause(True)

    def _is_report(self, request: Request) -> bool:
        if urls.is_tracker(request.url, self.tab.window.top.url):
            return True
        return urls.is_usage_report(request.url) and not self._carries_typed(request)

    def _carries_typed(self, request: Request) -> bool:
        return any(
            holds_words(request.body, text) for text in self.typed if len(text) >= _MIN_TYPED_CHARACTERS
        )


def is_graphql_query(request: Request) -> bool:
    """GraphQL sends its reads by POST too. Its writes are called mutations."""
    if not re.search("graphql|gql", request.url, re.IGNORECASE):
        return False
    with suppress(ValueError, RecursionError, TypeError, KeyError):
        sent = json.loads(request.body)
        texts = [each["query"] for each in (sent if isinstance(sent, list) else [sent])]
        return bool(texts) and all(_GRAPHQL_QUERY.match(text) and "mutation" not in text for text in texts)
    return False
