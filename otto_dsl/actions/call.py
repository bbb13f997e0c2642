"""What an action is given: its payload, its caller, and the ways to a page."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from otto_dsl.actions.field import Field
from otto_dsl.actions.resources import Resources
from otto_dsl.browser.session.session import Session
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError
from otto_dsl.core.url_passwords import shown_address
from otto_dsl.runtime.request import Caller

if TYPE_CHECKING:
    from otto_dsl.browser.tabs.tab import Tab
    from otto_dsl.language.library.library import Library

# A year: more would overflow the system's timers.
MOST_MS = 365 * 24 * 3600 * 1000

TIMEOUT = {"timeoutMs": Field("integer", "The most time it may take.", 60_000, minimum=1, maximum=MOST_MS)}
TAB = {"tabSessionId": Field("string", "The id of an open tab, from primitive.tab.open."), **TIMEOUT}
PAGE = {"url": Field("string", "A page to open in a temporary tab, in place of tabSessionId."), **TAB}


@dataclass
class Call:
    name: str
    payload: dict[str, Any]
    caller: Caller
    workspace: Resources
    folder: Path  # the caller's current folder
    command_folders: list[Path]

    @cached_property
    def deadline(self) -> Deadline:
        """The caller's, shortened by the payload's `timeoutMs`."""
        return self.caller.deadline.within(self.payload.get("timeoutMs", math.inf) / 1000)

    @property
    def session(self) -> Session:
        return self.workspace.session

    @property
    def library(self) -> Library:
        return library_of(self.command_folders)

    def path(self, field: str) -> Path | None:
        return self.folder / self.payload[field] if self.payload[field] is not None else None

    @contextmanager
    def tab(self) -> Iterator[Tab]:
        """The tab of `tabSessionId`, once it is this call's turn."""
        if not self.payload["tabSessionId"]:
            hint = (
                "Give --tab-session ID. `otto cmd --action primitive.tab.open` opens a tab, and gives its id."
            )
            if self.payload.get("url", "") is None:
                hint = "Give a URL, or --tab-session ID."
            raise CommandError(
                "missing_tab_session", f"{self.name} needs a tab, but none was given.", hint=hint
            )
        with self.using(self.session.tab(self.payload["tabSessionId"])) as tab:
            yield tab

    @contextmanager
    def page(self) -> Iterator[Tab]:
        """The tab of `tabSessionId`, or a temporary one that shows `url`, once it has finished drawing."""
        if self.payload["url"] is None:
            with self.tab() as tab:
                self.settle(tab)
                yield tab
            return
        if self.payload["tabSessionId"]:
            raise CommandError(
                "invalid_payload",
                "Give a URL or a tab session, not both.",
                hint="To move the tab to another page first, use primitive.tab.navigate.",
            )
        url = web_address(self.payload["url"])
        with closing(self.session.open_tab(self.deadline)) as tab, self.using(tab):
            self.visit(tab, url)
            self.settle(tab)
            yield tab

    @contextmanager
    def using(self, tab: Tab) -> Iterator[Tab]:
        with tab.in_turn(self.deadline):
            try:
                yield tab
            finally:
                for warning in tab.take_warnings():
                    self.caller.warn(warning)

    def settle(self, tab: Tab) -> None:
        """For whoever wants all of a page, and can name no part to wait for."""
        from otto_dsl.browser.elements.page import Page

        look = partial(Page(tab).call_with, {}, "loading.looksUnfinished", deadline=self.deadline)
        if Page(tab).once_drawn(look, operator.not_, self.deadline):
            self.caller.warn("The page still seemed to be loading.")

    def visit(self, tab: Tab, url: str) -> None:
        if (status := tab.navigate(url, self.deadline)) and status >= 400:
            self.caller.warn(f"The site answered with status {status}, so this may be an error page.")


def library_of(folders: list[Path]) -> Library:
    from otto_dsl.language.library.library import Library
    from otto_dsl.steps.registry import VERBS

    return Library(folders, VERBS)


def web_address(text: str) -> str:
    """An http(s) URL, as given or made from a bare host. Files and the browser's own pages are refused."""
    url = text.strip()
    if re.match(r"(localhost|127\.0\.0\.1)(:\d+)?([/?#]|$)", url):
        url = f"http://{url}"
    elif re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)", url):
        url = f"https://{url}"
    try:
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and " " not in parts.netloc
            and parts.port != 0
        ):
            return url
    except ValueError:
        pass
    shown = shown_address(text)
    raise CommandError("invalid_url", f'"{shown}" is not a web address.', details={"url": shown})
