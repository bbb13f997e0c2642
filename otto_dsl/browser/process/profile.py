"""otto's own browser profile: where it is, who holds it, and what an owner that was killed left behind."""

import hashlib
import json
import os
import re
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from otto_dsl.browser.process import discovery, processes
from otto_dsl.core.errors import CommandError

# Long enough for a browser to write its cookies on a busy machine.
LEAVING_SECONDS = 5

_EVERYDAY_PROFILES = (
    "~/.config/chromium",
    "~/.config/google-chrome",
    "$XDG_CONFIG_HOME/chromium",
    "$XDG_CONFIG_HOME/google-chrome",
    "~/snap/chromium/common/chromium",
    "~/Library/Application Support/Chromium",
    "~/Library/Application Support/Google/Chrome",
    r"%LOCALAPPDATA%\Chromium\User Data",
    r"%LOCALAPPDATA%\Google\Chrome\User Data",
)


class Profile:
    """Only one browser can use a profile, so it is claimed before the start and released after the end."""

    def __init__(self, wanted: Path, browser: Path) -> None:
        _refuse_everyday_profile(wanted)
        self.folder = _within_reach_of_snap(wanted) if discovery.is_snap(browser) else wanted.absolute()
        self.downloads = self.folder / "otto-downloads"
        self._record = self.folder / "otto-owner.json"
        self._lock = FileLock(self.folder / "otto.lock", mode=0o600, thread_local=False)

    def claim(self) -> None:
        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
            self.folder.chmod(0o700)
            self._lock.acquire(blocking=False)
            self._take_over()
        except Timeout:
            raise self._locked(self._recorded("owner")) from None
        except OSError as error:
            self._lock.release()
            raise CommandError(
                "profile_unusable", f"otto cannot write to its profile, {self.folder}: {error.strerror}."
            ) from error

    def record(self, **pids: int) -> None:
        """Note our processes, so that the next owner can end them if we are killed."""
        record = self._read() | {role: processes.identity(pid) for role, pid in pids.items()}
        self._record.touch(0o600)
        self._record.write_text(json.dumps(record), "utf-8")

    def release(self) -> None:
        self._record.unlink(missing_ok=True)
        shutil.rmtree(self.downloads, ignore_errors=True)
        self._forget_tabs()
        self._lock.release()

    def holder(self) -> psutil.Process | None:
        """The otto, or else the browser, that is using the profile now."""
        return self._recorded("owner") or self._browser_inside()

    def _take_over(self) -> None:
        driver, browser = self._recorded("driver"), self._recorded("browser")
        if "driver" in self._read():
            processes.end_driver(driver, browser or self._browser_inside(), LEAVING_SECONDS)
        if other_browser := self._browser_inside():
            self._lock.release()
            raise self._locked(other_browser)
        # The browser takes its own stale lock for a live one if the computer's name has changed.
        for leftover in (self._record, *self.folder.glob("Singleton*")):
            leftover.unlink(missing_ok=True)
        self._forget_tabs()
        self.record(owner=os.getpid())

    def _forget_tabs(self) -> None:
        """The browser restores its last session to keep session cookies, and would load those pages again.

        A file in place of each folder of saved tabs stops it from saving more, in a copy of the profile too.
        """
        for sessions in self.folder.glob("*/Sessions*"):
            shutil.rmtree(sessions, ignore_errors=True)
            with suppress(OSError):
                sessions.touch(0o600)

    def _read(self) -> dict[str, processes.Identity]:
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(self._record.read_text("utf-8")))
        return {}

    def _recorded(self, role: str) -> psutil.Process | None:
        identity = self._read().get(role)
        return processes.find(*identity) if identity else None

    def _browser_inside(self) -> psutil.Process | None:
        """The browser's own lock is a link to "computer-pid". On Windows it is a file that names nobody."""
        if (self.folder / "lockfile").exists():
            return next(filter(self._is_browser_inside, psutil.process_iter()), None)
        with suppress(OSError, ValueError, psutil.Error):
            process = processes.find(int(os.readlink(self.folder / "SingletonLock").rpartition("-")[2]))
            if process and self.folder.name in " ".join(process.cmdline()):
                return process
        return None

    def _is_browser_inside(self, process: psutil.Process) -> bool:
        with suppress(OSError, psutil.Error):
            flags = dict(word.partition("=")[::2] for word in process.cmdline())
            # The browser's helper processes have a type.
            return "--type" not in flags and self.folder.samefile(flags.get("--user-data-dir") or os.devnull)
        return False

    def _locked(self, holder: psutil.Process | None) -> CommandError:
        return CommandError(
            "profile_locked",
            f"The profile {self.folder} is in use by {describe(holder)}.",
            hint="Close that browser window, or run `otto stop`, and try again.",
            details={"profile": str(self.folder), "pid": holder and holder.pid},
        )


def describe(holder: psutil.Process | None) -> str:
    with suppress(OSError, psutil.Error):
        if holder:
            is_service = re.search(r"otto_dsl\.service|otto(\.exe)? dev\b", " ".join(holder.cmdline()))
            name = "otto's service" if is_service else holder.name()
            return f"{name} (process {holder.pid})"
    return "another otto"


def _refuse_everyday_profile(wanted: Path) -> None:
    for place in _EVERYDAY_PROFILES:
        if wanted.resolve().is_relative_to(Path(os.path.expandvars(place)).expanduser().resolve()):
            raise CommandError(
                "profile_refused",
                f"{wanted} is your everyday browser profile, which Chrome does not let programs control.",
                hint="Leave OTTO_PROFILE unset, and sign in to otto's own profile with `otto login SITE`.",
            )


def _within_reach_of_snap(wanted: Path) -> Path:
    """A snap can write to no hidden folder of the home, and to nothing outside it."""
    wanted, home = wanted.absolute(), Path.home()
    if wanted.is_relative_to(home) and not str(wanted.relative_to(home)).startswith("."):
        return wanted
    return home / "snap/chromium/common/otto" / hashlib.sha256(os.fsencode(wanted)).hexdigest()[:12]
