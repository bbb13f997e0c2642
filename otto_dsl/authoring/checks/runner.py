"""Running a check's command: against its recording, or on the real site."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from otto_dsl.actions.call import library_of
from otto_dsl.actions.workspace import Workspace
from otto_dsl.authoring.checks.loader import Check
from otto_dsl.core import envelope
from otto_dsl.core.settings import Settings
from otto_dsl.language.model.bundled import command_folders
from otto_dsl.runtime.request import Caller

# Performs an action in the service, which has the person's logins, and gives its value.
Ask = Callable[[str, dict[str, object]], Any]


class RunResult(NamedTuple):
    result: Any
    stopped: bool  # before its commit


class Performer:
    """Replays may run at once, in an offline browser of this process. Live runs go one at a time."""

    def __init__(self, settings: Settings, ask: Ask) -> None:
        self._library = library_of(command_folders(settings))
        self._workspace = Workspace(settings)
        self._ask = ask

    def replay(self, check: Check) -> RunResult:
        payload = check.payload() | {"replay": str(check.recording), "dryRun": check.dry_run}
        commands = self._workspace.settings.commands
        with _scratch_folder() as folder:
            answer = self._workspace.perform("command.run", payload, Caller(), folder, commands)
        return _comparable(envelope.value_of(answer), folder)

    def live(self, check: Check, *, may_commit: bool = False, record: Path | None = None) -> RunResult:
        payload = check.payload() | {"dryRun": not may_commit, "record": record and str(record)}
        with _scratch_folder() as folder, chdir(folder):
            return _comparable(self._ask("command.run", payload), folder)

    def secret_inputs(self, check: Check) -> dict[str, str]:
        """The type of each secret input that the check gives."""
        fields = self._library.file(check.command_file).input_fields or ()
        given = check.input | check.text_input
        return {each["name"]: each["type"] for each in fields if each.get("secret") and each["name"] in given}

    def cancel(self) -> None:
        for caller in self._workspace.callers.copy().values():
            caller.deadline.cancel()

    def close(self) -> None:
        self._workspace.close()


@contextmanager
def _scratch_folder() -> Iterator[str]:
    """For what the command downloads."""
    with tempfile.TemporaryDirectory(prefix="otto-check-") as folder:
        yield os.path.realpath(folder)


def _comparable(result: Any, folder: str) -> RunResult:
    """Without what differs between computers: where files were saved, and where the command is."""
    if isinstance(result, dict) and result.keys() == {"dryRun", "stoppedBefore"}:
        return RunResult({"dryRun": True, "stoppedBefore": result["stoppedBefore"]["step"]}, True)
    return RunResult(_with_relative_paths(result, folder), False)


def _with_relative_paths(value: Any, folder: str) -> Any:
    if isinstance(value, dict):
        return {key: _with_relative_paths(child, folder) for key, child in value.items()}
    if isinstance(value, list):
        return [_with_relative_paths(child, folder) for child in value]
    is_saved_file = isinstance(value, str) and value.startswith(folder + os.sep)
    return Path(value).relative_to(folder).as_posix() if is_saved_file else value
