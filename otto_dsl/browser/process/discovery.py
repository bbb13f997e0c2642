"""Finding a browser and its driver: those that are there, else those that Selenium Manager fetches."""

import os
import sys
from collections.abc import Callable, Iterator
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
    return next(candidates(choice, announce))


def candidates(choice: str | None, announce: Announce) -> Iterator[Programs]:
    """In the order to try them, and then an error. Only a start shows whether a driver fits its browser."""
    tried = []
    for present in present_programs(choice):
        tried.append(present)
        yield present
    browser = tried[-1].browser if tried else installed_browser(choice)
    wanted = f"a driver for {browser}" if browser else "Chrome and its driver"
    announce(f"Downloading {wanted} with Selenium Manager.")
    # When its download fails, Selenium Manager answers with whatever driver it has.
    if (fetched := _ask_manager(browser, "--timeout", str(_DOWNLOAD_SECONDS))) and fetched not in tried:
        yield fetched
    missing = f"No driver that matches {browser} is installed" if browser else "No browser is installed"
    raise CommandError(
        "browser_not_found", f"{missing}, and none could be downloaded.", hint=what_to_install()
    )


def present_programs(choice: str | None) -> Iterator[Programs]:
    """The installed ones, and then those that Selenium Manager has fetched before."""
    browser = installed_browser(choice)
    if browser and (driver := installed_driver(browser)):
        yield Programs(browser, driver)
    if cached := _ask_manager(browser, "--offline"):
        yield cached


def find_browser(choice: str | None, announce: Announce) -> Path:
    return installed_browser(choice) or find_programs(choice, announce).browser


def installed_browser(choice: str | None) -> Path | None:
    """None if Chrome would do, which Selenium Manager can fetch."""
    name = (choice or "").lower()
    places = _PLACES.get(name, [choice]) if choice else [*_PLACES["chromium"], *_PLACES["chrome"]]
    for place in places:
        if found := _find_program(os.path.expanduser(os.path.expandvars(place))):
            # Ubuntu's chromium-browser is a script that starts the snap.
            is_shim = found.name == "chromium-browser" and _SNAP_BROWSER.exists()
            return _SNAP_BROWSER if is_shim else found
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
        if found := _find_program(place):
            return found
    return None


def _find_program(name: str) -> Path | None:
    """By its whole path, or on the PATH. `shutil.which` would also run one that a site has just downloaded,
    since on Windows it looks in the current folder first.
    """
    endings = ("", ".exe") if sys.platform == "win32" else ("",)
    paths = (Path(folder, name + ending) for folder in os.get_exec_path() for ending in endings)
    return next(
        (path for path in paths if path.is_absolute() and os.path.isfile(path) and os.access(path, os.X_OK)),
        None,
    )


def is_snap(browser: Path) -> bool:
    return browser.parent.parts[-2:] == ("snap", "bin")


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
        "Install Google Chrome from https://www.google.com/chrome/. "
        "otto must be online for its first start, and after each update of Chrome."
    )
