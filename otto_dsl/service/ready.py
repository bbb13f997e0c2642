"""ready.json: the state of the service. schemas/ready.schema.json describes it."""

from __future__ import annotations

import json
import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

import psutil

from otto_dsl import __version__
from otto_dsl.browser.process import processes
from otto_dsl.core import envelope, private_files
from otto_dsl.core.errors import CommandError, ErrorJson
from otto_dsl.core.settings import Settings
from otto_dsl.service.logs import Logs, timestamp

if TYPE_CHECKING:
    from otto_dsl.browser.session.session import Session


class ReadyState(TypedDict, total=False):
    """A file that is missing or damaged has none of these keys."""

    schemaVersion: int
    runId: str
    version: str
    mode: str
    pid: int
    processStartTime: float
    browserPid: int | None
    startedAt: str
    ts: str
    status: str
    runtime: str
    executorAttachedAt: str | None
    error: ErrorJson | None
    stale: bool  # `read` adds this and `path`
    path: str


def path_of(settings: Settings) -> Path:
    return settings.state_folder / "ready.json"


class ReadyFile:
    """Each change is also an event. A full disk stops neither the service nor its runs."""

    def __init__(self, settings: Settings, run_id: str, logs: Logs, foreground: bool) -> None:
        self._path = path_of(settings)
        self._logs = logs
        self._lock = threading.RLock()
        self._is_saved = False
        pid, process_started = processes.identity(os.getpid())
        self.contents: ReadyState = {
            "schemaVersion": envelope.READY_SCHEMA,
            "runId": run_id,
            "version": __version__,
            "mode": "dev" if foreground else "background",
            "pid": pid,
            "processStartTime": process_started,
            "browserPid": None,
            "startedAt": timestamp(),
            "ts": "",
            "status": "",
            "runtime": "detached",
            "executorAttachedAt": None,
            "error": None,
        }
        self.update(status="starting")

    def update(self, **changes: Unpack[ReadyState]) -> None:
        with self._lock:
            old, new = self.contents, self.contents | changes | {"ts": timestamp()}
            self.contents = new
            self._save()
            if (status := new["status"]) != old["status"]:
                self._logs.event(status, **({"error": new["error"]} if status == "error" else {}))
            if new["runtime"] != old["runtime"]:
                self._logs.event(new["runtime"])

    def observe(self, session: Session) -> None:
        """Note whether the browser can be driven."""
        with self._lock:
            runtime, pid = "attached" if session.running else "detached", session.browser_pid
            if (runtime, pid) != (self.contents["runtime"], self.contents["browserPid"]):
                since = timestamp() if runtime == "attached" else None
                self.update(runtime=runtime, browserPid=pid, executorAttachedAt=since)
            elif not (self._is_saved and self._path.exists()):
                self._save()

    def _save(self) -> None:
        try:
            private_files.write(self._path, json.dumps(self.contents, indent=2).encode())
            self._is_saved = True
        except CommandError:
            self._is_saved = False


def read(settings: Settings) -> ReadyState:
    """The file's contents, with its `path`. It is `stale` if its service was killed."""
    contents = _contents(settings)
    stale = contents.get("status") not in (None, "stopped") and not _process_of(contents)
    if stale or "status" not in contents:
        contents |= {
            "status": "stopped",
            "runtime": "detached",
            "browserPid": None,
            "executorAttachedAt": None,
        }
    return {**contents, "stale": stale, "path": str(path_of(settings))}


def live_process(settings: Settings) -> psutil.Process | None:
    contents = _contents(settings)
    return None if contents.get("status") == "stopped" else _process_of(contents)


def _contents(settings: Settings) -> ReadyState:
    try:
        return cast(ReadyState, dict(json.loads(path_of(settings).read_bytes())))
    except (OSError, ValueError, TypeError):
        return {}


def _process_of(contents: ReadyState) -> psutil.Process | None:
    match contents:
        case {"pid": int(pid), "processStartTime": float(started)} if pid > 0:
            return processes.find(pid, started)
    return None
