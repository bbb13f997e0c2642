"""Starting one UI for each profile, and opening it without showing its secret to other accounts."""

import html
import secrets
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from otto_dsl.core import private_files
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings

HOST = "127.0.0.1"
_LOCK_WAIT_SECONDS = 0.3


@contextmanager
def claim(settings: Settings, port: int) -> Iterator[tuple[str, socket.socket | None]]:
    """The address, and a socket to serve it on. There is no socket if another `otto ui` serves it."""
    private_files.make_folder(folder := folder_of(settings))
    lock, url_file = FileLock(folder / "lock", mode=0o600), folder / "url"
    # The other one may be just starting or just ending, and then it has no address.
    while True:
        with suppress(Timeout):
            lock.acquire(_LOCK_WAIT_SECONDS)
            break
        if url_file.exists():
            yield url_file.read_text("ascii"), None
            return
        time.sleep(_LOCK_WAIT_SECONDS)
    try:
        with _listen(port) as listener:
            url = f"http://{HOST}:{listener.getsockname()[1]}/?token={secrets.token_urlsafe(32)}"
            private_files.write(url_file, url.encode())
            yield url, listener
    finally:
        for file in (url_file, _opening_page(settings)):
            file.unlink(missing_ok=True)
        lock.release()


def folder_of(settings: Settings) -> Path:
    return settings.state_folder / "ui"


def open_in_browser(settings: Settings, url: str) -> None:
    """Every account can read a program's arguments, so the browser gets a private file that leads on."""
    page = _opening_page(settings)
    private_files.write(page, forwarding_page(url).encode())
    # A browser that was not running yet may keep the call until it closes.
    opening = threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True)
    opening.start()
    opening.join(_LOCK_WAIT_SECONDS)


def forwarding_page(url: str) -> str:
    link = html.escape(url)
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">'
        '<title>otto</title><link rel="icon" href="data:,">'
        f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open otto</a>'
    )


def _opening_page(settings: Settings) -> Path:
    """A browser that is a snap, as on Ubuntu, cannot read the hidden folders in the user's home."""
    if sys.platform == "linux" and (Path.home() / "snap").is_dir():
        return Path.home() / f"otto-{settings.state_folder.name}.html"
    return folder_of(settings) / "open.html"


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        message = f"otto cannot use port {port}: {error.strerror}."
        raise CommandError("port_unavailable", message, hint="Leave out --port.") from error
