"""events.ndjson and logs.ndjson. Each line has the service's `runId`, as ready.json does."""

from __future__ import annotations

import io
import json
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from otto_dsl.core import private_files
from otto_dsl.runtime.secrets import redact

if TYPE_CHECKING:
    from otto_dsl.core.errors import ErrorJson
    from otto_dsl.core.messages import ActionRequest, Envelope
    from otto_dsl.language.source.diagnostics import ProblemJson

EVENTS_FILE = "events.ndjson"
LOGS_FILE = "logs.ndjson"
_STATES = ("starting", "ready", "error", "stopped", "attached", "detached")  # as in ready.json
EVENT_TYPES = [*_STATES, "compiled", "compile_error", "action"]
CONTEXTS = ["service", "page"]
# Past this size a file becomes NAME.1, which replaces the last one.
ROTATE_BYTES = 2_000_000
MAX_MESSAGE_LENGTH = 4000


class LogLine(TypedDict):
    ts: str
    context: str
    level: str
    message: str


class ServiceEvent(TypedDict):
    type: str  # one of EVENT_TYPES
    error: NotRequired[ErrorJson]
    problems: NotRequired[list[ProblemJson]]
    status: NotRequired[str]  # this and the next two describe an `action`
    code: NotRequired[str | None]
    durationMs: NotRequired[int]


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Logs:
    """Inputs and results are never written, and messages lose `secrets` and whatever looks like a token."""

    def __init__(self, folder: Path, run_id: str, secrets: Callable[[], list[str]]) -> None:
        self.on_event: Callable[[ServiceEvent], object] = lambda event: None
        self._folder = folder
        self._run_id = run_id
        self._secrets = secrets
        self._lock = threading.Lock()

    def event(self, event_type: str, **fields: object) -> None:
        self.on_event(self._append(EVENTS_FILE, {"type": event_type, **fields}))

    def log(self, level: str, message: str, context: str = "service", **fields: object) -> None:
        from otto_dsl.browser.network.redaction import scrub_text

        message = scrub_text(redact(message, self._secrets())[:MAX_MESSAGE_LENGTH])
        self._write(level, message, context, **fields)

    def finished(self, request: ActionRequest, envelope: Envelope) -> None:
        payload = request["payload"] if isinstance(request["payload"], dict) else {}
        which = {
            key: name for key in ("site", "command", "file") if isinstance(name := payload.get(key), str)
        }
        error, request_id = envelope["error"], envelope["runId"]
        self.event(
            "action",
            action=request["action"],
            **which,
            requestId=request_id,
            status=envelope["status"],
            code=error and error["code"],
            durationMs=envelope["durationMs"],
        )
        what = " ".join([request["action"], *which.values()])
        if error:
            self.log("error", f"{what} failed with {error['code']}: {error['message']}", requestId=request_id)
        else:
            self._write("info", f"{what} took {envelope['durationMs']} ms", "service", requestId=request_id)

    def capture_output(self) -> None:
        """What hooks print, and what libraries warn of, goes to the log."""
        sys.stdout, sys.stderr = _LogStream(self, "info"), _LogStream(self, "warn")

    def _write(self, level: str, message: str, context: str, **fields: object) -> None:
        self._append(LOGS_FILE, {"context": context, "level": level, "message": message, **fields})

    def _append(self, name: str, fields: dict[str, object]) -> Any:
        line, path = {"ts": timestamp(), "runId": self._run_id, **fields}, self._folder / name
        # A full disk loses the line, and nothing else.
        with self._lock, suppress(OSError):
            with open(path, "a", encoding="utf-8", opener=private_files.opener) as file:
                file.write(json.dumps(line) + "\n")
                is_full = file.tell() > ROTATE_BYTES
            if is_full:
                os.replace(path, f"{path}.1")
        return line


class _LogStream(io.TextIOBase):
    def __init__(self, logs: Logs, level: str) -> None:
        self._logs = logs
        self._level = level
        self._unfinished = threading.local()

    def write(self, text: str) -> int:
        whole, _, self._unfinished.text = (getattr(self._unfinished, "text", "") + text).rpartition("\n")
        if whole:
            self._logs.log(self._level, whole)
        return len(text)


class LogReader:
    """Gives each line of logs.ndjson once, the rotated ones first, also across a rotation."""

    def __init__(self, folder: Path) -> None:
        self._paths = (folder / f"{LOGS_FILE}.1", folder / LOGS_FILE)
        self._read_up_to: dict[bytes, int] = {}

    def new_lines(self) -> Iterator[LogLine]:
        for path in self._paths:
            with suppress(FileNotFoundError), path.open("rb") as file:
                # A file keeps its first line when it is renamed.
                name = file.readline()
                file.seek(self._read_up_to.get(name, 0))
                whole = file.read().rpartition(b"\n")
                self._read_up_to[name] = file.tell() - len(whole[2])
                for text in whole[0].splitlines():
                    # A full disk may have cut a line short.
                    with suppress(ValueError, TypeError):
                        if LogLine.__annotations__.keys() <= set(line := json.loads(text)):
                            yield line
