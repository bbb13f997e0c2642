"""One start of the browser. It has a thread of its own, so it goes on if a caller's time runs out."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.session.window_pool import WindowPool
    from otto_dsl.browser.tabs.browser import Browser

_HEAD_START_SECONDS = 0.15


class Start:
    def __init__(self, options: LaunchOptions, announce: Callable[[str], object], last: Start | None) -> None:
        self.pool: WindowPool | None = None
        self._notices: list[str] = []
        self._announce = announce
        self._error = CommandError("browser_start_failed", "The browser did not start.")
        self._ended: Future[None] = Future()
        self._thread = threading.Thread(
            target=self._run, args=(options, last), name="otto-start", daemon=True
        )
        self._thread.start()

    @property
    def running_browser(self) -> Browser | None:
        return self.pool.browser if self.pool and not self.pool.browser.connection.lost else None

    @property
    def is_over(self) -> bool:
        return self._ended.done() and not self.running_browser

    def wait(self, deadline: Deadline) -> WindowPool:
        if not self._ended.done():
            # Each caller has an event of its own, since cancelling a wait sets the event.
            done = threading.Event()
            self._ended.add_done_callback(lambda _: done.set())
            # These load while the browser starts. Any sooner, they would slow the thread that starts it.
            if not done.wait(min(_HEAD_START_SECONDS, deadline.remaining)):
                for module in ("websockets.sync.client", "otto_dsl.browser.session.window_pool"):
                    import_module(module)
            deadline.wait(done, "downloading a browser" if self._notices else "starting the browser")
        if self.pool:
            return self.pool
        raise CommandError.from_json(self._error.to_json())

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def undo(self) -> None:
        self._thread.join()
        if self.pool:
            self.pool.browser.quit()

    def _run(self, options: LaunchOptions, last: Start | None) -> None:
        try:
            if last:
                last.undo()
            self.pool = self._launch(options)
        except CommandError as error:
            self._error = error
        finally:
            self._ended.set_result(None)

    def _launch(self, options: LaunchOptions) -> WindowPool:
        from otto_dsl.browser.process.driver import Driver

        driver = Driver(options, self._tell)
        from otto_dsl.browser.session.window_pool import WindowPool
        from otto_dsl.browser.tabs.browser import Browser

        pool = WindowPool(Browser(driver))
        pool.browser.periodic_tasks.append(pool.maintain)
        return pool

    def _tell(self, message: str) -> None:
        self._notices.append(message)
        with suppress(OSError):
            self._announce(message)
