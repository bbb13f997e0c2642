"""chromedriver on this computer: its process, and the one socket that otto has to it."""

import re
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service

from otto_dsl.browser.process import processes
from otto_dsl.browser.process.connection import Connection
from otto_dsl.browser.process.profile import LEAVING_SECONDS
from otto_dsl.core import detached
from otto_dsl.core.deadline import Deadline

if sys.platform == "linux":
    from otto_dsl.browser.process.driver_port import PortGuard
else:
    PortGuard = Any

_POLL_SECONDS = 0.005
# No request's path can hold a space. This turns off every HTTP command, such as the one that lists sessions.
_NO_HTTP = "--url-base=no http"
_NOT_THE_CAUSE = "(?i)chromedriver|dbus|^Only local|Accept error"


class DriverProcess:
    """`ending` is given all that must be undone, also when the start fails halfway."""

    def __init__(self, program: Path, ending: ExitStack) -> None:
        self.browser: psutil.Process | None = None
        # In append mode, reading the file does not move the place at which the driver writes.
        self._output = ending.enter_context(tempfile.TemporaryFile("a+b"))  # noqa: SIM115
        self._guard: PortGuard | None = None
        # The terminal's Ctrl-C must not end it in the middle of a commit.
        popen: dict[str, object] = {"start_new_session": True, "creation_flags": detached.CREATION_FLAGS}
        if sys.platform == "linux":
            self._guard = PortGuard()
            ending.callback(self._guard.close)
            popen["preexec_fn"] = self._guard.redirect_output
        flags = [_NO_HTTP, "--enable-chrome-logs"]
        service = _Service(service_args=flags, log_output=self._output, popen_kw=popen)
        # Given to the constructor, this would lose to SE_CHROMEDRIVER, even if that one does not match.
        service.path = str(program)
        service.start()
        self.port: int = service.port
        self.process = psutil.Process(service.process.pid)
        ending.callback(service.stop)
        ending.callback(lambda: processes.end_driver(self.process, self.browser, LEAVING_SECONDS))
        if watchdog := processes.end_with_this_process(self.process.pid):
            ending.enter_context(watchdog)
            ending.callback(watchdog.kill)

    def connect(self, deadline: Deadline) -> Connection:
        """A BiDi socket that has no session yet."""
        # This takes about as long to load as the driver does to start.
        import_module("websockets.sync.client")
        with self._first_socket(deadline) as first:
            guard = self._guard
            with guard.admitting(self.process, first, deadline) if guard else nullcontext(first) as accepted:
                accepted.settimeout(None)
                return Connection(f"ws://127.0.0.1:{self.port}/session", accepted.dup())

    def note_browser(self, pid: int) -> psutil.Process:
        """The driver has started its browser, and needs to start nothing more."""
        self.browser = psutil.Process(pid)
        if self._guard:
            self._guard.seal()
        return self.browser

    def output(self) -> str:
        """What the driver and the browser have printed."""
        self._output.seek(0)
        return self._output.read().decode(errors="replace")

    def last_error(self) -> str:
        """The browser's fatal error, or else its last line."""
        lines = [
            line
            for line in self.output().splitlines()
            if line.strip() and not re.search(_NOT_THE_CAUSE, line)
        ]
        said = next((line for line in lines if ":FATAL:" in line), lines[-1] if lines else "")
        return re.sub(r"^\[.*?\]:? ", "", said)

    def _first_socket(self, deadline: Deadline) -> socket.socket:
        while processes.is_alive(self.process):
            deadline.check("waiting for the driver")
            with suppress(ConnectionRefusedError):
                return socket.create_connection(("127.0.0.1", self.port), deadline.remaining)
            if self._guard:
                self._guard.skip_early_output(self.process)
            time.sleep(_POLL_SECONDS)
        raise WebDriverException(f"its driver ended. {self.last_error()}")


class _Service(Service):
    """Selenium must not connect by itself: the driver accepts one connection, and that is otto's."""

    def is_connectable(self) -> bool:
        return True

    def send_remote_shutdown_command(self) -> None:
        """The driver is killed instead."""
