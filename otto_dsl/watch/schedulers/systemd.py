"""systemd: a timer of the user's own, and the service that it starts."""

import os
import re
from pathlib import Path

from otto_dsl.core import atomic_write
from otto_dsl.watch.schedulers.entry import Entry, run, succeeds

_SYSTEMCTL = ("systemctl", "--user")


def units_of(entry: Entry) -> dict[str, str]:
    program, *arguments = entry.command
    # systemd expands variables in the arguments only.
    words = [program, *(each.replace("$", "$$") for each in arguments)]
    command = " ".join('"{}"'.format(re.sub(r'["\\]', r"\\\g<0>", each).replace("%", "%%")) for each in words)
    return {
        f"{entry.name}.service": (
            "[Unit]\nDescription=Run otto's watches that are due\n\n"
            # A command may have joined the background service that this run started.
            f"[Service]\nType=oneshot\nExecStart={command}\nKillMode=process\nLogLevelMax=notice\n"
        ),
        f"{entry.name}.timer": (
            "[Unit]\nDescription=Run otto's watches that are due\n\n"
            "[Timer]\nOnCalendar=minutely\nAccuracySec=5s\n\n[Install]\nWantedBy=timers.target\n"
        ),
    }


def is_running() -> bool:
    return succeeds(*_SYSTEMCTL, "show-environment")


def has(entry: Entry) -> bool:
    return succeeds(*_SYSTEMCTL, "is-active", f"{entry.name}.timer")


def install(entry: Entry) -> None:
    for name, text in units_of(entry).items():
        with atomic_write.replacing(_folder() / name) as file:
            file.write(os.fsencode(text))
    run(*_SYSTEMCTL, "daemon-reload")
    run(*_SYSTEMCTL, "enable", "--now", f"{entry.name}.timer")


def uninstall(entry: Entry) -> None:
    run(*_SYSTEMCTL, "disable", "--now", f"{entry.name}.timer", check=has(entry))
    for name in units_of(entry):
        (_folder() / name).unlink(missing_ok=True)
    run(*_SYSTEMCTL, "daemon-reload", check=False)


def _folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "systemd", "user")
