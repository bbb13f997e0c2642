"""Which recorded step made the page send which request."""

from __future__ import annotations

import re
import time
from urllib.parse import urlsplit

from otto_dsl.authoring.record.entries import RecordedStep, Sent
from otto_dsl.browser.bidi import urls
from otto_dsl.browser.bidi.events import READING_METHODS, CdpEvent
from otto_dsl.browser.bidi.traffic import Request, Traffic
from otto_dsl.browser.network.interception_options import holds_words
from otto_dsl.browser.network.write_guard import is_graphql_query

# A request that starts later than this after a step is the page's own, unless it holds what was typed.
_REACTION_MS = 3000
_MIN_TYPED_CHARACTERS = 3
_KINDS = ("Document", "XHR", "Fetch")
# Not "list", "query" or "filter": a POST to one of those may create one.
_ASKS = re.compile(
    r"/((search|get|find)([-_][\w-]+|(?-i:[A-Z])\w*)|search|lookup|autocomplete|suggest\w*)/?$", re.I
)


class RequestLog:
    """Times are in milliseconds since 1970, as the page gives them."""

    def __init__(self, traffic: Traffic) -> None:
        self._traffic = traffic
        self._requests: dict[str, Request] = {}
        self._new_pages: list[float] = []
        self._dialogs_closed: list[float] = []
        self._starts: dict[str, float] = {}
        # When a page or a write was last under way, by the monotonic clock.
        self.busy_at = 0.0

    def note_start(self, event: CdpEvent) -> None:
        """On the socket's thread. On a busy computer the event comes much later than the time in it."""
        self._starts.setdefault(event["params"]["requestId"], event["params"]["wallTime"] * 1000)

    def note_new_page(self, began: float) -> None:
        self._new_pages.append(began)

    def note_dialog_closed(self) -> None:
        self._dialogs_closed.append(time.time() * 1000)

    def attribute(self, steps: list[RecordedStep], typed: list[str]) -> None:
        """Give each request to the latest step before it. A step may be reported after its request."""
        self._requests |= {each.id: each for each in self._traffic.all() if each.kind in _KINDS}
        moves = [step for step in steps if "at" in step.gesture]
        for step in moves:
            step.sent = Sent.NOTHING
        for request in self._requests.values():
            started = self._starts.get(request.id, 0)
            if cause := next((step for step in reversed(moves) if _start_of(step) <= started), None):
                sent = self._sent_by(cause, request, started, typed)
                cause.sent = max(cause.sent, sent)
                if not request.is_answered and (sent >= Sent.WRITE or request.kind == "Document"):
                    self.busy_at = time.monotonic()

    def _sent_by(self, step: RecordedStep, request: Request, started: float, typed: list[str]) -> Sent:
        began = _start_of(step)
        is_report = urls.is_tracker(request.url, step.gesture["url"]) or urls.is_usage_report(request.url)
        if is_report or any(began < each < started for each in self._new_pages):
            return Sent.NOTHING
        is_of_link = step.verb == "click" and step.gesture.get("leadsTo") == request.url
        sent = _kind_of(request, typed, is_of_link=is_of_link)
        # The person may take their time over "Are you sure?".
        answers = [each for each in self._dialogs_closed if each < started + _REACTION_MS]
        latest = max([step.gesture["at"], *answers])
        return sent if sent is Sent.TYPED_TEXT or started - latest < _REACTION_MS else Sent.NOTHING


def _start_of(step: RecordedStep) -> float:
    return step.gesture.get("since") or step.gesture.get("move") or step.gesture["at"]


def _kind_of(request: Request, typed: list[str], *, is_of_link: bool) -> Sent:
    if request.method in READING_METHODS:
        goal = request.redirected_to
        is_elsewhere = goal and not (
            goal.startswith(urls.without_query(request.url)) or urls.is_sign_in(goal)
        )
        return Sent.REDIRECTED_LINK if is_of_link and is_elsewhere else Sent.READ
    if is_graphql_query(request) or (_ASKS.search(urlsplit(request.url).path) and request.status != 201):
        return Sent.SEARCH
    has_typed = any(holds_words(request.body, text) for text in typed if len(text) >= _MIN_TYPED_CHARACTERS)
    return Sent.TYPED_TEXT if has_typed else Sent.WRITE
