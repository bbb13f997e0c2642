"""One use of a window, from `Session.open_tab` until `close`."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any

from otto_dsl.browser.bidi import bundler, page_rpc
from otto_dsl.browser.bidi import cdp as chromium
from otto_dsl.browser.bidi.page_rpc import Channel, DocumentChanged, Handle
from otto_dsl.browser.bidi.traffic import Traffic
from otto_dsl.browser.bidi.urls import origin_of
from otto_dsl.browser.bidi.window import CLOSED, Window
from otto_dsl.browser.process.connection import Handler, Json
from otto_dsl.browser.tabs import navigation
from otto_dsl.browser.tabs.dialogs import Dialogs
from otto_dsl.browser.tabs.network import Network
from otto_dsl.browser.tabs.reaction import Reaction
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.browser import Browser

__all__ = ["DocumentChanged", "Handle", "Tab"]

# Commands that leave nothing in a window but what cleaning undoes. After any other it is not reused.
_HARMLESS = ("input.", "Input.", "storage.", "Storage.")
_MAX_WARNINGS = 20
_TURN_POLL_SECONDS = 0.05


class Tab:
    def __init__(self, browser: Browser, window: Window, give_back: Callable[[Window], object]) -> None:
        self.browser = browser
        self.status: int | None = None
        self.dialogs = Dialogs(browser.connection, self.warn)
        self.network = Network(self, window)
        self.reaction = Reaction(self)
        # The address that otto last opened itself.
        self.asked_for = ""
        # By origin and key, for a recording.
        self.storage_read: dict[str, dict[str, str]] = {}
        # What must be undone when the tab closes.
        self.closing = ExitStack()
        self._window = window
        self._give_back = give_back
        self._closed = False
        self._warnings: list[str] = []
        self._turn = threading.RLock()
        self._lock = threading.Lock()
        window.on_dialog = self.dialogs.opened
        window.traffic = Traffic()

    @property
    def window(self) -> Window:
        """The window being driven. When a popup closes itself, that is its opener again."""
        if self._closed:
            raise CommandError(*CLOSED)
        while self._window.failure == CLOSED and self._window.opener:
            self._window = self._window.opener
        return self._window

    @property
    def context(self) -> str:
        return self.window.context

    @property
    def is_open(self) -> bool:
        return not (self._closed or self.browser.connection.lost or self.window.failure)

    @property
    def has_cdp(self) -> bool:
        return self.browser.has_cdp

    @property
    def documents(self) -> int:
        """Goes up whenever a new document replaces the page."""
        return self.window.top.documents

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
        root = self._window.root
        self.closing.close()
        root.on_dialog = None
        self.browser.connection.abandon(root, CLOSED)
        self._give_back(root)

    @contextmanager
    def in_turn(self, deadline: Deadline) -> Iterator[None]:
        while not self._turn.acquire(timeout=min(deadline.remaining, _TURN_POLL_SECONDS)):
            deadline.check("waiting for the tab, which another command is using")
        try:
            self.dialogs.take_back()
            self.reaction.invalidate()
            yield
        finally:
            self._turn.release()

    def warn(self, message: str) -> None:
        if message not in self._warnings and len(self._warnings) < _MAX_WARNINGS:
            self._warnings.append(message)

    def take_warnings(self) -> list[str]:
        warnings, self._warnings = self._warnings, []
        return warnings

    def send(self, method: str, params: Json, deadline: Deadline) -> Any:
        self.window.dirty |= not method.startswith(_HARMLESS)
        return self.window.send(method, params, deadline)

    def cdp(self, method: str, params: Json, deadline: Deadline) -> Any:
        self.window.dirty |= not method.startswith(_HARMLESS)
        return chromium.send(self.window, method, params, deadline)

    @contextmanager
    def listening(self, handlers: dict[str, Handler], deadline: Deadline) -> Iterator[None]:
        """Hear BiDi events of this tab, its frames and its popups. A handler must never wait."""
        root, connection = self.window.root, self.browser.connection

        def if_ours(handler: Handler) -> Handler:
            def handle(event: Json) -> None:
                window = self.browser.window_of(chromium.context_of(event))
                if window and window.root is root:
                    handler(event)
                    window.notify()

            return handle

        with ExitStack() as stack:
            for event, handler in handlers.items():
                stack.enter_context(connection.handling(event, if_ours(handler)))
            subscription = root.send("session.subscribe", {"events": list(handlers)}, deadline)[
                "subscription"
            ]
            stack.callback(connection.post, "session.unsubscribe", {"subscriptions": [subscription]})
            yield

    def navigate(self, url: str, deadline: Deadline) -> None:
        with self._opening(url):
            self.status = navigation.navigate(self.window, url, deadline)

    def back(self, deadline: Deadline) -> None:
        with self._opening(""):
            self.status = navigation.back(self.window, deadline)

    def reload(self, deadline: Deadline) -> None:
        with self._opening(self.window.top.url):
            self.status = navigation.reload(self.window, deadline)

    @contextmanager
    def _opening(self, url: str) -> Iterator[None]:
        self.asked_for = url
        with self.network.hearing_page():
            self.reaction.start_page()
            yield

    @property
    def page_headers(self) -> dict[str, str]:
        """Those that the latest page came with."""
        page = self.window.root.traffic.page
        return page.headers if page else {}

    def navigation_mark(self) -> int:
        return self.window.navigations

    def await_navigation(self, mark: int, deadline: Deadline, context: str | None = None) -> None:
        """After input that made the page, or a frame, start to leave: wait for what comes in its place."""
        with self._unless_popup_closes():
            status = navigation.follow(self.window, context or self.context, mark, deadline)
            if status and context in (None, self.context):
                self.status = status

    def call(self, function: str, *arguments: Any, deadline: Deadline, context: str | None = None) -> Any:
        """Run "module.function" of the page runtime in the sandbox, and give its JSON result."""
        with self._unless_popup_closes():
            return page_rpc.call(self.window, context or self.context, function, arguments, deadline)
        raise DocumentChanged

    def call_for_handle(
        self, function: str, *arguments: Any, deadline: Deadline, context: str | None = None
    ) -> Json:
        return page_rpc.call_for_handle(self.window, context or self.context, function, arguments, deadline)

    def run_in_page_world(self, function: str, *arguments: Any, deadline: Deadline) -> Any:
        return page_rpc.call_in_page_world(self.window, self.context, function, arguments, deadline)

    def run_script(self, body: str, args: Any, deadline: Deadline) -> Any:
        """The body of an async function of `args`, in the page's own world."""
        script = f"async function (args) {{\n{body}\n}}"
        return page_rpc.call_in_page_world(
            self.window, self.context, "world.runScript", [args], deadline, script
        )

    @contextmanager
    def preloading(
        self,
        function: str,
        on_message: Callable[[Any], object],
        deadline: Deadline,
        *arguments: Any,
        in_page_world: bool = False,
    ) -> Iterator[None]:
        """Call `function(send, *arguments)` in each document, present and future. `send` takes JSON text."""
        window, channel = self.window, Channel(os.urandom(8).hex())

        def hear(event: Json) -> None:
            if event["channel"] == channel.name:
                on_message(page_rpc.parse(event["data"]["value"]))

        more = ", ".join(json.dumps(json.dumps(argument)) for argument in arguments)
        script = {
            "functionDeclaration": bundler.caller(
                function, "answer", carrying=True, in_page_world=in_page_world, more=more
            ),
            "arguments": [page_rpc.encoded(channel)],
            "contexts": [window.context],
        } | ({} if in_page_world else {"sandbox": bundler.SANDBOX})
        with self.listening({"script.message": hear}, deadline):
            added = self.send("script.addPreloadScript", script, deadline)
            try:
                self.call_in_every_frame(
                    function, channel, *arguments, deadline=deadline, in_page_world=in_page_world
                )
                yield
            finally:
                window.post("script.removePreloadScript", added)

    def call_in_every_frame(
        self, function: str, *arguments: Any, deadline: Deadline, in_page_world: bool = False
    ) -> None:
        call = page_rpc.call_in_page_world if in_page_world else page_rpc.call
        for context in {self.context, *self.window.frames.copy()}:
            with suppress(DocumentChanged):
                call(self.window, context, function, arguments, deadline)

    def location(self, deadline: Deadline) -> dict[str, str]:
        return dict(self._read(lambda: self.call("document.address", deadline=deadline)))

    def cookie(self, name: str, deadline: Deadline) -> str | None:
        """The cookie that the page's own address would be sent, even if scripts may not read it."""
        cookies = chromium.cookies_for(self.window, self.location(deadline)["url"], deadline)
        return next((cookie["value"] for cookie in cookies if cookie["name"] == name), None)

    def read_storage(self, key: str, deadline: Deadline) -> Any:
        value = self._read(lambda: self.call("document.stored", key, deadline=deadline))
        if value is not None:
            self.storage_read.setdefault(origin_of(self.window.top.url) or "", {}).setdefault(key, value)
        return value

    def read_window(self, path: str, deadline: Deadline) -> Any:
        return self._read(lambda: self.run_in_page_world("world.valueAt", path, deadline=deadline))

    def failed_requests(self, deadline: Deadline) -> list[Json]:
        """The `url` and `status` (None without an answer) of this document's requests that failed."""
        return list(self._read(lambda: self.call("document.failedRequests", deadline=deadline)))

    def screenshot(
        self,
        deadline: Deadline,
        full_page: bool = False,
        format: str = "png",
        quality: int = 80,
        clip: dict[str, float] | None = None,
        scale: float = 1,
    ) -> bytes:
        """`clip` is a box in the document."""
        kind = {"format": format} | ({"quality": quality} if format == "jpeg" else {})
        return chromium.screenshot(self.window, kind, deadline, full_page=full_page, clip=clip, scale=scale)

    def emulate_focus(self, deadline: Deadline) -> None:
        chromium.emulate_focus(self.window, deadline)

    def answering_dialogs(self, accept: bool, text: str | None = None) -> AbstractContextManager[None]:
        return self.dialogs.answering(accept, text)

    @contextmanager
    def following_popup(self, deadline: Deadline) -> Iterator[None]:
        """After the block, this tab drives the popup that the block opened."""
        opener = self.window
        before = len(opener.popups)
        yield
        popups = opener.wait_until(lambda: opener.popups[before:], deadline)
        if not popups:
            raise CommandError(
                "popup_not_opened", "No new tab or window opened.", hint="Leave out `popup: true`."
            )
        self.drive(popups[0], deadline)

    def drive(self, popup: Window, deadline: Deadline) -> None:
        self._window = popup
        with self._unless_popup_closes():
            self.browser.prepare(popup, deadline)
            try:
                self.status = navigation.arrive(popup, popup.context, deadline)
            except CommandError as error:
                # In a replay, a popup's first request can leave before it can be held, and finds no host.
                if not (self.network.holds_popups and "NAME_NOT_RESOLVED" in error.details.get("error", "")):
                    raise
                self.reload(deadline)

    @contextmanager
    def _unless_popup_closes(self) -> Iterator[None]:
        """A popup that has done its job closes itself, which is no failure."""
        window = self.window
        try:
            yield
        except CommandError as error:
            if error.code != "tab_closed" or not window.opener or self._closed:
                raise
            window.fail(CLOSED)

    def _read(self, look: Callable[[], Any]) -> Any:
        """Look again if a navigation cuts the look off. Its deadline ends the loop."""
        while True:
            with suppress(DocumentChanged):
                return look()
