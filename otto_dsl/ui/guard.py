"""Who may use the UI. Every request and every WebSocket passes through here first.

The printed address trades its secret for a cookie. Browsers send a host's cookies to all of its ports, so the
cookie is bound to a random path, which no other server on this computer knows.
"""

import secrets
from collections.abc import Callable
from urllib.parse import parse_qs, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from otto_dsl.ui.launch import forwarding_page

_COOKIE = "otto"
_HEADERS = {
    # Vue compiles its templates in the page. Nothing is loaded from another host, or sent to one.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'none'; base-uri 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_NO_SECRET = "This page needs the whole address that otto printed. Start otto again to open it."
_NOT_ALLOWED = "Only your everyday browser may open this page, at the address that otto printed."


class Guard:
    """`is_ottos_browser` is given the port that a request comes from."""

    def __init__(self, app: ASGIApp, url: str, prefix: str, is_ottos_browser: Callable[[int], bool]) -> None:
        address = urlsplit(url)
        self._app = app
        self._host = address.netloc
        self._secret = parse_qs(address.query)["token"][0]
        self._cookie = secrets.token_urlsafe(32)
        self._prefix = prefix
        self._is_ottos_browser = is_ottos_browser

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._own_answer(HTTPConnection(scope))
        if answer and scope["type"] == "websocket":
            await send({"type": "websocket.close"})  # before it is accepted, this is a 403
        else:
            await (answer or self._app)(scope, receive, send_with_headers)

    def _own_answer(self, request: HTTPConnection) -> Response | None:
        """None lets the request through."""
        headers, origin = request.headers, f"http://{self._host}"
        is_socket = request.scope["type"] == "websocket"
        if headers.get("host") != self._host or headers.get("origin", "" if is_socket else origin) != origin:
            return PlainTextResponse(_NOT_ALLOWED, 403)
        if _same(request.query_params.get("token", ""), self._secret):
            return self._admit(request)
        if not _same(request.cookies.get(_COOKIE, ""), self._cookie):
            return PlainTextResponse(_NO_SECRET, 401)
        # A page on another port of this computer counts as the same site, and so gets the cookie sent.
        if headers.get("sec-fetch-site", "none") not in ("none", "same-origin"):
            return PlainTextResponse(_NOT_ALLOWED, 403)
        return None

    def _admit(self, request: HTTPConnection) -> Response:
        if request.client and self._is_ottos_browser(request.client.port):
            return PlainTextResponse(_NOT_ALLOWED, 403)
        # After a redirect, the browser would still count the visit as coming from the launcher's file.
        answer = HTMLResponse(forwarding_page(f"{self._prefix}/"))
        answer.set_cookie(_COOKIE, self._cookie, path=self._prefix, httponly=True, samesite="strict")
        return answer


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
