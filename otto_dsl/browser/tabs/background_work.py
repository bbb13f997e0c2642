"""Remembers the work that pages do after loading for no visible result, so that otto need not wait for it."""

import re
import threading
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from otto_dsl.browser.bidi.urls import origin_of

# A request that was only slow must not be taken for a long poll for ever.
_REMEMBERED_SECONDS = 600
_MAX_PLACES = 500
_MAX_KEYS = 200


class BackgroundWork:
    """Work is known by the keys that page/activity/jobs.js gives it. Safe to share among threads."""

    def __init__(self) -> None:
        # By place and key: until when the work is ignored. 0 for work that has been seen to matter.
        self._places: dict[str, dict[str, float]] = {}
        self._lock = threading.Lock()

    def of(self, url: str) -> list[str]:
        now = time.monotonic()
        with self._lock:
            known = self._places.get(origin_of(url) or "", {}) | self._places.get(_folder_of(url), {})
        return [key for key, until in known.items() if until > now]

    def add_long_poll(self, url: str, key: str) -> None:
        self._note(origin_of(url) or "", key, False)

    def learn(self, url: str, did_something: Mapping[str, bool]) -> None:
        for key, has_acted in did_something.items():
            self._note(_folder_of(url), key, has_acted)

    def _note(self, place: str, key: str, matters: bool) -> None:
        with self._lock:
            if place not in self._places and len(self._places) >= _MAX_PLACES:
                del self._places[next(iter(self._places))]
            known = self._places.setdefault(place, {})
            if key in known or len(known) < _MAX_KEYS:
                known[key] = 0 if matters or known.get(key) == 0 else time.monotonic() + _REMEMBERED_SECONDS


def _folder_of(url: str) -> str:
    """The same for pages that are likely to be of one kind, such as /orders/1/view and /orders/2/view."""
    path = urlsplit(url).path.rstrip("/")
    numbered = re.sub(r"[^/]*\d[^/]*", "*", path)
    is_named = numbered == path and path.count("/") > 1
    return f"{origin_of(url)}{path.rpartition('/')[0] + '/*' if is_named else numbered or '/'}"
