"""What a caller asks of a run, and how the run talks back."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from otto_dsl.core.deadline import Deadline
from otto_dsl.core.url_passwords import hide_passwords

AUTH_MODES = ("auto", "strict_fail", "skip")


@dataclass
class RunRequest:
    site: str | None = None
    command: str | None = None
    file: Path | None = None  # in place of site and command
    input: Any = field(default_factory=dict)  # JSON values, never coerced
    text_input: dict[str, str] = field(default_factory=dict)  # read as each field's declared type
    auth_mode: str = "auto"
    tab_session: str | None = None
    timeout_ms: float | None = None
    dry_run: bool = False
    test: bool = False
    folder: Path = field(default_factory=Path.cwd)
    trace: bool = False
    record: Path | None = None
    replay: Path | None = None
    stream_follow_ms: float | None = None  # infinite for --wait-for-interrupt
    stream_probe: bool = False
    stream_poll_interval_ms: float | None = None


@dataclass
class Caller:
    """Whoever waits for an action. Cancelling `deadline` ends the work.

    `notify` gets events by `type`: `progress` (`message`), `stream` (`event`), `slowDown` (`seconds`),
    `redirected` (`from`, `to`), and `commit`, on any thread: a write leaves only once `notify` has returned.
    """

    notify: Callable[[dict[str, Any]], object] = lambda event: None
    deadline: Deadline = field(default_factory=Deadline)
    run_id: str = field(default_factory=lambda: os.urandom(6).hex())
    warnings: list[str] = field(default_factory=list)
    # The caller's TZ variable, which may differ from the service's.
    tz: str | None = field(default_factory=lambda: os.environ.get("TZ"))
    # The envelope's status on success: a run that stopped before its commit sets "dry_run".
    status: str = "completed"
    # Secret inputs, for whoever writes logs.
    secrets: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        if (message := hide_passwords(message)) not in self.warnings:
            self.warnings.append(message)
