"""Waiting until a page has finished reacting to an action, or to its own load.

The page counts its requests, timers and animations (tracker.js). The browser tells of what the page
cannot count: navigations, and the scripts and styles that an action makes it load.
"""

from __future__ import annotations

import time
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, NamedTuple, TypedDict

from otto_dsl.browser.bidi import url_kinds
from otto_dsl.browser.bidi.page_rpc import DocumentChanged
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.tabs import replies
from otto_dsl.browser.tabs.replies import Exchange
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab


class Scope(NamedTuple):
    """Which of the page's work a wait is for. See `counts` in page/activity/tracker.js."""

    timers_ms: int
    is_extended: bool = False
    with_load: bool = True

    def covers(self, other: Scope) -> bool:
        return all(own >= wanted for own, wanted in zip(self, other, strict=True))


# Before a condition. A message that shows for a second must still be there.
BRIEF = Scope(900)
NORMAL = Scope(1500)
# Before the page is left.
OF_ACTIONS = Scope(1500, with_load=False)
# When what was expected has not come: other rows, or more of them; a write, which may wait for an Undo.
EXTENDED = Scope(5000, is_extended=True)
LATE_WRITE = Scope(10_000, is_extended=True, with_load=False)

# A request that is open for longer is a long poll, if the page gives no sign of waiting for it.
LOAD_POLL_SECONDS = 5
ACTION_POLL_SECONDS = 10
# For a page that keeps adding to itself.
RESTLESS_SECONDS = 10

_LOOK_SECONDS = 0.25
_TRAFFIC_SECONDS = 0.01
_CALL_SECONDS = 3
_LOADED_FOR_PAGE = ("Script", "Stylesheet", "Document")


class Pending(TypedDict):
    kind: str
    key: str
    ms: float
    isOfLoad: bool


class Send(TypedDict):
    """What left the page in a way that the browser cannot hold: see `maySend` in page/activity/tracker.js."""

    kind: str
    url: str


class Report(TypedDict):
    pending: list[Pending]
    isQuiet: bool  # in the usual scope, whatever scope was asked about
    exchanges: list[Exchange]
    sends: list[Send]
    learnt: dict[str, bool]
    sendsUnseen: bool
    showsLoading: bool
    hasDrawn: bool
    showsSignIn: bool
    url: str


