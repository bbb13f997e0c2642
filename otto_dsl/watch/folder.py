"""The folder `watches` in otto's home, and the files that each watch has there."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict, cast

from otto_dsl.core import private_files
from otto_dsl.core.errors import CommandError


class Secrets(TypedDict, total=False):
    """What stays out of a watch's YAML file, so that the file can be shown and shared."""

    notify: list[str]
    input: dict[str, Any]
    # Browser settings. A Grid's address or a proxy flag may hold a password.
    launch: dict[str, Any]


class SchedulerNote(TypedDict, total=False):
    """Which scheduler has otto's entry, and the variables that it would not pass on to a run."""

    name: str
    environment: dict[str, str]


class WatchFolder:
    def __init__(self, home: str) -> None:
        self.home = home
        self.path = Path(home, "watches")
        self.history = self.path / "history.sqlite"
        self.log = self.path / "scheduler.log"

    def make(self) -> None:
        private_files.make_folder(self.path / ".locks")
        private_files.make_folder(self.path)

    def file(self, name: str) -> Path:
        return self.path / f"{name}.yaml"

    def lock(self, name: str) -> Path:
        return self.path / ".locks" / f"{name}.lock"

    def stamps(self) -> dict[str, str]:
        """Each watch's name, with a text that changes when its file does."""
        stamps = {}
        for file in sorted(self.path.glob("[!.~]*.yaml")):
            with suppress(FileNotFoundError):
                status = file.stat()
                stamps[file.stem] = f"{status.st_mtime_ns} {status.st_size}"
        return stamps

    def secrets(self, name: str) -> Secrets:
        return cast(Secrets, _read(self._secrets_file(name)))

    def save_secrets(self, name: str, secrets: Secrets) -> None:
        _write(self._secrets_file(name), secrets)

    def scheduler_note(self) -> SchedulerNote:
        return cast(SchedulerNote, _read(self.path / "scheduler.json"))

    def save_scheduler_note(self, note: SchedulerNote) -> None:
        _write(self.path / "scheduler.json", note)

    def remove(self, name: str) -> None:
        for file in (self.file(name), self._secrets_file(name)):
            file.unlink(missing_ok=True)

    def _secrets_file(self, name: str) -> Path:
        return self.path / f"{name}.secrets.json"


def _read(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes())) if os.path.exists(file) else {}
    except (ValueError, TypeError):
        hint = "Delete it, and add the watch again with --replace."
        raise CommandError("invalid_watch", f"{file} is damaged.", hint=hint) from None


def _write(file: Path, content: Mapping[str, object]) -> None:
    private_files.write(file, json.dumps(content, indent=2).encode())
