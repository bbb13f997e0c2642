"""The requests that a list makes for more rows. They tell a slow or broken site from the end of the list."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from contextlib import ExitStack
from urllib.parse import urlsplit

from otto_dsl.browser.connection import Json
from otto_dsl.browser.tab import Tab
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

# Many feeds answer 404 or 400 for the page after their last, so those are no failure.
_REFUSALS = (401, 403, 408, 429)


class Traffic(ExitStack):
    """Hears nothing, and so costs nothing, until `begin`."""

    def __init__(self, tab: Tab, is_own_host: Callable[[str | None], bool], deadline: Deadline) -> None:
        super().__init__()
        self._tab = tab
        self._is_own_host = is_own_host
        self._deadline = deadline
        self._begun = False
        self._pending: set[str] = set()
        self._ended_at = -math.inf
        self._failure: tuple[str, int | None] | None = None

    def begin(self) -> None:
        """Count only the requests made from now on."""
        self._pending.clear()
        self.forget_failures()
        if not self._begun:
            self._begun = True
            handlers = {
                "network.beforeRequestSent": self._started,
                "network.responseCompleted": self._ended,
                "network.fetchError": self._ended,
            }
            self.enter_context(self._tab.network.watching(dict(handlers), self._deadline))

    @property
    def pending(self) -> bool:
        return bool(self._pending)

    @property
    def idle(self) -> float:
        """Seconds since the last request ended."""
        return time.monotonic() - self._ended_at

    def forget_failures(self) -> None:
        self._failure = None

    def raise_if_failed(self) -> None:
        if self._failure:
            url, status = self._failure
            answer = f"was answered with status {status}" if status else "got no answer"
            raise CommandError(
                "http_error" if status else "network_error",
                f"The list stopped short: the page's request for {url} {answer}.",
                details={"url": url, "status": status},
            )

    def _started(self, event: Json) -> None:
        request = event["request"]
        if event.get("navigation") or request.get("initiatorType") in ("fetch", "xmlhttprequest"):
            self._pending.add(request["request"])

    def _ended(self, event: Json) -> None:
        request = event["request"]
        if request["request"] not in self._pending:
            return
        status = event.get("response", {}).get("status")
        if status is None:
            failed = not any(word in event.get("errorText", "") for word in ("ABORTED", "BLOCKED"))
        else:
            failed = status >= 500 or status in _REFUSALS
        if failed and self._is_own_host(urlsplit(request["url"]).hostname):
            self._failure = (request["url"].partition("?")[0], status)
        self._ended_at = time.monotonic()
        self._pending.discard(request["request"])
