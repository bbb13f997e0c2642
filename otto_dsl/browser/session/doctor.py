"""Checking that this computer can run commands. Nothing is downloaded, and the profile is not touched."""

import shutil
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from otto_dsl.browser.process import discovery
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.process.profile import Profile, describe
from otto_dsl.browser.session import login
from otto_dsl.browser.session.session import Session
from otto_dsl.browser.tabs.idle_connections import SOCKETS_PAGE
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_START_SECONDS = 60
_MIN_FREE_BYTES = 1_000_000


class CheckResult(TypedDict):
    name: str
    ok: bool
    message: str
    hint: str | None


def checks(options: LaunchOptions) -> list[CheckResult]:
    """They stop at the first that fails. The browser is started with an empty, temporary profile."""
    with (
        tempfile.TemporaryDirectory(prefix="otto-doctor-", ignore_cleanup_errors=True) as folder,
        closing(Session(replace(options, profile=Path(folder), may_download=False))) as session,
    ):
        wanted: dict[str, Callable[[], str]] = {
            "browser": lambda: _browser(options),
            "profile": lambda: _profile(options),
            "display": lambda: _display(options),
            "driver": lambda: _driver(session),
            "start": lambda: _start(session),
            "writes": lambda: _writes(session),
            "login": lambda: _login(session),
        }
        results = []
        for name in ("start", "writes") if options.remote else wanted:
            try:
                results.append(CheckResult(name=name, ok=True, message=wanted[name](), hint=None))
            except CommandError as error:
                # The driver's check is the first to start the browser, which may fail for another reason.
                failed = "start" if name == "driver" and error.code != "browser_not_found" else name
                return [*results, CheckResult(name=failed, ok=False, message=error.message, hint=error.hint)]
        return results


def _browser(options: LaunchOptions) -> str:
    if browser := discovery.installed_browser(options.browser):
        return str(browser)
    if fetched := next(discovery.present_programs(options.browser), None):
        return str(fetched.browser)
    raise _missing("No browser is installed.")


def _driver(session: Session) -> str:
    """Only a start shows whether a driver fits the browser."""
    try:
        with session.blank_tab(Deadline(_START_SECONDS)) as tab:
            return str(tab.browser.driver.program)
    except CommandError as error:
        if error.code == "browser_not_found":
            raise _missing(error.message) from error
        raise


def _missing(reason: str) -> CommandError:
    message = f"{reason} The next command will try to download what is needed."
    return CommandError("browser_not_found", message, hint=discovery.what_to_install())


def _profile(options: LaunchOptions) -> str:
    profile = Profile(options.profile, Path(_browser(options)))
    nearest = next(folder for folder in (profile.folder, *profile.folder.parents) if folder.exists())
    if shutil.disk_usage(nearest).free < _MIN_FREE_BYTES:
        raise CommandError("profile_unusable", f"The disk that holds {profile.folder} is full.")
    holder = profile.holder()
    return f"{profile.folder}, in use by {describe(holder)}" if holder else str(profile.folder)


def _display(options: LaunchOptions) -> str:
    return "Commands run with no window." if options.runs_headless else "Commands run in a window."


def _start(session: Session) -> str:
    with session.blank_tab(deadline := Deadline(_START_SECONDS)) as tab:
        tab.location(deadline)
        version = tab.browser.driver.capabilities["browserVersion"]
    return f"Version {version} starts and answers{' on the Grid' if session.options.remote else ''}."


def _writes(session: Session) -> str:
    with session.blank_tab(deadline := Deadline(_START_SECONDS)) as tab:
        connections = tab.browser.idle_connections
    connections.close(deadline)
    if connections.page_is_blocked:
        return (
            f"A policy blocks {SOCKETS_PAGE}. Each write is still sent once, but it can interrupt other "
            "requests. Run one command at a time, or ask your administrator to allow that page."
        )
    return "Each is sent once, on a new connection."


def _login(session: Session) -> str:
    keeps_cookies = login.set_to_keep_session_cookies(session.open_tab(Deadline(_START_SECONDS)))
    return "Closing its window keeps you signed in." if keeps_cookies else login.SESSION_COOKIES_WARNING
