"""Checking that this computer can run commands. Nothing is downloaded, and the profile is not touched."""

import shutil
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from otto_dsl.browser.process import discovery
from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.process.profile import Profile, describe
from otto_dsl.browser.session.session import Session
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
    """They stop at the first that fails."""
    local = {"browser": _browser, "driver": _driver, "profile": _profile, "display": _display}
    results = []
    for name, check in {**({} if options.remote else local), "start": _start}.items():
        try:
            results.append(CheckResult(name=name, ok=True, message=check(options), hint=None))
        except CommandError as error:
            return [*results, CheckResult(name=name, ok=False, message=error.message, hint=error.hint)]
    return results


def _browser(options: LaunchOptions) -> str:
    if browser := discovery.installed_browser(options.browser):
        return str(browser)
    if fetched := discovery.cached_programs(None):
        return str(fetched.browser)
    raise _missing("browser")


def _driver(options: LaunchOptions) -> str:
    browser = Path(_browser(options))
    if driver := discovery.installed_driver(browser):
        return str(driver)
    if fetched := discovery.cached_programs(browser):
        return str(fetched.driver)
    raise _missing("driver")


def _missing(program: str) -> CommandError:
    message = f"No {program} is installed. The first command will try to download one."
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


def _start(options: LaunchOptions) -> str:
    with (
        tempfile.TemporaryDirectory(prefix="otto-doctor-") as folder,
        closing(Session(replace(options, profile=Path(folder)))) as session,
    ):
        deadline = Deadline(_START_SECONDS)
        tab = session.open_tab(deadline)
        tab.location(deadline)
        found = tab.browser.driver.capabilities
        return (
            f"Version {found['browserVersion']} starts and answers{' on the Grid' if options.remote else ''}."
        )
