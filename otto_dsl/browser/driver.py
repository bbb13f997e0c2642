"""Selenium's part: starting and ending a WebDriver session, on this computer or on a Grid."""

from __future__ import annotations

import os
import re
import tempfile
from contextlib import ExitStack, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlsplit

import psutil
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.utils import is_connectable
from selenium.webdriver.remote.command import Command

from otto_dsl.browser import finding, launch, processes
from otto_dsl.browser.launch import LaunchOptions
from otto_dsl.browser.node_files import NodeFiles
from otto_dsl.browser.profile import LEAVING_SECONDS, Profile
from otto_dsl.errors import CommandError

_START_SECONDS = 90
_MOST_SAID = 400
_MANAGED_DOWNLOADS = "se:downloadsEnabled"
_FAILURES = (WebDriverException, OSError, psutil.Error)


class Driver:
    """A started session. Selenium's `WebDriver` class is left out: it is slow to import, and unused."""

    def __init__(self, options: LaunchOptions, announce: finding.Announce) -> None:
        self.browser: psutil.Process | None = None
        self.downloads: Path | None = None
        self.node: NodeFiles | None = None
        self._options = options
        self._ending = ExitStack()
        try:
            if options.remote:
                self._start_on_grid(options.remote)
            else:
                self._start_here(announce)
        except BaseException as error:
            self._ending.close()
            if isinstance(error, _FAILURES):
                raise _start_failed(options, error) from error
            raise

    def quit(self, *, gently: bool) -> None:
        """End the session and every process of it. A browser that no longer answers is not asked."""
        with self._ending, suppress(*_FAILURES):
            if gently or self._options.remote:
                self._execute(Command.QUIT, {"sessionId": self._session_id}, LEAVING_SECONDS)

    def _start_on_grid(self, url: str) -> None:
        # Asking for downloads outright would rule out each node that does not manage them.
        self._open_session(url, self._browser_options([]), [{_MANAGED_DOWNLOADS: True}, {}])
        session = {"sessionId": self._session_id}
        self.node = NodeFiles(
            lambda command, wanted, seconds: self._execute(command, session | wanted, seconds)
        )
        if self.capabilities.get(_MANAGED_DOWNLOADS):
            self.downloads = Path(self._ending.enter_context(tempfile.TemporaryDirectory(prefix="otto-")))

    def _start_here(self, announce: finding.Announce) -> None:
        if not self._options.runs_headless and not launch.has_display():
            raise CommandError(
                "browser_start_failed",
                "The browser was asked for a window, but there is no display.",
                hint="Leave OTTO_HEADLESS unset, or set it to true.",
            )
        programs = finding.find_programs(self._options.browser, announce)
        try:
            self._start_programs(programs)
        except WebDriverException as error:
            if "only supports" not in str(error.msg):
                raise
            self._ending.close()
            self._start_programs(finding.managed_programs(programs.browser, announce))

    def _start_programs(self, programs: finding.Programs) -> None:
        profile = Profile(self._options.profile, programs.browser)
        profile.claim()
        self._ending.callback(profile.release)
        self.downloads = profile.downloads
        output = self._ending.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        service = _PrivateService(programs.driver, output)
        service.start()
        driver = psutil.Process(service.process.pid)
        self._ending.callback(service.stop)
        self._ending.callback(lambda: processes.end_driver(driver, self.browser, LEAVING_SECONDS))
        if watchdog := processes.end_with_this_process(driver.pid):
            self._ending.enter_context(watchdog)
            self._ending.callback(watchdog.kill)
        profile.record(driver=driver.pid)
        private = ("--remote-debugging-pipe", launch.closed_to_pages(service.port))
        options = self._browser_options([*launch.local_flags(profile.folder), *private])
        # A snap's driver finds the browser inside the snap, where the outer path does not exist.
        if not finding.is_snap(programs.browser):
            options.binary_location = str(programs.browser)
        with processes.ended_with_its_child(driver) as browser_ended:
            try:
                self._open_session(service.service_url, options)
            except ConnectionError:
                if browser_ended.is_set():
                    raise WebDriverException(f"it ended at once. {_last_words(output)}") from None
                raise
        self.browser = psutil.Process(self.capabilities["goog:processID"])
        profile.record(browser=self.browser.pid)

    def _browser_options(self, flags: list[str]) -> Options:
        options = Options()
        for flag in (*flags, *launch.driven_flags(self._options)):
            options.add_argument(flag)
        options.add_experimental_option("prefs", launch.PREFERENCES)
        # The log would hold all that pages print to their consoles.
        options.add_experimental_option("excludeSwitches", ["enable-logging"])
        options.enable_bidi = True
        options.page_load_strategy = "none"
        options.set_capability("unhandledPromptBehavior", {"default": "ignore", "beforeUnload": "ignore"})
        return options

    def _open_session(self, url: str, options: Options, choices: list[dict[str, bool]] | None = None) -> None:
        self._url = url
        wanted = {"capabilities": {"alwaysMatch": options.to_capabilities(), "firstMatch": choices or [{}]}}
        session = self._execute(Command.NEW_SESSION, wanted, _START_SECONDS)
        if not isinstance(session, dict) or "sessionId" not in session:
            raise WebDriverException("what answers there is no WebDriver server.")
        self._session_id: str = session["sessionId"]
        self.capabilities: dict[str, Any] = session["capabilities"]

    def _execute(self, command: str, parameters: dict[str, Any], seconds: int) -> Any:
        from otto_dsl.browser import endpoint

        return endpoint.execute(self._url, command, parameters, seconds)


