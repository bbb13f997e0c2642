"""Finding a browser and its driver: those that are there, else those that Selenium Manager fetches."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from otto_dsl.core.errors import CommandError

Announce = Callable[[str], object]

_SNAP_BROWSER = Path("/snap/bin/chromium")
_DOWNLOAD_SECONDS = 300
_WINDOWS_ROOTS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_PLACES = {
    "chromium": [
        "chromium",
        "chromium-browser",
        "/Applications/Chromium.app/Contents/MacOS/Chromium",
        *(rf"%{root}%\Chromium\Application\chrome.exe" for root in _WINDOWS_ROOTS),
    ],
    "chrome": [
        "google-chrome",
        "google-chrome-stable",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "~/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        *(rf"%{root}%\Google\Chrome\Application\chrome.exe" for root in _WINDOWS_ROOTS),
    ],
}


class Programs(NamedTuple):
    browser: Path
    driver: Path


def find_programs(choice: str | None, announce: Announce) -> Programs:
    browser = installed_browser(choice)
    driver = installed_driver(browser) if browser else None
    return Programs(browser, driver) if browser and driver else managed_programs(browser, announce)


def find_browser(choice: str | None, announce: Announce) -> Path:
    return installed_browser(choice) or managed_programs(None, announce).browser


def installed_browser(choice: str | None) -> Path | None:
    """None if Chrome would do, which Selenium Manager can fetch."""
    name = (choice or "").lower()
    places = _PLACES.get(name, [choice]) if choice else [*_PLACES["chromium"], *_PLACES["chrome"]]
    for place in places:
        if found := shutil.which(os.path.expanduser(os.path.expandvars(place))):
            # Ubuntu's chromium-browser is a script that starts the snap.
            is_shim = Path(found).name == "chromium-browser" and _SNAP_BROWSER.exists()
            return _SNAP_BROWSER if is_shim else Path(found).absolute()
    if name in ("", "chrome"):
        return None
    raise CommandError(
        "browser_not_found",
        f'The browser "{choice}" was not found.',
        hint=f"Set OTTO_BROWSER to chromium, chrome or the path of one of them. {what_to_install()}",
    )


def installed_driver(browser: Path) -> Path | None:
    """Links stay unresolved: a snap's programs are all links to one launcher, which goes by the name."""
    beside = [browser.with_name(name) for name in (f"{browser.name}.chromedriver", "chromedriver")]
    for place in (os.environ.get("SE_CHROMEDRIVER", ""), *map(str, beside), "chromedriver"):
        if found := shutil.which(place):
            return Path(found)
    return None


def is_snap(browser: Path) -> bool:
    return browser.parent.parts[-2:] == ("snap", "bin")


def managed_programs(browser: Path | None, announce: Announce) -> Programs:
    """What Selenium Manager has fetched before; else it goes online, and the person is told."""
    if cached := cached_programs(browser):
        return cached
    wanted = f"a driver for {browser}" if browser else "Chrome and its driver"
    announce(f"Downloading {wanted} with Selenium Manager.")
    if fetched := _ask_manager(browser, "--timeout", str(_DOWNLOAD_SECONDS)):
        return fetched
    missing = f"No driver that matches {browser} is installed" if browser else "No browser is installed"
    raise CommandError(
        "browser_not_found", f"{missing}, and none could be downloaded.", hint=what_to_install()
    )


def cached_programs(browser: Path | None) -> Programs | None:
    return _ask_manager(browser, "--offline")


def _ask_manager(browser: Path | None, *flags: str) -> Programs | None:
    from selenium.common.exceptions import WebDriverException
    from selenium.webdriver.common.selenium_manager import SeleniumManager

    arguments = ["--browser", "chrome", "--avoid-stats", "--skip-driver-in-path", *flags]
    try:
        paths = SeleniumManager().binary_paths(
            arguments + (["--browser-path", str(browser)] if browser else [])
        )
    except WebDriverException:
        return None
    programs = Programs(
        browser or Path(paths.get("browser_path") or ""), Path(paths.get("driver_path") or "")
    )
    return programs if all(path.is_file() for path in programs) else None


def what_to_install() -> str:
    if sys.platform == "linux":
        return "Install Chromium and its driver: on Debian, `sudo apt install chromium chromium-driver`."
    return (
        "Install Google Chrome from https://www.google.com/chrome/, and stay online for otto's first start."
    )
