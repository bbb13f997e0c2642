"""Serving the practice site on loopback."""

import re
import shutil
import socket
import sys
import threading
from contextlib import suppress
from datetime import UTC, date, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, unquote

from otto_dsl.authoring.practice.pages import ACCOUNT_COOKIE, Pages, Request
from otto_dsl.core.errors import CommandError
from otto_dsl.language.model.bundled import COMMANDS

# The bundled commands' site.yaml names this port.
DEFAULT_PORT = 8770
SITE = "localhost"


class PracticeSite(ThreadingHTTPServer):
    """`with PracticeSite() as site:` serves at `site.url`, on a free port unless one is named."""

    # On Windows this would let two programs share the port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64

    def __init__(self, port: int = 0, today: date | None = None) -> None:
        super().__init__(("127.0.0.1", port), _Connection)
        self.port: int = self.server_address[1]
        self.url = f"http://{SITE}:{self.port}"
        self.pages = Pages(today or datetime.now(UTC).date())
        self._connections: set[socket.socket] = set()

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def write_commands(self, folder: Path) -> Path:
        """Copy the site's bundled commands into a commands folder, aimed at this port."""
        copy = folder / SITE
        shutil.copytree(COMMANDS / SITE, copy, ignore=shutil.ignore_patterns("checks"), dirs_exist_ok=True)
        (copy / "site.yaml").write_text(f"home: {self.url}/\n", encoding="utf-8")
        return folder

    def finish_request(self, request: Any, client_address: Any) -> None:
        self._connections.add(request)
        # Browsers hang up in the middle of a reply when they leave a page.
        with suppress(OSError):
            _Connection(request, client_address, self)
        self._connections.discard(request)


def open_site(port: int | None) -> PracticeSite:
    """With no `port`, the usual one, or a free one if that is taken."""
    try:
        return PracticeSite(DEFAULT_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return PracticeSite()
        raise CommandError(
            "port_unavailable",
            f"The practice site cannot use port {port}: {error.strerror}.",
            hint="Choose another port, or leave out --port.",
        ) from error


class _Connection(BaseHTTPRequestHandler):
    server: PracticeSite
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        self._answer(self.path.partition("?")[2])

    def do_POST(self) -> None:
        self._answer(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace"))

    def _answer(self, values: str) -> None:
        cookie = re.search(rf"(?:^|; ){ACCOUNT_COOKIE}=([^;]+)", self.headers.get("Cookie", ""))
        account = unquote(cookie[1]) if cookie else None
        request = Request(self.command, self.path.partition("?")[0], dict(parse_qsl(values)), account)
        reply = self.server.pages.answer(request)
        headers = {"Content-Type": reply.type, "Content-Length": len(reply.body), "Cache-Control": "no-store"}
        self.send_response_only(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(reply.body)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal is for otto's own words."""
