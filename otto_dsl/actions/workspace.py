"""Performing an action by its name."""

from __future__ import annotations

import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from otto_dsl.actions.action import Action
from otto_dsl.actions.call import Call, library_of
from otto_dsl.actions.commands import alias
from otto_dsl.actions.registry import ACTIONS
from otto_dsl.actions.resources import Resources
from otto_dsl.core import envelope
from otto_dsl.core.errors import CommandError, did_you_mean
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.runtime.request import Caller
from otto_dsl.runtime.secrets import redact

if TYPE_CHECKING:
    from otto_dsl.core.envelope import Envelope


class Workspace(Resources):
    def __init__(self, settings: Settings, unlisted: Mapping[str, Action] | None = None) -> None:
        super().__init__(settings)
        self._unlisted = {} if unlisted is None else unlisted

    def perform(self, name: str, payload: Any, caller: Caller, folder: str, commands: list[str]) -> Envelope:
        """Never raises. `folder` is the caller's current folder, and `commands` are its further folders."""
        started, value, error = time.monotonic(), None, None
        self.callers[caller.run_id] = caller
        try:
            values = self.settings.values | {"commands": [*commands, *self.watched_folders]}
            folders = command_folders(Settings(values))
            action = self._unlisted.get(name) or _find(name, folders)
            value = action.run(Call(name, action.checked(payload), caller, self, Path(folder), folders))
        except BaseException as problem:
            error = envelope.as_command_error(problem)
            error.message = redact(error.message, caller.secrets)
        finally:
            self.callers.pop(caller.run_id)
        return envelope.make(
            name, started, value, error, status=caller.status, run_id=caller.run_id, warnings=caller.warnings
        )


def _find(name: str, folders: list[Path]) -> Action:
    if action := ACTIONS.get(name):
        return action
    if target := library_of(folders).alias(name):
        return alias(name, *target)
    raise CommandError("unknown_action", f'"{name}" is not an action.', hint=did_you_mean(name, ACTIONS))
