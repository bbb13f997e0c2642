"""Starting and ending a WebDriver session, on this computer or on a Grid."""

import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.remote.command import Command

from otto_dsl.browser.process import discovery, processes, requirements
from otto_dsl.browser.process import options as launch_options
from otto_dsl.browser.process.connection import BROWSER_ENDED, Connection, Params, Refused
from otto_dsl.browser.process.driver_process import DriverProcess
from otto_dsl.browser.process.grid_files import NodeFiles
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.process.profile import LEAVING_SECONDS, Profile
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_START_SECONDS = 90
_MAX_REASON_LENGTH = 400
_MANAGED_DOWNLOADS = "se:downloadsEnabled"
_FAILURES = (WebDriverException, OSError, psutil.Error)


class Driver:
    """A started session. Selenium's `WebDriver` class is left out: it is slow to import, and unused."""

    def __init__(self, options: LaunchOptions, announce: discovery.Announce) -> None:
        self.connection: Connection
        self.capabilities: dict[str, Any]
        self.browser: psutil.Process | None = None
        self.program: Path | None = None
        self.downloads: Path | None = None
        self.node: NodeFiles | None = None
        self._options = options
        self._ending = ExitStack()
        try:
            if options.remote:
                self._start_on_grid(options.remote)
            else:
                self._start_here(announce)
            requirements.check_version(self.capabilities.get("browserVersion", ""))
        except BaseException as error:
            self._ending.close()
            if isinstance(error, _FAILURES):
                requirements.check_policies(str(error))
                raise _start_failed(options, error) from error
            raise

    @property
    def is_on_mac(self) -> bool:
        """Where the browser runs, which on a Grid is not where otto does."""
        return str(self.capabilities.get("platformName")).lower().startswith(("mac", "os x", "darwin"))

    @property
    def is_headless(self) -> bool:
        return self._options.runs_headless

    def quit(self) -> None:
        """End the session and every process of it."""
        self._ending.close()

    def _start_on_grid(self, url: str) -> None:
        from otto_dsl.browser.process import webdriver_http

        # Downloads are only preferred. To require them would exclude each node that does not manage them.
        wanted = _session_request(self._browser_options([]), [{_MANAGED_DOWNLOADS: True}, {}])
        session = webdriver_http.execute(url, Command.NEW_SESSION, wanted, _START_SECONDS)
        if not isinstance(session, dict) or "sessionId" not in session:
            raise WebDriverException("the server at that address is not a WebDriver server.")

        def ask(command: str, parameters: Params, seconds: int) -> Any:
            return webdriver_http.execute(
                url, command, {"sessionId": session["sessionId"], **parameters}, seconds
            )

        @self._ending.callback
        def end_session() -> None:
            with suppress(*_FAILURES):
                ask(Command.QUIT, {}, LEAVING_SECONDS)

        self.capabilities = session["capabilities"]
        self.connection = Connection(self.capabilities.get("webSocketUrl", ""))
        self.node = NodeFiles(ask)
        if self.capabilities.get(_MANAGED_DOWNLOADS):
            self.downloads = Path(self._ending.enter_context(tempfile.TemporaryDirectory(prefix="otto-")))

    def _start_here(self, announce: discovery.Announce) -> None:
        if not self._options.runs_headless and not launch_options.has_display():
            raise CommandError(
                "browser_start_failed",
                "The browser cannot open a window, because this computer has no display.",
                hint="Leave OTTO_HEADLESS unset, or set it to true.",
            )
        choice, may_download = self._options.browser, self._options.may_download
        refusal = CommandError("browser_not_found", "No driver is installed.")
        for programs in (
            discovery.candidates(choice, announce) if may_download else discovery.present_programs(choice)
        ):
            try:
                self._start_programs(programs)
                return
            except requirements.WrongDriver as error:
                refusal = error
                self._ending.close()
        raise refusal

    def _start_programs(self, programs: discovery.Programs) -> None:
        profile = Profile(self._options.profile, programs.browser)
        profile.claim()
        self._ending.callback(profile.release)
        self.program, self.downloads = programs.driver, profile.downloads
        driver = DriverProcess(programs.driver, self._ending)
        profile.record(driver=driver.process.pid)
        private = ("--remote-debugging-pipe", launch_options.closed_to_pages(driver.port))
        options = self._browser_options([*launch_options.local_flags(profile.folder), *private])
        options.add_experimental_option(
            "prefs", launch_options.PREFERENCES | {launch_options.RESTORE_SESSION: 1}
        )
        # A snap's driver finds the browser inside the snap, where the outer path does not exist.
        if not discovery.is_snap(programs.browser):
            options.binary_location = str(programs.browser)
        self.capabilities = self._open_session(driver, options)
        self.browser = driver.note_browser(self.capabilities["goog:processID"])
        profile.record(browser=self.browser.pid)

    def _open_session(self, driver: DriverProcess, options: Options) -> Any:
        deadline = Deadline(_START_SECONDS)

        def is_forbidden() -> bool:
            return bool(requirements.forbidding_policy(driver.output()))

        with processes.ended_with_its_child(driver.process, is_forbidden) as browser_ended:
            try:
                self.connection = driver.connect(deadline)
                self._ending.callback(self.connection.close, BROWSER_ENDED)
                reply = self.connection.post("session.new", _session_request(options, [{}]))
                return reply.result(deadline, "starting the browser")["capabilities"]
            except Refused as refusal:
                requirements.check_driver(refusal.text)
                raise WebDriverException(refusal.text) from None
            except CommandError as error:
                requirements.check_policies(driver.output())
                if browser_ended.is_set():
                    raise WebDriverException(f"it ended at once. {driver.last_error()}") from None
                raise WebDriverException(error.message) from None

    def _browser_options(self, flags: list[str]) -> Options:
        options = Options()
        for flag in (*flags, *launch_options.driven_flags(self._options)):
            options.add_argument(flag)
        options.add_experimental_option("prefs", launch_options.PREFERENCES)
        options.add_experimental_option("localState", launch_options.local_state(self._options))
        # The log would hold all that pages print. The folder for extensions stays if a driver is killed.
        options.add_experimental_option("excludeSwitches", ["enable-logging", "load-extension"])
        options.enable_bidi = True
        options.page_load_strategy = "none"
        options.set_capability("unhandledPromptBehavior", {"default": "ignore", "beforeUnload": "ignore"})
        return options


def _session_request(options: Options, choices: list[dict[str, bool]]) -> Params:
    return {"capabilities": {"alwaysMatch": options.to_capabilities(), "firstMatch": choices}}


def _start_failed(options: LaunchOptions, error: BaseException) -> CommandError:
    said = error.msg if isinstance(error, WebDriverException) else None
    if isinstance(error, psutil.AccessDenied):
        said = "this system does not let otto control the driver's process."
    reason = " ".join(said.split("Stacktrace")[0].split())[:_MAX_REASON_LENGTH] if said else None
    if options.remote:
        host = urlsplit(options.remote).netloc.rpartition("@")[2] or options.remote
        return CommandError(
            "remote_unavailable",
            f"The Selenium Grid at {host} did not start a browser: {reason or 'it does not answer.'}",
            hint="Check OTTO_REMOTE, and that the Grid has a Chrome or Chromium node.",
        )
    return CommandError(
        "browser_start_failed",
        f"The browser did not start: {reason or getattr(error, 'strerror', None) or 'its driver ended.'}",
        hint="Run `otto doctor`, and check OTTO_BROWSER and OTTO_BROWSER_ARGS.",
    )
