"""Closing the browser's idle connections, so that a write goes out on a new one and is never sent again."""

import threading
import time
from collections.abc import Callable

from otto_dsl.browser.bidi import bundler
from otto_dsl.browser.bidi.traffic import Request
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.process.connection import Refused
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

SOCKETS_PAGE = "chrome://net-internals/"
# The flag --enable-net-benchmarking gives this to every page. Only otto's sandbox may keep it.
HIDE_FROM_PAGE = "delete globalThis.chrome?.benchmarking"
# How long a write is held for the answer to the one before it.
_ANSWER_SECONDS = 10
_POLL_SECONDS = 0.005


class IdleConnections:
    """The browser's page for network problems closes just the idle ones. Where a policy blocks that page,
    `closeConnections` is used. It also ends the HTTP/2 requests under way, so writes then take turns.
    """

    def __init__(self, own_tab: Callable[[Deadline], Window]) -> None:
        self.page_is_blocked = False
        self._own_tab = own_tab
        self._opening = threading.Lock()
        self._turn = threading.Lock()
        self._last_write: Request | None = None

    def close(self, deadline: Deadline, before: Request | None = None) -> None:
        with self._opening:
            tab = self._own_tab(deadline)
            self._open_page(tab, deadline)
        if not self.page_is_blocked:
            _evaluate(tab, "chrome.send('closeIdleSockets')", deadline)
            return
        with self._turn:
            waiting = deadline.within(_ANSWER_SECONDS)
            while self._last_write and not self._last_write.is_over and not waiting.expired:
                time.sleep(_POLL_SECONDS)
            _evaluate(tab, "chrome.benchmarking.closeConnections()", deadline, sandbox=bundler.SANDBOX)
            self._last_write = before

    def _open_page(self, tab: Window, deadline: Deadline) -> None:
        if not self.page_is_blocked:
            try:
                _show(tab, f"{SOCKETS_PAGE}#sockets", deadline)
                return
            except Refused as refusal:
                if "ERR_BLOCKED_BY_ADMINISTRATOR" not in refusal.text:
                    raise
                self.page_is_blocked = True
        _show(tab, "about:blank", deadline)


def _show(tab: Window, url: str, deadline: Deadline) -> None:
    if tab.top.in_flight or tab.top.url != url:
        wanted = {"context": tab.context, "url": url, "wait": "interactive"}
        tab.send("browsingContext.navigate", wanted, deadline)


def _evaluate(tab: Window, expression: str, deadline: Deadline, **target: str) -> None:
    script = {"expression": expression, "awaitPromise": False, "target": {"context": tab.context, **target}}
    if tab.send("script.evaluate", script, deadline)["type"] != "success":
        raise CommandError("browser_error", "The browser could not close its idle connections.")
