"""Answering a tab's requests from a recording."""

import re
import threading
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from otto_dsl.browser.bidi import cdp
from otto_dsl.browser.bidi.events import Headers, NetworkEvent
from otto_dsl.browser.har import format as har_format
from otto_dsl.browser.har.format import Exchange, cookie_pairs
from otto_dsl.browser.har.matcher import Matcher
from otto_dsl.browser.har.sanitizer import restored
from otto_dsl.browser.tabs import all_frames, network
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core.deadline import Deadline

_EXPIRES = re.compile(r";\s*expires=([^;]*)", re.IGNORECASE)
# What a page can do without: a miss of one of these is not why a run fails.
_OPTIONAL_FILES = ("image", "font", "audio", "video", "media")


class Replayer:
    """For the tabs of `Session.for_replay`. `missed` has each unrecorded `method` and `url`."""

    def __init__(self, path: Path, given: str = "") -> None:
        self._recording = restored(har_format.read(path), given)
        self._matcher = Matcher(self._recording)
        self._signing_in = threading.Lock()
        self._is_signed_in = False
        self.now = self._recording.now
        self.missed: list[dict[str, str]] = []

    def attach(self, tab: Tab, deadline: Deadline) -> None:
        tab.network.bypass_service_workers(deadline)
        then = (1000 * self.now.timestamp(), self._recording.storage)
        for part in (
            tab.network.holding("beforeRequestSent", partial(self._answer, tab), deadline, popups=True),
            all_frames.preloading(tab, "replay_clock.restore", *then, deadline=deadline),
        ):
            tab.closing.enter_context(part)
        with self._signing_in:
            if not self._is_signed_in:
                self._set_first_cookies(tab, deadline)
                self._is_signed_in = True

    def _answer(self, tab: Tab, event: NetworkEvent) -> bool:
        if event.is_preflight:
            tab.network.answer(event, 204, network.with_cors(event, []))
            return True
        exchange = self._matcher.find(event.method, event.address, event.body)
        if exchange and exchange.status and exchange.body is not None:
            headers = _headers_for_today(exchange)
            headers = network.with_cors(event, headers) if event.header("origin") else headers
            tab.network.answer(event, exchange.status, headers, exchange.body)
            return True
        miss = {"method": event.method, "url": event.address}
        is_needed = event.destination not in _OPTIONAL_FILES and not event.address.endswith("/favicon.ico")
        if is_needed and (not exchange or exchange.status) and miss not in self.missed:
            self.missed.append(miss)
        tab.network.fail(event)
        return True

    def _set_first_cookies(self, tab: Tab, deadline: Deadline) -> None:
        """Those that the browser had before the recording began. A page may read them, as stand-ins."""
        seen: set[tuple[str | None, str]] = set()
        set_later: set[str] = set()
        replies = []
        for exchange in self._recording.exchanges:
            address = urlsplit(exchange.url)
            for name, value in cookie_pairs(dict(exchange.request_headers).get("cookie", "")):
                if name not in set_later and (address.hostname, name) not in seen:
                    seen.add((address.hostname, name))
                    cookie = {"url": f"{address.scheme}://{address.netloc}/", "name": name, "value": value}
                    replies.append(cdp.post(tab.window, "Network.setCookie", cookie))
            set_later |= {value.partition("=")[0] for name, value in exchange.headers if name == "set-cookie"}
        for reply in replies:
            reply.arrives_within(deadline.remaining)


def _headers_for_today(exchange: Exchange) -> Headers:
    """A cookie that was fresh when it was recorded must not have expired since."""

    def unless_fresh(expiry: re.Match[str]) -> str:
        with suppress(ValueError):
            if parsedate_to_datetime(expiry[1].replace("-", " ")).timestamp() > exchange.started.timestamp():
                return ""
        return expiry[0]

    return [
        (name, _EXPIRES.sub(unless_fresh, value) if name == "set-cookie" else value)
        for name, value in exchange.headers
    ]