class _PrivateService(Service):
    """chromedriver under a secret path, and in a process group that the terminal's Ctrl-C does not reach."""

    def __init__(self, program: Path, output: IO[bytes]) -> None:
        self._secret = os.urandom(16).hex()
        super().__init__(
            str(program),
            service_args=[f"--url-base={self._secret}", "--enable-chrome-logs"],
            log_output=output,
            popen_kw={"start_new_session": True},
        )
        # Selenium prefers SE_CHROMEDRIVER, even when that driver has turned out not to match.
        self.path = str(program)

    @property
    def service_url(self) -> str:
        return f"http://127.0.0.1:{self.port}/{self._secret}"

    def is_connectable(self) -> bool:
        # This takes about as long to load as the driver does to start, and Selenium would only sleep.
        import_module("otto_dsl.browser.endpoint")
        return is_connectable(self.port, "127.0.0.1")

    def send_remote_shutdown_command(self) -> None:
        """By now the driver has been killed, and Selenium would take the reset connection for a fault."""


def _last_words(output: IO[bytes]) -> str:
    """The browser's fatal error, or else its last line. The driver and D-Bus are never the cause."""
    output.seek(0)
    lines = output.read().decode(errors="replace").splitlines()
    lines = [
        line for line in lines if line.strip() and not re.search("(?i)chromedriver|dbus|^Only local", line)
    ]
    said = next((line for line in lines if ":FATAL:" in line), lines[-1] if lines else "")
    return re.sub(r"^\[.*?\] ", "", said)


def _start_failed(options: LaunchOptions, error: BaseException) -> CommandError:
    said = error.msg if isinstance(error, WebDriverException) else None
    reason = " ".join(said.split("Stacktrace")[0].split())[:_MOST_SAID] if said else None
    if options.remote:
        host = urlsplit(options.remote).netloc.rpartition("@")[2] or options.remote
        return CommandError(
            "remote_unavailable",
            f"The Selenium Grid at {host} gave no browser: {reason or 'it does not answer.'}",
            hint="Check OTTO_REMOTE, and that the Grid has a Chrome or Chromium node.",
        )
    return CommandError(
        "browser_start_failed",
        f"The browser did not start: {reason or getattr(error, 'strerror', None) or 'its driver ended.'}",
        hint="Run `otto doctor`, and check OTTO_BROWSER and OTTO_BROWSER_ARGS.",
    )
