"""The browser as its users see it: started on first need, started again if it dies, and lending out tabs."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from otto_dsl.browser.launch import LaunchOptions
from otto_dsl.deadline import Deadline
from otto_dsl.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.spares import Spares
    from otto_dsl.browser.tab import Tab


def _say(message: str) -> None:
    print(message, file=sys.stderr)


class Session:
    """Safe to share among threads. `announce` tells the person when a browser has to be downloaded."""

    def __init__(self, options: LaunchOptions, announce: Callable[[str], object] = _say) -> None:
        self.options = options
        self._announce = announce
        self._start: _Start | None = None
        self._kept: dict[str, Tab] = {}
        self._blank: Tab | None = None
        self._lock = threading.Lock()
        self._making_blank = threading.Lock()

    @property
    def headless(self) -> bool:
        return self.options.runs_headless

    @property
    def running(self) -> bool:
        return bool(self._start and self._start.is_running)

    @property
    def browser_pid(self) -> int | None:
        """None while no browser runs, and for one on a Grid."""
        spares = self._start.spares if self._start and self._start.is_running else None
        return spares.browser.driver.browser.pid if spares and spares.browser.driver.browser else None

    def start(self, deadline: Deadline) -> None:
        self._started(deadline)

    def close(self) -> None:
        with self._lock:
            start, self._start = self._start, None
        if start:
            start.undo()

    def open_tab(self, deadline: Deadline) -> Tab:
        from otto_dsl.browser.tab import Tab

        start = self._started(deadline)
        spares = start.wait(deadline)
        tab = Tab(spares.browser, spares.take(deadline), spares.give_back)
        while start.news:
            tab.warn(start.news.pop())
        return tab

    @contextmanager
    def blank_tab(self, deadline: Deadline) -> Iterator[Tab]:
        """One empty page for all callers, that has never shown a site."""
        from otto_dsl.browser.tab import Tab

        browser = self._started(deadline).wait(deadline).browser
        with self._making_blank:
            if not self._blank or not self._blank.is_open:
                if self._blank:
                    self._blank.close()
                self._blank = Tab(browser, browser.open_window(deadline), browser.close_window)
            tab = self._blank
        yield tab

    def keep(self, tab: Tab) -> str:
        """Make a tab session of the tab. It lasts until the tab is closed."""
        tab_id = f"tab_{os.urandom(6).hex()}"
        self._kept[tab_id] = tab
        tab.window.root.spoiled = True
        if self._start and self._start.spares:
            self._start.spares.replenish()
        return tab_id

    def tabs(self) -> dict[str, Tab]:
        for tab_id, tab in self._kept.copy().items():
            if not tab.is_open:
                self._kept.pop(tab_id, None)
                tab.close()
        return self._kept.copy()

    def tab(self, tab_id: str) -> Tab:
        if tab := self.tabs().get(tab_id):
            return tab
        raise CommandError("unknown_tab_session", f'No open tab has the id "{tab_id}".')

    def show(self, tab: Tab, deadline: Deadline) -> None:
        """Bring the tab to the person. Its dialogs are theirs until the next command takes its turn."""
        tab.send("browsingContext.activate", {"context": tab.context}, deadline)
        if not self.headless:
            tab.dialogs.leave_to_person()

    def _started(self, deadline: Deadline) -> _Start:
        with self._lock:
            if not self._start or self._start.is_over:
                self._start = _Start(self.options, self._announce, self._start)
            start = self._start
        start.wait(deadline)
        return start


class _Start:
    """One start of the browser. It has a thread of its own, and so outlasts a caller whose time runs out."""

    def __init__(
        self, options: LaunchOptions, announce: Callable[[str], object], last: _Start | None
    ) -> None:
        self.spares: Spares | None = None
        self.news: list[str] = []
        self._announce = announce
        self._error: CommandError | None = None
        self._done = False
        self._waiters: list[threading.Event] = []
        self._thread = threading.Thread(
            target=self._run, args=(options, last), name="otto-start", daemon=True
        )
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return bool(self.spares and not self.spares.browser.connection.lost)

    @property
    def is_over(self) -> bool:
        return self._done and not self.is_running

    def wait(self, deadline: Deadline) -> Spares:
        if not self._done:
            self._waiters.append(done := threading.Event())
            # While the browser starts, this thread has nothing better to do.
            import_module("websockets.sync.client")
            if not self._done:
                deadline.wait(done, "downloading a browser" if self.news else "starting the browser")
        if self.spares:
            return self.spares
        error = self._error or CommandError("browser_start_failed", "The browser did not start.")
        raise CommandError.from_json(error.to_json())

    def undo(self) -> None:
        self._thread.join()
        if self.spares:
            self.spares.browser.quit()

    def _run(self, options: LaunchOptions, last: _Start | None) -> None:
        try:
            if last:
                last.undo()
            self.spares = self._launch(options)
        except CommandError as error:
            self._error = error
        finally:
            self._done = True
            for waiter in self._waiters:
                waiter.set()

    def _launch(self, options: LaunchOptions) -> Spares:
        from otto_dsl.browser.driver import Driver

        driver = Driver(options, self._tell)
        from otto_dsl.browser.running import Browser
        from otto_dsl.browser.spares import Spares

        spares = Spares(Browser(driver))
        spares.browser.chores.append(spares.tend)
        return spares

    def _tell(self, message: str) -> None:
        self.news.append(message)
        with suppress(OSError):
            self._announce(message)
