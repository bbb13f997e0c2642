"""Using the browser for a scheduled run without disturbing the person at the computer."""

import time
from contextlib import suppress

import psutil

from otto_dsl.browser.process.options import has_display
from otto_dsl.core.errors import CommandError
from otto_dsl.core.settings import Settings
from otto_dsl.service import client, ready
from otto_dsl.service.launcher import stop_service
from otto_dsl.service.logs import EVENTS_FILE

QUIET_SECONDS = 120


def without_windows(settings: Settings) -> Settings:
    """Where no window can open, the settings stay as they are, so that a running service is shared."""
    if has_display() or _shows_windows(settings):
        return Settings(settings.values | {"headless": True})
    return settings


def is_in_use(settings: Settings) -> bool:
    """Whether the person is working with otto's visible browser, which a hidden one would have to replace."""
    if not _shows_windows(settings):
        return False
    with suppress(OSError):
        # A batch has no tab open between its rows.
        if time.time() - (settings.state_folder / EVENTS_FILE).stat().st_mtime < QUIET_SECONDS:
            return True
    return _has_tabs(settings)


class StartedServices:
    """Stops the services that scheduled runs have started, so that no browser is left waiting."""

    def __init__(self) -> None:
        self._started: dict[str, Settings] = {}

    def note(self, settings: Settings, id_before: str | None) -> None:
        if (now := service_id(settings)) and now != id_before:
            self._started[now] = settings

    def close(self) -> None:
        for started, settings in self._started.items():
            with suppress(CommandError):  # someone else has begun to use it
                if service_id(settings) == started and not _has_tabs(settings):
                    stop_service(settings, only_if_idle=True)


def service_id(settings: Settings) -> str | None:
    state = ready.read(settings)
    return None if state["status"] == "stopped" else state.get("runId")


def _shows_windows(settings: Settings) -> bool:
    with suppress(psutil.Error):
        if pid := ready.read(settings).get("browserPid"):
            return "--headless" not in " ".join(psutil.Process(pid).cmdline())
    return False


def _has_tabs(settings: Settings) -> bool:
    answer = client.call("primitive.tab.query", {}, settings, starts=False)
    return bool(answer["ok"] and answer["value"]["tabSessions"])
