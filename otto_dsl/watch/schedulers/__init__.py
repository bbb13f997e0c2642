"""The system's own scheduler. It has one entry for all watches, which starts `tick.py` every minute."""

import os
import sys

from otto_dsl.core.errors import CommandError
from otto_dsl.watch.folder import WatchFolder
from otto_dsl.watch.schedulers import cron, launchd, systemd, windows
from otto_dsl.watch.schedulers.entry import Entry, Scheduler

VARIABLE, NONE = "OTTO_SCHEDULER", "none"
SCHEDULERS: dict[str, Scheduler] = {"cron": cron, "systemd": systemd, "launchd": launchd, "windows": windows}
# A scheduler gives a program almost no variables. Runs need these to find the browser, the network and the
# desktop, and to read a page as they would in the user's terminal.
_PASSED_ON = (
    *("PATH", "TZ", "LANG", "LANGUAGE", "LC_ALL"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"),
    *("DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"),
)


def install(folder: WatchFolder) -> None:
    entry, note = Entry.of(folder.home), folder.scheduler_note()
    name = os.environ.get(VARIABLE, "").lower() or note.get("name") or _default()
    if name != NONE and name not in SCHEDULERS:
        raise CommandError("invalid_setting", f"{VARIABLE} must be one of {', '.join(SCHEDULERS)} or {NONE}.")
    if any("\n" in word for word in entry.command):
        raise CommandError(
            "scheduler_failed", "A scheduler cannot use a folder with a line break in its name."
        )
    if name in SCHEDULERS:
        SCHEDULERS[name].install(entry)
    if (earlier := note.get("name")) in SCHEDULERS and earlier != name:
        SCHEDULERS[earlier].uninstall(entry)
    environment = {key: value for key, value in os.environ.items() if key.upper() in _PASSED_ON}
    folder.save_scheduler_note({"name": name, "environment": environment})


def uninstall(folder: WatchFolder) -> None:
    if name := folder.scheduler_note().get("name"):
        if name in SCHEDULERS:
            SCHEDULERS[name].uninstall(Entry.of(folder.home))
        folder.save_scheduler_note({})


def problem(folder: WatchFolder) -> str | None:
    """Why the entry would not start."""
    if (name := folder.scheduler_note().get("name")) == NONE:
        return None
    if name in SCHEDULERS and not SCHEDULERS[name].is_running():
        return f"{name} is not running, so no watch runs by itself. Start it."
    if name not in SCHEDULERS or not SCHEDULERS[name].has(Entry.of(folder.home)):
        return "The scheduler has no entry for this otto. `otto watch resume NAME` adds it."
    return None


def _default() -> str:
    if name := {"darwin": "launchd", "win32": "windows"}.get(sys.platform):
        return name
    # cron comes first, because it also runs while the user is signed out.
    if cron.is_running():
        return "cron"
    if systemd.is_running():
        return "systemd"
    if cron.is_installed():
        return "cron"
    hint = f"Install cron. Or set {VARIABLE}={NONE}, and have `otto watch run --due` started every minute."
    raise CommandError("scheduler_failed", "This computer has neither cron nor systemd.", hint=hint)
