"""One use of a window, from `Session.open_tab` until `close`: going to pages, and taking turns."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, cast

from otto_dsl.browser.bidi import cdp, gc, page_rpc
from otto_dsl.browser.bidi.page_rpc import despite_navigation
from otto_dsl.browser.bidi.traffic import Traffic
from otto_dsl.browser.bidi.window import Window
from otto_dsl.browser.tabs import navigation
from otto_dsl.browser.tabs.base_tab import BaseTab
from otto_dsl.browser.tabs.dialogs import Dialogs
from otto_dsl.browser.tabs.network import Network
from otto_dsl.browser.tabs.reaction import Reaction
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.browser import Browser

_TURN_POLL_SECONDS = 0.05


class Location(TypedDict):
    url: str
    title: str


class Tab(BaseTab):
    """Each way to open a page gives that page's HTTP status, if it has one."""

    def __init__(self, browser: Browser, window: Window, give_back: Callable[[Window], object]) -> None:
        super().__init__(browser, window, give_back)
        self.dialogs = Dialogs(browser.connection, self.warn)
        self.network = Network(self, window)
        self.reaction = Reaction(self, self.network)
        # What the run has read from localStorage, by origin and key, for a recording.
        self.storage_read: dict[tuple[str, str], str] = {}
        self._turn = threading.RLock()
        window.on_dialog = self.dialogs.opened
        window.traffic = Traffic()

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

    def navigate(self, url: str, deadline: Deadline) -> int | None:
        # The browser could keep that page, or restore its state.
        if "#" in url or url == self.window.earlier_page:
            self._leave_earlier_page(deadline)
        if self.window.earlier_page:
            gc.collect_between_pages(self.window)
        with self._replacing_earlier_page(), self.reaction.opening(url):
            return navigation.navigate(self.window, url, deadline)

    def back(self, deadline: Deadline) -> int | None:
        with self.reaction.opening(""):
            return navigation.back(self.window, deadline)

    def reload(self, deadline: Deadline) -> int | None:
        with self.reaction.opening(self.window.top.url):
            return navigation.reload(self.window, deadline)

    def location(self, deadline: Deadline) -> Location:
        return cast(
            Location, despite_navigation(lambda: self.call("document.address", deadline=deadline), deadline)
        )

    def run_script(self, body: str, args: Any, deadline: Deadline) -> Any:
        """The body of an async function of `args`, in the page's own world."""
        window, script = self.window, f"async function (args) {{\n{body}\n}}"
        return page_rpc.call_in_page_world(
            window, window.context, "world.runScript", [args], deadline, script
        )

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
        self.switch_to(popups[0], deadline)

    def return_to(self, window: Window) -> None:
        """Drive a window that this tab has driven before."""
        self._window = window
        self.reaction.invalidate()

    def switch_to(self, popup: Window, deadline: Deadline) -> None:
        if popup.cdp_session:
            return self.return_to(popup)
        self._window = popup
        with self._unless_popup_closes():
            cdp.prepare(popup, deadline)
            try:
                navigation.arrive(popup, popup.context, deadline)
            except CommandError as error:
                # In a replay, a popup's first request can leave before it can be held, and finds no host.
                if not (self.network.holds_popups and "NAME_NOT_RESOLVED" in error.details.get("error", "")):
                    raise
                self.reload(deadline)
