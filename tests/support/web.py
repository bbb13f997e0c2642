"""A web server on loopback that a test browser reaches under real host names, by HTTPS or HTTP.

    web.page("https://shop.test/", "<h1>Hello</h1>")
    web.json("https://shop.test/api/orders", {"orders": []})
    web.route("https://shop.test/api/*", lambda request: {"page": request.query["page"]})

A handler gives HTML (str), data (dict or list) or a `Reply`. It may block, give a `Reply` whose body is an
iterator to stream it, or raise `Drop` to end the connection without an answer.
"""

from __future__ import annotations

import json
import re
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlsplit

HTML = "text/html; charset=utf-8"
JSON = "application/json"


class Drop(Exception):
    """Raised by a handler, or by a streamed body, to reset the connection.

    Chromium sends a request again, a POST too, when a connection it has used before is reset with no reply.
    A `cut_short` reply is never asked for again.
    """


@dataclass
class Request:
    method: str
    url: str
    headers: dict[str, str]  # names in lower case
    body: bytes = b""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def path(self) -> str:
        return urlsplit(self.url).path

    @property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    @property
    def cookies(self) -> dict[str, str]:
        return dict(pair.partition("=")[::2] for pair in self.headers.get("cookie", "").split("; ") if pair)

    @property
    def text(self) -> str:
        return self.body.decode()

    @property
    def json(self) -> Any:
        return json.loads(self.body)

    @property
    def form(self) -> dict[str, str]:
        return dict(parse_qsl(self.text, keep_blank_values=True))


@dataclass
class Reply:
    """`body` is HTML, data for JSON, bytes, or an iterator of chunks. A list as a header repeats it."""

    body: Any = ""
    status: int = 200
    headers: dict[str, str | list[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        is_data = not isinstance(self.body, str | bytes | Iterator)
        given = {name.lower(): value for name, value in (self.headers or {}).items()}
        self.headers = {"content-type": JSON if is_data else HTML, "cache-control": "no-store", **given}
        if is_data:
            self.body = json.dumps(self.body)


def redirect(location: str, status: int = 302, headers: dict[str, Any] | None = None) -> Reply:
    return Reply("", status, {"location": location, **(headers or {})})


def drop(request: Request) -> Reply:
    """A handler that resets the connection."""
    raise Drop


def cut_short() -> Reply:
    """A reply whose connection is reset after the headers."""

    def chunks() -> Iterator[str]:
        yield "{"
        raise Drop

    return Reply(chunks(), headers={"content-type": JSON})


Handler = Callable[[Request], Any]


class Web:
    """One test's routes, and the requests that came. The route added last wins.

    A route's URL may hold `*`. Without a `?` it matches any query; without a scheme it matches both.
    With no route, a site's front page is blank and anything else is a 404.
    """

    def __init__(self, port: int) -> None:
        self.port = port
        self.requests: list[Request] = []
        self.errors: list[Exception] = []  # raised by handlers; they fail the test
        self.has_set_cookies = False
        self.ended = threading.Event()
        self._routes: list[tuple[re.Pattern[str], str | None, Handler]] = []
        self._arrival = threading.Condition()

    def route(self, url: str, handler: Handler, method: str | None = None) -> None:
        self._routes.insert(0, (_pattern(url), method, handler))

    def page(self, url: str, html: Any, status: int = 200, headers: dict[str, Any] | None = None) -> str:
        """Always give this answer. Returns the URL."""
        self.route(url, lambda request: Reply(html, status, headers or {}))
        return url

    def json(self, url: str, data: Any, status: int = 200, headers: dict[str, Any] | None = None) -> str:
        return self.page(url, json.dumps(data), status, {"content-type": JSON, **(headers or {})})

    def script(self, url: str, source: str | bytes) -> str:
        return self.page(url, source, headers={"content-type": "text/javascript; charset=utf-8"})

    def pause(self, seconds: float | None = None) -> None:
        """For a slow handler: wait this long, or for ever, but no longer than the test lasts."""
        self.ended.wait(seconds)

    def requests_to(self, url: str, method: str | None = None) -> list[Request]:
        pattern = _pattern(url)
        return [
            each for each in self.requests if pattern.fullmatch(each.url) and method in (None, each.method)
        ]

    def wait_for_request(self, url: str, count: int = 1, timeout: float = 30) -> Request:
        with self._arrival:
            came = self._arrival.wait_for(lambda: len(self.requests_to(url)) >= count, timeout)
        assert came, f"{url} was requested {len(self.requests_to(url))} times, not {count}"
        return self.requests_to(url)[count - 1]

    def answer(self, request: Request) -> Reply:
        handler = self._handler_for(request)
        if handler or not _is_browsers_own(request):
            with self._arrival:
                self.requests.append(request)
                self._arrival.notify_all()
        if handler is None:
            return (
                Reply("<!doctype html><title>Home</title>")
                if request.path == "/"
                else Reply("Not found", 404)
            )
        answer = handler(request)
        reply = answer if isinstance(answer, Reply) else Reply("" if answer is None else answer)
        self.has_set_cookies |= "set-cookie" in reply.headers
        return reply

    def _handler_for(self, request: Request) -> Handler | None:
        for pattern, method, handler in self._routes:
            if pattern.fullmatch(request.url) and method in (None, request.method):
                return handler
        return None


def _pattern(url: str) -> re.Pattern[str]:
    scheme, _, rest = url.rpartition("://") if url.count("://") < 2 else url.partition("://")
    if "/" not in rest and not rest.endswith("*"):
        rest += "/"
    any_query = "" if "?" in rest else r"(\?.*)?"
    return re.compile(re.escape(f"{scheme or '*'}://{rest}").replace(r"\*", ".*") + any_query)


def _is_browsers_own(request: Request) -> bool:
    """Chromium asks for icons, and calls home, whatever the test does."""
    return request.path == "/favicon.ico" or request.host.endswith("google.com")