class Reaction:
    """Of one tab. A context of None is the page itself."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        # For each context: the document that is known to be quiet, and in what scope.
        self._quiet: dict[str, tuple[int, Scope]] = {}
        self._frames_acted_in: set[str] = set()
        self._watching: ExitStack | None = None
        self._given_up: set[str] = set()
        self._acted_at: float | None = None
        self._busy_since: float | None = None
        # Those of the latest action that made any, oldest first.
        self.exchanges: list[Exchange] = []
        self._are_exchanges_old = False
        self.sends: list[Send] = []
        # The latest action's requests that were taken for long polls.
        self.unanswered: list[str] = []
        self.awaited: list[Pending] = []
        # Whether a socket or a service worker could send something that the browser cannot hold.
        self.sends_unseen = False
        self.shows_sign_in = False

    @property
    def has_acted(self) -> bool:
        return self._acted_at is not None

    @property
    def page_opened(self) -> Request | None:
        """The request for a page that the latest action led to."""
        page = self._tab.window.root.traffic.page
        return page if page and self._acted_at is not None and page.started >= self._acted_at else None

    def begin(self, contexts: list[str | None]) -> None:
        """Call this before input, with the documents that it reaches."""
        if not self._watching:
            self._watching = self._tab.closing.enter_context(ExitStack())
            self._watching.enter_context(self._tab.network.reporting())
        self._frames_acted_in.update(filter(None, contexts))
        self._acted_at, self._busy_since = time.monotonic(), None
        self._are_exchanges_old, self.unanswered = True, []
        self.invalidate()

    def start_page(self) -> None:
        """otto itself is opening a page, so no action's work is left."""
        if self._watching:
            self._watching.close()
        self._watching, self._acted_at, self._busy_since = None, None, None
        self._frames_acted_in.clear()
        self._given_up.clear()
        self.exchanges, self.unanswered = [], []
        self.shows_sign_in = self.sends_unseen = False
        self.invalidate()

    def invalidate(self) -> None:
        """The page may have started something since it was last quiet."""
        self._quiet.clear()

    def note_quiet(self, context: str | None = None, scope: Scope = NORMAL) -> None:
        """Saves asking the page, when another answer has told as much."""
        context = context or self._tab.context
        self._quiet[context] = self._document_in(context), scope

    def settle(self, deadline: Deadline, scope: Scope = NORMAL, context: str | None = None) -> None:
        """Wait until nothing is pending. Fails if time runs out with a request of an action unanswered."""
        while not self.is_settled(deadline, scope, context):
            if not deadline.expired:
                continue
            for each in self.awaited:
                if each["kind"] == "request" and not each["isOfLoad"]:
                    raise still_waiting(each["key"])
            self._give_up(self.awaited, deadline, context)
            return

    def is_settled(
        self,
        deadline: Deadline,
        scope: Scope = NORMAL,
        context: str | None = None,
        seconds: float = _LOOK_SECONDS,
    ) -> bool:
        """Waits for `seconds` at most, unless a page is on its way."""
        deadline.raise_if_cancelled()
        if not scope.with_load and not self.has_acted:
            return True
        tab = self._tab
        window = tab.window
        loading_before = self._loading_for_page()
        if window.top.in_flight:
            tab.await_navigation(window.top.started - 1, deadline)
            self.invalidate()
            return False
        frames = (self._frames_acted_in | {context or ""}) & window.frames.keys()
        self.awaited = []
        for each in sorted(frames | {window.context}, key=window.context.__ne__):
            if not self.is_known_quiet(each, scope):
                self.awaited += self._ask(each, scope, min(seconds, deadline.remaining), deadline)
                if self.awaited:
                    return False
        self.awaited = self._loading_for_page()
        if self.awaited and seconds:
            time.sleep(_TRAFFIC_SECONDS)
        # A script that came while the page was answering may not have run yet.
        if self.awaited or loading_before or window.top.in_flight or tab.window is not window:
            self.invalidate()
            return False
        self._busy_since = None
        return True

    def raise_if_failed(
        self, consequence: str, allowed: tuple[int, ...] = (), *, is_latest: bool = False
    ) -> None:
        """Fail if one of the latest requests did. `consequence` is a sentence on what the page shows."""
        for request in self.unanswered:
            raise still_waiting(request)
        if is_latest and self._are_exchanges_old:
            return
        # That something is not there says nothing about an action that came afterwards.
        for exchange in replies.failures(
            self.exchanges, (*allowed, 404) if self._are_exchanges_old else allowed
        ):
            raise replies.error_for(exchange, consequence)

    def raise_if_skipped(self) -> None:
        """Fail if the page went on to later parts of a list without one that it could not get."""
        for failed in replies.failures(self.exchanges, (404,)):
            address = url_kinds.without_query(failed["url"])
            if any(
                url_kinds.without_query(each["url"]) == address
                for each in self.exchanges
                if each is not failed
            ):
                raise replies.error_for(failed, "")

    def raise_if_page_failed(self) -> None:
        """Fail if the latest action led to an error page."""
        if (page := self.page_opened) and (page.status or 0) >= 400:
            url, pause = page.redirected_to or page.url, page.headers.get("retry-after")
            exchange = Exchange(
                method=page.method, url=url, status=page.status or 0, retryAfter=pause, text=""
            )
            raise replies.error_for(exchange, "The page shows that error.")

    def has_answer_to(self, url: str | None) -> bool:
        """Whether the latest action's request for this address, or any of its requests, succeeded."""
        answered = (
            each for each in self.exchanges if url in (None, each["url"]) and 0 < each["status"] < 400
        )
        return not self._are_exchanges_old and any(answered)

    def is_known_quiet(self, context: str | None = None, scope: Scope = NORMAL) -> bool:
        context = context or self._tab.context
        frame = self._tab.window.frames.get(context)
        if frame is None:
            return True
        if frame.static_document == frame.documents and not (
            self.has_acted or url_kinds.is_sign_in(frame.url)
        ):
            return True
        document, known = self._quiet.get(context, (None, scope))
        return document == self._document_in(context) and known.covers(scope)

    def _document_in(self, context: str) -> int:
        frame = self._tab.window.frames.get(context)
        return frame.documents if frame else -1

    def _ask(self, context: str, scope: Scope, seconds: float, deadline: Deadline) -> list[Pending]:
        tab, document = self._tab, self._document_in(context)
        memory = tab.browser.background_work
        wanted = {
            "timersMs": scope.timers_ms,
            "isExtended": scope.is_extended,
            "withLoad": scope.with_load,
            "ignored": [*memory.of(tab.window.top.url), *self._given_up],
        }
        try:
            report: Report = tab.call(
                "reaction.report",
                wanted,
                1000 * seconds,
                url_kinds.SIGN_IN,
                deadline=deadline.renewed(max(deadline.remaining, _CALL_SECONDS)),
                context=context,
            )
        except DocumentChanged:
            return [Pending(kind="document", key="the next page", ms=0, isOfLoad=True)]
        if report["exchanges"]:
            self.exchanges = ([] if self._are_exchanges_old else self.exchanges) + report["exchanges"]
            self._are_exchanges_old = False
        self.sends += report["sends"]
        self.sends_unseen |= report["sendsUnseen"]
        if context == tab.context:
            self.shows_sign_in = report["showsSignIn"]
        memory.learn(tab.window.top.url, report["learnt"])
        if not report["pending"]:
            self._quiet[context] = document, NORMAL if report["isQuiet"] and NORMAL.covers(scope) else scope
        self._give_up(self._in_vain(report), deadline, context)
        return report["pending"]

    def _in_vain(self, report: Report) -> list[Pending]:
        """What has been waited for so long that it must be background activity."""
        pending = report["pending"]
        if not any(each["kind"] in ("request", "document") for each in pending):
            self._busy_since = self._busy_since or time.monotonic()
            return pending if time.monotonic() - self._busy_since > RESTLESS_SECONDS else []
        self._busy_since = None

        def seconds_for(each: Pending) -> float:
            if each["isOfLoad"]:
                return LOAD_POLL_SECONDS * (2 if report["showsLoading"] else 1)
            is_waiting = report["showsLoading"] or not report["hasDrawn"]
            return float("inf") if is_waiting else ACTION_POLL_SECONDS

        return [each for each in pending if each["ms"] > 1000 * seconds_for(each)]

    def _give_up(self, jobs: list[Pending], deadline: Deadline, context: str | None) -> None:
        if not jobs:
            return
        tab, keys = self._tab, [each["key"] for each in jobs]
        self._given_up.update(keys)
        for each in jobs:
            if each["kind"] != "request":
                tab.warn("The page was still changing when otto stopped waiting for it.")
            elif each["isOfLoad"]:
                tab.warn(f"The page's request {each['key']} was still open when otto stopped waiting for it.")
                tab.browser.background_work.add_long_poll(tab.window.top.url, each["key"])
            else:
                self.unanswered.append(each["key"])
        with suppress(DocumentChanged):
            tab.call("reaction.giveUp", keys, deadline=deadline.renewed(_CALL_SECONDS), context=context)

    def _loading_for_page(self) -> list[Pending]:
        """What the latest action made this document load. A new document counts its own."""
        window, page = self._tab.window, self.page_opened
        if self._acted_at is None or (page and page.status):
            return []
        since = max(self._acted_at, time.monotonic() - ACTION_POLL_SECONDS)
        return [
            Pending(kind="file", key=request.url, ms=0, isOfLoad=False)
            for request in window.root.traffic.all()
            if request.started >= since
            and not request.is_over
            and request.kind in _LOADED_FOR_PAGE
            and request.frame in window.frames
            and (request.kind == "Document" or request.frame in (window.context, *self._frames_acted_in))
            and not url_kinds.is_tracker(request.url, window.top.url)
        ]


def still_waiting(request: str) -> CommandError:
    return CommandError(
        "command_timed_out",
        f"The page was still waiting for an answer to {request} when time ran out.",
    )
