"""Turns recordings of other tools into commands: Chrome DevTools Recorder JSON, and Selenium IDE .side."""

import json
from pathlib import Path

from otto_dsl.authoring.importers import chrome_recorder, side
from otto_dsl.authoring.importers.flow import Flow
from otto_dsl.core import limits
from otto_dsl.core.errors import CommandError, Source

_HINT = "Export the recording from Chrome's Recorder as JSON, or save the project from Selenium IDE."


def read_flows(file: Path) -> list[Flow]:
    try:
        with file.open("rb") as stream:
            content = stream.read(limits.IMPORT_BYTES + 1)
    except OSError as error:
        message = f"Could not read {file}: {error.strerror}."
        raise CommandError("invalid_import", message, hint="Check its name and folder.") from error
    return flows_in(content, file)


def flows_in(content: bytes, file: Path) -> list[Flow]:
    """One flow for a recording, and one for each test of a project."""
    if len(content) > limits.IMPORT_BYTES:
        raise limits.exceeded(file.name, limits.IMPORT_BYTES, "bytes")
    try:
        data = json.loads(content)
    except RecursionError:
        raise limits.exceeded(f"The nesting of {file.name}", limits.NESTING_DEPTH, "levels") from None
    except ValueError as error:
        source = (
            Source(str(file), error.lineno, error.colno) if isinstance(error, json.JSONDecodeError) else None
        )
        message = f"{file.name} is not JSON: {getattr(error, 'msg', error)}."
        raise CommandError("invalid_import", message, hint=_HINT, source=source) from None
    if isinstance(data, dict) and isinstance(data.get("steps"), list):
        return [chrome_recorder.convert(data, file.stem)]
    if isinstance(data, dict) and isinstance(data.get("tests"), list):
        return side.convert(data)
    raise CommandError("invalid_import", f"{file.name} has neither `steps` nor `tests`.", hint=_HINT)
