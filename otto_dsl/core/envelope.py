"""The form of every answer. schemas/envelope.schema.json describes it."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from otto_dsl.core.errors import CommandError
    from otto_dsl.core.messages import Envelope as Envelope

SCHEMA = 1
# The `schemaVersion` of ready.json.
READY_SCHEMA = 1


def make(
    command: str,
    started: float,
    value: Any = None,
    error: CommandError | None = None,
    *,
    status: str = "completed",
    run_id: str | None = None,
    warnings: list[str] | None = None,
) -> Envelope:
    """`started` is a reading of `time.monotonic`."""
    if error:
        status = "interrupted" if error.code == "cancelled" else "failed"
    return {
        "schema": SCHEMA,
        "ok": error is None,
        "command": command,
        "status": status,
        "runId": run_id or new_id(),
        "durationMs": round((time.monotonic() - started) * 1000),
        "value": value,
        "warnings": warnings or [],
        "error": error.to_json() if error else None,
    }


def new_id() -> str:
    return os.urandom(6).hex()


def value_of(envelope: Envelope) -> Any:
    """The value, or the envelope's error raised."""
    if not envelope["error"]:
        return envelope["value"]
    from otto_dsl.core.errors import CommandError

    raise CommandError.from_json(envelope["error"])


def new_error(code: str, message: str, hint: str | None = None) -> CommandError:
    """For the thin client, which imports the errors only when it needs one."""
    from otto_dsl.core.errors import CommandError

    return CommandError(code, message, hint=hint)


def as_command_error(problem: BaseException) -> CommandError:
    """Whatever was raised, as an error with a code."""
    from otto_dsl.core.errors import CommandError

    if isinstance(problem, CommandError):
        return problem
    if isinstance(problem, KeyboardInterrupt):
        return CommandError("cancelled", "Interrupted.")
    if isinstance(problem, OSError) and problem.strerror:
        place = f": {problem.filename}" if problem.filename else ""
        return CommandError("system_error", f"{problem.strerror}{place}.")
    import traceback

    frames = traceback.extract_tb(problem.__traceback__)[-5:]
    return CommandError(
        "internal_error",
        f"Internal error in otto: {type(problem).__name__}: {problem}",
        details={"where": [f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames]},
    )
