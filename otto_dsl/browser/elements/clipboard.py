"""What a page copies. It is caught in the page, so it needs no permission and no real clipboard."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from otto_dsl.browser.tabs import all_frames
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_COPY_SECONDS = 10
_ANSWER_SECONDS = 3


class Copied:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self._texts: list[str] = []
        self._real_clipboard_changed = False

    def on_message(self, message: dict[str, str]) -> None:
        if "text" in message:
            self._texts.append(message["text"])
        else:
            self._real_clipboard_changed = True

    def text(self, deadline: Deadline, wait_for_permission: bool = False) -> str:
        """A page that has kept the browser's own function is not caught, and fills the real clipboard."""
        window = self._tab.window
        window.wait_until(lambda: self._texts or self._real_clipboard_changed, deadline.within(_COPY_SECONDS))
        if self._texts:
            return self._texts[-1]
        permission = self._tab.call("clipboard.permission", deadline=deadline.renewed(_ANSWER_SECONDS))
        if permission == "prompt" and wait_for_permission:
            permission = self._ask_person(deadline)
        if permission == "prompt":
            message = (
                "The page's copy could not be caught, and you have not yet let the site read the clipboard."
            )
            raise CommandError("clipboard_permission_prompt_pending", message)
        if permission == "denied":
            message = "The page's copy could not be caught, and the site may not read the clipboard."
            raise CommandError("clipboard_permission_denied", message)
        # What is there now is whatever the person last copied, which otto must not read.
        if not self._real_clipboard_changed:
            raise CommandError("nothing_copied", "The page copied nothing.")
        return str(self._tab.call("clipboard.read", deadline=deadline.renewed(_ANSWER_SECONDS)))

    def _ask_person(self, deadline: Deadline) -> str:
        self._tab.send("browsingContext.activate", {"context": self._tab.context}, deadline)
        try:
            return str(self._tab.call("clipboard.askPermission", deadline=deadline))
        except CommandError as error:
            if error.code != "command_timed_out":
                raise
            return "prompt"


@contextmanager
def capture(tab: Tab, deadline: Deadline) -> Iterator[Copied]:
    copied, end = Copied(tab), os.urandom(8).hex()
    with all_frames.preloading(
        tab, "clipboard.capture", end, deadline=deadline, on_message=copied.on_message
    ):
        try:
            yield copied
        finally:
            with suppress(CommandError):
                all_frames.call(tab, "clipboard.release", end, deadline=deadline.renewed(_ANSWER_SECONDS))
