"""What outlives one action: the browser, its listeners, and what the person has allowed."""

from __future__ import annotations

import threading
from typing import TYPE_CHECKING

from otto_dsl.browser.process.options import LaunchOptions
from otto_dsl.browser.session.session import Session
from otto_dsl.core.settings import Settings
from otto_dsl.core.shared_dict import SharedDict
from otto_dsl.runtime.request import Caller

# These are imported only when needed, so that the browser can start while they load.
if TYPE_CHECKING:
    from otto_dsl.browser.network.interception import Interception
    from otto_dsl.runtime.runner import Runner


class Resources:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.session = Session(LaunchOptions.of(settings), self._announce)
        self.subscriptions: SharedDict[str, Interception] = SharedDict()
        self.callers = SharedDict[str, Caller]()
        self.control_tab: str | None = None
        # Only `otto dev` sets these three.
        self.watched_folders: list[str] = []
        self.allows_control = False
        self.eval_token: str | None = None
        self._runner: Runner | None = None
        self._lock = threading.Lock()

    @property
    def runner(self) -> Runner:
        from otto_dsl.runtime.runner import Runner

        with self._lock:
            self._runner = self._runner or Runner(self.session, self.settings.runs_folder)
            return self._runner

    def close(self) -> None:
        self.session.close()

    def _announce(self, message: str) -> None:
        for caller in self.callers.copy().values():
            caller.notify({"type": "notice", "message": message})
