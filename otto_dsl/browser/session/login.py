"""Signing in: the same browser and profile as for runs, but with no driver, and the person in charge."""

import signal
import subprocess
import sys
from contextlib import closing, suppress
from dataclasses import replace

from otto_dsl.browser.process import discovery
from otto_dsl.browser.process import options as launch_options
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.process.profile import Profile
from otto_dsl.browser.session.session import Session
from otto_dsl.browser.tabs import navigation
from otto_dsl.core.deadline import Deadline
from otto_dsl.core.errors import CommandError

_SETTINGS_SECONDS = 20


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
        flags = [*launch_options.local_flags(profile.folder), "--disable-background-mode", *options.args]
        _run_until_closed([str(browser), *flags, url])
    finally:
        profile.release()


def _keep_session_cookies(options: LaunchOptions, announce: discovery.Announce) -> None:
    """The browser must set the preference itself: on Windows it undoes what another program wrote."""
    with closing(Session(replace(options, headless=True, password_prompts=True), announce)) as session:
        tab = session.open_tab(Deadline())
        deadline = Deadline(_SETTINGS_SECONDS)
        page = {"context": tab.context, "url": "chrome://settings/onStartup", "wait": "interactive"}
        call = f"chrome.settingsPrivate.setPref('{launch_options.RESTORE_SESSION}', 1)"
        script = {"expression": call, "awaitPromise": True, "target": {"context": tab.context}}
        with suppress(CommandError):
            tab.send("browsingContext.navigate", page, deadline)
            if tab.send("script.evaluate", script, deadline).get("result", {}).get("value"):
                return
    announce(
        "otto could not set this browser to keep session cookies, so closing its window may sign you out. "
        "Once you have signed in, press Ctrl-C here instead."
    )


def _run_until_closed(command: list[str]) -> None:
    quiet = subprocess.DEVNULL
    try:
        browser = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
    except OSError as error:
        raise CommandError(
            "browser_start_failed", f"{command[0]} did not start: {error.strerror}."
        ) from error
    try:
        status = browser.wait()
    except KeyboardInterrupt:
        # On SIGINT the browser saves the new cookies. On SIGTERM it loses them.
        browser.send_signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGINT)
        browser.wait()
        raise
    if status:
        raise CommandError(
            "browser_start_failed", f"The browser ended with status {status}.", hint="Run `otto doctor`."
        )
