"""The sockets behind `Web`: one loopback port for HTTPS and HTTP, and the flags that send a browser to it."""

from __future__ import annotations

import base64
import hashlib
import socket
import ssl
import struct
import threading
from collections.abc import Iterator
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.web import Drop, Reply, Request, Web

DOMAINS = ("test", "ycombinator.com", "google.com", "reddit.com", "redditspace.com", "linkedin.com")
_TLS_HANDSHAKE = b"\x16"


class Server(ThreadingHTTPServer):
    """Serves `self.web`. A browser started with `browser_args` can reach nothing but loopback."""

    request_queue_size = 256

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.port = self.server_address[1]
        self.web = Web(self.port)
        certificate = trustme.CA().issue_cert("localhost", "127.0.0.1")
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self.tls)
        self.browser_args = _browser_args(self.port, certificate)
        self.connections: set[socket.socket] = set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self) -> Web:
        """Forget every route and request, and release the handlers that are waiting."""
        previous, self.web = self.web, Web(self.port)
        previous.ended.set()
        return self.web

    def stop(self) -> None:
        self.reset()
        self.shutdown()
        self.server_close()
        for connection in self.connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def finish_request(self, connection, address) -> None:
        # Browsers open connections that they never use, and leave others in the middle of a reply.
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            if connection.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                connection = self.tls.wrap_socket(connection, server_side=True)
            self.connections.add(connection)
            with connection:
                _Connection(connection, address, self)
        self.connections.discard(connection)

    def shutdown_request(self, connection) -> None:
        connection.close()


class _Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    wbufsize = 1 << 16

    def _serve(self) -> None:
        web = self.server.web
        try:
            self._send(web.answer(self._request()))
        except Drop:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.close_connection = True
        except OSError:
            raise
        except Exception as error:
            web.errors.append(error)
            self.send_error(500)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def _request(self) -> Request:
        scheme = "https" if isinstance(self.connection, ssl.SSLSocket) else "http"
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        return Request(self.command, f"{scheme}://{headers['host']}{self.path}", headers, body)

    def _send(self, reply: Reply) -> None:
        self.send_response(reply.status)
        for name, values in reply.headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        if isinstance(reply.body, Iterator):
            self._stream(reply.body)
            return
        body = _bytes(reply.body)
        if "content-length" not in reply.headers:
            self.send_header("content-length", str(len(body)))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def _stream(self, chunks: Iterator[str | bytes]) -> None:
        self.send_header("transfer-encoding", "chunked")
        self.end_headers()
        self.wfile.flush()
        for chunk in filter(None, map(_bytes, chunks)):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            self.wfile.flush()
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format, *args) -> None:
        """Tests read `web.requests`."""


def _bytes(body: str | bytes) -> bytes:
    return body.encode() if isinstance(body, str) else body


def _browser_args(port: int, certificate: trustme.LeafCert) -> tuple[str, ...]:
    key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
    digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    ours = [f"MAP {prefix}{domain} 127.0.0.1:{port}" for domain in DOMAINS for prefix in ("", "*.")]
    rules = [*ours, "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1", "EXCLUDE localhost"]
    return (
        "--no-proxy-server",
        f"--host-resolver-rules={', '.join(rules)}",
        f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}",
    )
