"""One running browser: its driver, its socket, its windows, and the heartbeat that checks on it."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

import psutil

from otto_dsl.browser.bidi import bundler, cdp, traffic, urls
from otto_dsl.browser.bidi.body_collector import Collector
from otto_dsl.browser.bidi.events import CdpEvent, ContextEvent, DialogEvent
from otto_dsl.browser.bidi.gc import DriverGarbageCollector
from otto_dsl.browser.bidi.traffic import Traffic
from otto_dsl.browser.bidi.window import CLOSED, CRASHED, Window
from otto_dsl.browser.process import processes
from otto_dsl.browser.process.connection import BROWSER_ENDED, Handler, Reply
from otto_dsl.browser.process.driver import Driver
from otto_dsl.browser.tabs import dialogs
from otto_dsl.browser.tabs.background_work import BackgroundWork
from otto_dsl.browser.tabs.idle_connections import HIDE_FROM_PAGE, IdleConnections
from otto_dsl.core import clock
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.shared_dict import SharedDict

_HEARTBEAT_SECONDS = 0.5
# A large reply holds up the socket, and with it the heartbeat.
_SILENCE_SECONDS = 60
# A hub keeps the socket open when its node dies, and no process of ours can tell.
_GRID_SILENCE_SECONDS = 12
_SETUP_SECONDS = 60
_BACKGROUND_TAB = {"type": "tab", "background": True}
_TOP_LEVEL = ("browsingContext.getTree", {"maxDepth": 0})


class Browser:
    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.background_work = BackgroundWork()
        # Called with each heartbeat. They must not wait.
        self.periodic_tasks = [DriverGarbageCollector(driver.connection).collect_if_due]
        # By the context of the window itself, and of each frame in it.
        self._windows = SharedDict[str, Window]()
        self._last_completed: Any = None
        # The tab that the browser starts with is never lent or closed. When that tab closes, the driver
        # attaches to every other, and answers nothing more for as long as one of their pages is busy.
        self._anchor: Window
        self.idle_connections = IdleConnections(self._open_anchor)
        self._ended = threading.Event()
        self._quit = threading.Event()
        self._driver_page: psutil.Process | None = None
        self.connection = driver.connection
        self.connection.on_lost = self._on_lost
        self.collector = Collector(self.connection)
        threading.Thread(target=self._watch, name="otto-heartbeat", daemon=True).start()
        try:
            self.first_window = self._set_up(Deadline(_SETUP_SECONDS))
        except CommandError:
            self.quit()
            raise

    @property
    def windows(self) -> list[Window]:
        return [window for context, window in self._windows.copy().items() if context == window.context]

    def window_of(self, context: str | None) -> Window | None:
        return self._windows.get(context or "")

    def notice_if_dead(self) -> None:
        """A command that comes before the next heartbeat must not be given a dead browser."""
        if self._has_lost_a_process() and not self._answers():
            self.connection.close(BROWSER_ENDED)

    def open_window(self, deadline: Deadline, user_context: str = "default") -> Window:
        """A window, not a tab: a tab in the background draws two frames a second."""
        wanted = {"type": "window", "background": True, "userContext": user_context}
        return self._adopt(
            self.connection.send("browsingContext.create", wanted, deadline)["context"], deadline
        )

    def new_user_context(self, deadline: Deadline) -> str:
        """Cookies and storage that no other window shares, and that never reach the disk."""
        user_context: str = self.connection.send("browser.createUserContext", {}, deadline)["userContext"]
        for reply in self._allow_downloads(browserContextId=user_context):
            reply.result(deadline)
        return user_context

    def catch_up(self, deadline: Deadline) -> None:
        """Return once every event that the driver has already sent has been handled."""
        self.connection.send(*_TOP_LEVEL, deadline)

    def shows_a_persons_page(self, deadline: Deadline) -> bool:
        tabs = self.connection.send(*_TOP_LEVEL, deadline)["contexts"]
        return any(
            tab["url"].startswith("http") and self.window_of(tab["context"]) in (None, self._anchor)
            for tab in tabs
        )

    def close_window(self, window: Window) -> None:
        for member in reversed(window.family):
            member.fail(CLOSED)
            self.connection.post("browsingContext.close", {"context": member.context})

    def quit(self) -> None:
        """Returns once every process has ended, and the profile is free."""
        self.connection.close(("browser_crashed", "The browser was stopped."))
        self._quit.wait()

    def _set_up(self, deadline: Deadline) -> Window:
        handlers: dict[str, Handler] = {
            "browsingContext.contextCreated": self._on_created,
            "browsingContext.contextDestroyed": self._on_destroyed,
            "browsingContext.navigationStarted": partial(self._on_navigation, Window.navigation_started),
            "browsingContext.navigationCommitted": partial(self._on_navigation, Window.navigation_committed),
            "browsingContext.downloadWillBegin": self._on_download,
            "browsingContext.userPromptOpened": self._on_dialog,
            # BiDi has no event for a crash, or for a navigation that brings no page.
            "goog:cdp.Inspector.targetCrashed": self._on_crashed,
            "goog:cdp.Page.frameStoppedLoading": self._on_stopped,
        }
        self.connection.on("network.responseCompleted", self._note_completed)
        self.connection.on("network.fetchError", self._complete_error)
        tracker = bundler.caller("tracker.install", in_page_world=True, more=bundler.literals(urls.TRACKER))
        preload = f"() => {{ {HIDE_FROM_PAGE}; ({tracker})() }}"
        replies = [
            self.connection.subscribe(handlers),
            traffic.track(self.connection, self._traffic_of, lambda: [each.traffic for each in self.windows]),
            self.connection.post("script.addPreloadScript", {"functionDeclaration": preload}),
            *self._allow_downloads(),
        ]
        tree = self.connection.post(*_TOP_LEVEL)
        first = self.connection.send("browsingContext.create", {"type": "tab"}, deadline)["context"]
        for reply in replies:
            reply.result(deadline)
        contexts = (each["context"] for each in tree.result(deadline)["contexts"])
        self._anchor = self._register(next(context for context in contexts if context != first))
        return self._adopt(first, deadline)

    def _open_anchor(self, deadline: Deadline) -> Window:
        """The person may have closed it."""
        if self._anchor.failure:
            created = self.connection.send("browsingContext.create", _BACKGROUND_TAB, deadline)
            self._anchor = self._register(created["context"])
        return self._anchor

    def _allow_downloads(self, **where: str) -> list[Reply]:
        """Each file gets a name of its own. With BiDi's command, two downloads could overwrite each other."""
        if not self.driver.downloads or self.driver.node:
            return []
        how = {"behavior": "allowAndName", "downloadPath": str(self.driver.downloads), "eventsEnabled": True}
        return [cdp.post_to_browser(self.connection, "Browser.setDownloadBehavior", how | where)]

    def _traffic_of(self, context: str) -> tuple[Traffic, bool] | None:
        window = self.window_of(context)
        return (window.root.traffic, context == window.context) if window else None

    def _register(self, context: str) -> Window:
        window = self._windows[context] = Window(self.connection, context)
        return window

    def _adopt(self, context: str, deadline: Deadline) -> Window:
        window = self._register(context)
        cdp.prepare(window, deadline)
        if self.driver.is_headless:
            cdp.fill_screen(window, deadline)
        return window

    def _on_created(self, event: ContextEvent) -> None:
        context = event["context"]
        if around := self.window_of(event.get("parent")):
            around.add_frame(context, event["url"])
            self._windows[context] = around
        elif opener := self.window_of(event.get("originalOpener")):
            self._windows[context] = popup = Window(self.connection, context, opener)
            opener.popups.append(popup)
            opener.dirty = True
            opener.notify()

    def _on_destroyed(self, event: ContextEvent) -> None:
        context = event["context"]
        window = self._windows.pop(context)
        if window and context == window.context:
            window.fail(CLOSED)
        elif window:
            window.remove_frame(context)
        for child in event.get("children") or ():
            self._on_destroyed(child)

    def _on_navigation(self, note: Callable[[Window, str, str], None], event: ContextEvent) -> None:
        if window := self.window_of(event["context"]):
            note(window, event["context"], event["url"])

    def _on_download(self, event: ContextEvent) -> None:
        if window := self.window_of(event["context"]):
            window.navigation_ended(event["context"])

    def _on_stopped(self, event: CdpEvent) -> None:
        if window := self.window_of(context := event["params"]["frameId"]):
            window.loading_stopped(context)

    def _on_crashed(self, event: CdpEvent) -> None:
        for window in self.windows:
            if window.cdp_session == event["session"]:
                window.fail(CRASHED)

    def _on_dialog(self, dialog: DialogEvent) -> None:
        """A window that otto does not know is the person's own, and so are its dialogs."""
        if window := self.window_of(dialog["context"]):
            if window.root.on_dialog:
                window.root.on_dialog(dialog)
            else:
                dialogs.answer(self.connection, dialog)

    def _note_completed(self, event: Any) -> None:
        self._last_completed = event

    def _complete_error(self, event: dict[str, Any]) -> None:
        """A response that breaks off is first reported as completed. Its error event then has only its id."""
        completed = self._last_completed
        if completed and completed["request"]["request"] == event["request"]["request"]:
            event.update(context=completed["context"], request=completed["request"])

    def _on_lost(self) -> None:
        self._ended.set()
        for window in self.windows:
            window.notify()

    def _watch(self) -> None:
        """The socket stays open when the browser dies, and a Grid ends a session that says nothing."""
        try:
            # The driver answers BiDi from a hidden page, and says nothing if that crashes.
            self._driver_page = processes.drivers_renderer(self.driver.browser)
            while not self._ended.wait(_HEARTBEAT_SECONDS) and self._answers():
                self._run_periodic_tasks()
        finally:
            self.connection.close(BROWSER_ENDED)
            try:
                self.driver.quit()
            finally:
                self._quit.set()

    def _run_periodic_tasks(self) -> None:
        for task in self.periodic_tasks:
            try:
                task()
            except Exception:
                # A bug in a task must not end the browser for every run.
                logging.getLogger(__name__).exception("A periodic task failed")

    def _answers(self) -> bool:
        beat, sent = self.connection.post(*_TOP_LEVEL), clock.now()
        max_silence = _SILENCE_SECONDS if self.driver.browser else _GRID_SILENCE_SECONDS
        while not beat.arrives_within(_HEARTBEAT_SECONDS):
            silence = clock.now() - max(sent, self.connection.last_received)
            if silence > max_silence or self._has_lost_a_process():
                return False
        if beat.succeeded and self._driver_page and not processes.is_alive(self._driver_page):
            self._driver_page = None
        return beat.succeeded

    def _has_lost_a_process(self) -> bool:
        return not all(map(processes.is_alive, filter(None, (self.driver.browser, self._driver_page))))
