"""launchd, on macOS: an agent of the user's own."""

import os
import plistlib
from pathlib import Path

from otto_dsl.core import atomic_write
from otto_dsl.watch.schedulers.entry import Entry, run, succeeds


def plist_of(entry: Entry) -> bytes:
    agent = {
        "Label": entry.name,
        "ProgramArguments": entry.command,
        "StartInterval": 60,
        "RunAtLoad": True,
        # The default would slow the browser's disk and processor use.
        "ProcessType": "Interactive",
    }
    return plistlib.dumps(agent)


def is_running() -> bool:
    return succeeds("launchctl", "print", _domain())


def has(entry: Entry) -> bool:
    return _file(entry).exists() and _file(entry).read_bytes() == plist_of(entry) and _is_loaded(entry)


def install(entry: Entry) -> None:
    # Loading it again would end a run that is in progress.
    if not has(entry):
        uninstall(entry)
        with atomic_write.replacing(_file(entry), 0o644) as file:
            file.write(plist_of(entry))
        run("launchctl", "bootstrap", _domain(), str(_file(entry)))


def uninstall(entry: Entry) -> None:
    if _is_loaded(entry):
        run("launchctl", "bootout", f"{_domain()}/{entry.name}")
    _file(entry).unlink(missing_ok=True)


def _is_loaded(entry: Entry) -> bool:
    return succeeds("launchctl", "print", f"{_domain()}/{entry.name}")


def _domain() -> str:
    return f"gui/{os.getuid()}"  # type: ignore[attr-defined,unused-ignore]


def _file(entry: Entry) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{entry.name}.plist"
