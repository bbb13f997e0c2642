"""The web server: NiceGUI's pages behind the guard."""

import logging
import secrets
import signal
import socket
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil
import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import ready
from otto_dsl.ui import routes
from otto_dsl.ui.guard import Guard
from otto_dsl.ui.model.workbench import Workbench

_STATIC = Path(__file__).with_name("static")
_SHUTDOWN_SECONDS = 2
# A laptop that sleeps for a moment keeps its page, with the dialog that was open.
_RECONNECT_SECONDS = 30


def serve(settings: Settings, url: str, listener: socket.socket) -> None:
    """Until Ctrl-C, or Quit on the page."""
    prefix = f"/{secrets.token_hex(8)}"
    outer = FastAPI(openapi_url=None)
    guard = Guard(outer, url, prefix, partial(_is_ottos_browser, settings))
    server = uvicorn.Server(
        uvicorn.Config(
            guard,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
    )
    log = logging.getLogger("nicegui")
    log.setLevel(logging.ERROR)
    # An error of otto's own is shown on the page.
    log.addFilter(lambda record: not isinstance(record.msg, CommandError))
    # uvicorn raises the signal again once it has stopped, and the runs must still be ended.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(Workbench(settings, quit=partial(setattr, server, "should_exit", True))) as bench:
        routes.register(bench)
        app.add_static_files("/static", _STATIC)
        ui.add_css(_STATIC / "style.css", shared=True)
        ui.run_with(
            outer,
            mount_path=prefix,
            title="otto",
            favicon=(_STATIC / "icon.svg").read_text("utf-8"),
            dark=None,
            language="en-US",
            tailwind=False,
            reconnect_timeout=_RECONNECT_SECONDS,
            gzip_middleware_factory=None,
            show_welcome_message=False,
        )
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _is_ottos_browser(settings: Settings, port: int) -> bool:
    """Whether the connection from this port belongs to the browser in which sites are open."""
    owners = filter(None, (ready.live_process(settings), psutil.Process()))
    for process in (child for owner in owners for child in owner.children(recursive=True)):
        with suppress(psutil.Error):
            is_driven = f"--user-data-dir={settings.profile_folder}" in " ".join(process.cmdline())
            if is_driven and any(
                each.laddr and each.laddr.port == port for each in process.net_connections()
            ):
                return True
    return False
