"""Signing in: the same browser and profile as for runs, but with no driver, and the person in charge."""

import subprocess
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace

import psutil

from otto_dsl.browser.process import discovery, processes
from otto_dsl.browser.process import options as launch_options
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.process.profile import Profile
from otto_dsl.browser.session.session import Session
from otto_dsl.browser.tabs import navigation
from otto_dsl.browser.tabs.tab import Tab
from otto_dsl.core import detached
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_SETTINGS_SECONDS = 20
_POLL_SECONDS = 0.25
# A browser that has shown no page for this long has no window.
_NO_PAGE_SECONDS = 2
# Without these, a browser with no window would keep running, or keep a process for the next page.
_FLAGS = ("--disable-background-mode", "--disable-features=SpareRendererForSitePerProcess")
_NOT_A_PAGE = ("--extension-process", "--top-chrome-webui")

SESSION_COOKIES_WARNING = (
    "otto could not set this browser to keep session cookies, so closing its window may sign you out. "
    "Once you have signed in, press Ctrl-C in the terminal instead."
)


def require_display(options: LaunchOptions) -> None:
    if options.remote or not launch_options.has_display():
        lack = "The browser is on a Grid" if options.remote else "This computer has no display"
        raise CommandError(
            "no_display",
            f"{lack}, so otto cannot open a window for you to sign in.",
            hint="Run `otto login` on a desktop (`ssh -X` will do), with OTTO_REMOTE unset.",
        )


def sign_in(options: LaunchOptions, url: str, announce: discovery.Announce = launch_options.say) -> None:
    """Returns when the person has closed the browser."""
    navigation.require_web_address(url)
    _keep_session_cookies(options, announce)
    browser = discovery.find_browser(options.browser, announce)
    profile = Profile(options.profile, browser)
    profile.claim()
    try:
        flags = [*launch_options.local_flags(profile.folder), *_FLAGS, *options.args]
        _run_until_closed([str(browser), *flags, url])
    finally:
        profile.release()


def set_to_keep_session_cookies(tab: Tab) -> bool:
    """The browser must set the preference itself: on Windows it undoes what another program wrote."""
    deadline = Deadline(_SETTINGS_SECONDS)
    page = {"context": tab.context, "url": "chrome://settings/onStartup", "wait": "interactive"}
    call = f"chrome.settingsPrivate.setPref('{launch_options.RESTORE_SESSION}', 1)"
    script = {"expression": call, "awaitPromise": True, "target": {"context": tab.context}}
    with suppress(CommandError):
        tab.send("browsingContext.navigate", page, deadline)
        return bool(tab.send("script.evaluate", script, deadline).get("result", {}).get("value"))
    return False


def _keep_session_cookies(options: LaunchOptions, announce: discovery.Announce) -> None:
    with closing(Session(replace(options, headless=True, password_prompts=True), announce)) as session:
        if set_to_keep_session_cookies(session.open_tab(Deadline())):
            return
    announce(SESSION_COOKIES_WARNING)


def _run_until_closed(command: list[str]) -> None:
    quiet = subprocess.DEVNULL
    try:
        browser = subprocess.Popen(
            command,
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            start_new_session=True,
            creationflags=detached.CREATION_FLAGS,
        )
    except OSError as error:
        raise CommandError(
            "browser_start_failed", f"{command[0]} did not start: {error.strerror}."
        ) from error
    try:
        _wait_for_last_window(browser)
    finally:
        was_running = browser.poll() is None
        _quit(browser)
    if browser.returncode and not was_running:
        message = f"The browser ended with status {browser.returncode}."
        raise CommandError("browser_start_failed", message, hint="Run `otto doctor`.")


def _wait_for_last_window(browser: subprocess.Popen[bytes]) -> None:
    """On macOS the browser outlives its last window. The processes that draw its pages do not."""
    last_page = None
    while browser.poll() is None:
        if any(map(_draws_a_page, processes.with_descendants([processes.find(browser.pid)]))):
            last_page = time.monotonic()
        elif last_page and time.monotonic() - last_page > _NO_PAGE_SECONDS:
            return
        time.sleep(_POLL_SECONDS)


def _draws_a_page(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        line = " ".join(process.cmdline())
        return "--type=renderer" in line and not any(flag in line for flag in _NOT_A_PAGE)
    return False


def _quit(browser: subprocess.Popen[bytes]) -> None:
    while browser.poll() is None:
        processes.ask_to_quit(browser.pid)
        # On Windows, a request may close only one window. Elsewhere, a second one would kill the browser.
        with suppress(subprocess.TimeoutExpired):
            browser.wait(1 if sys.platform == "win32" else None)
