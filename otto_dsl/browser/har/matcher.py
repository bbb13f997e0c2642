"""Which recorded request a new one is. Only what is secret, random or the time of day may differ."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from urllib.parse import unquote, unquote_plus, urlsplit

from otto_dsl.browser.har.format import Exchange, Recording
from otto_dsl.browser.network.redaction import FORMED_STAND_IN, STAND_IN

_RANDOM = r"\b0\.\d{10,}|WebKitFormBoundary\w+"
_EPOCH = r"\b\d{10}(?:\d{3})?\b"
_FREE_PART = re.compile(f"({FORMED_STAND_IN}|{STAND_IN}|{_RANDOM}|{_EPOCH})")
# The other errors are the browser's own doing: it gave the request up, or did not allow it.
_NETWORK_FAULT = re.compile(r"net::(?!ERR_(ABORTED|FAILED|BLOCKED))")
# A number this close to the time of the request was the time, put there to get past a cache.
_ABOUT_THEN_SECONDS = 60
# Between the parts of a request, where a stand-in must not reach.
_APART = "\0"


class Matcher:
    """Like requests get their answers in the recorded order, and the last answer from then on."""

    def __init__(self, recording: Recording) -> None:
        self._by_place: dict[tuple[str, str], list[_Recorded]] = defaultdict(list)
        seen: set[str] = set()
        made_by_page: set[str] = set()
        for exchange in recording.exchanges:
            made_by_page |= _formed_stand_ins(f"{exchange.url} {exchange.request_body}") - seen
            seen |= _formed_stand_ins(f"{exchange.headers} {(exchange.body or b'').decode('latin-1')}")
            place = exchange.method, urlsplit(exchange.url).netloc
            self._by_place[place].append(_Recorded(exchange, made_by_page))

    def find(self, method: str, url: str, body: str | None) -> Exchange | None:
        candidates = self._by_place.get((method, urlsplit(url).netloc), [])
        address, content = _address(url), _content(body)
        found = [each for each in candidates if each.is_same(address, content)] or [
            each for each in candidates if each.is_alike(address, content)
        ]
        # A request that the browser cut off says nothing about one that was answered.
        found = [each for each in found if each.exchange.body is not None or each.failed] or found
        if not found:
            return None
        chosen = next((each for each in found if not each.used), found[-1])
        chosen.used = True
        return chosen.exchange


class _Recorded:
    def __init__(self, exchange: Exchange, made_by_page: set[str]) -> None:
        self.exchange = exchange
        self._made_by_page = made_by_page
        self.used = False
        self.failed = not exchange.status and bool(_NETWORK_FAULT.match(exchange.error or ""))
        self._address = _address(exchange.url)
        self._content = _content(exchange.request_body)

    def is_same(self, address: str, content: str | None) -> bool:
        return address == self._address and (content == self._content or None in (content, self._content))

    def is_alike(self, address: str, content: str | None) -> bool:
        if not self._fits(self._address, address):
            return False
        return content is None or self._content is None or self._fits(self._content, content)

    def _fits(self, recorded: str, text: str) -> bool:
        parts = _FREE_PART.split(recorded)
        if len(parts) == 1:
            return recorded == text
        pattern = "".join(
            self._freed(part) if index % 2 else re.escape(part) for index, part in enumerate(parts)
        )
        return bool(re.fullmatch(pattern, text))

    def _freed(self, part: str) -> str:
        if re.fullmatch(FORMED_STAND_IN, part):
            # The page makes a new one each time. One that it was given may be an id, and comes back the same.
            return (
                rf"(?!{FORMED_STAND_IN})[\w +/=-]{{12,}}" if part in self._made_by_page else re.escape(part)
            )
        if re.fullmatch(STAND_IN, part):
            return f"[^{_APART}]+?"
        if re.fullmatch(_RANDOM, part):
            return f"(?:{_RANDOM})"
        is_the_time = abs(int(part[:10]) - self.exchange.started.timestamp()) < _ABOUT_THEN_SECONDS
        return _EPOCH if is_the_time else part


def _formed_stand_ins(text: str) -> set[str]:
    return set(re.findall(FORMED_STAND_IN, text))


def _address(url: str) -> str:
    parts = urlsplit(url)
    return _APART.join(
        [parts.scheme, *map(unquote, (parts.path or "/").split("/")), "?", _fields(parts.query)]
    )


def _fields(query: str) -> str:
    by_name = sorted(query.split("&"), key=lambda field: field.partition("=")[0])
    return _APART.join(map(unquote_plus, by_name))


def _content(body: str | None) -> str | None:
    if not body:
        return body
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(body), sort_keys=True, separators=(_APART, ":"), ensure_ascii=False)
    return _fields(body) if re.fullmatch(r"\S*=\S*", body) else body.replace("\r\n", _APART)
