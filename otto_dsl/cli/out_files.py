"""`--out FILE`: in the format of the file's ending, or else of `--output`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from otto_dsl.atomic import replacing
from otto_dsl.cli import formats
from otto_dsl.cli.flatten import split
from otto_dsl.cli.invocation import Invocation, usage_error
from otto_dsl.errors import CommandError


def check(otto: Invocation, out: str | os.PathLike[str]) -> None:
    """Before the work, so that a slip in the name does not cost a run."""
    check_writable(out)
    format_for(otto, Path(out))


def check_writable(out: str | os.PathLike[str]) -> None:
    path = Path(out).expanduser()
    if path.is_dir():
        raise usage_error(f"--out needs a file, but {path} is a folder.", f"Try --out {path / 'results.csv'}")
    nearest = next(each for each in (path, *path.absolute().parents) if each.exists())
    if not os.access(nearest, os.W_OK) or not (nearest == path or nearest.is_dir()):
        raise CommandError("file_not_written", f"{path} cannot be written: {nearest} is not open to you.")


def save(otto: Invocation, value: Any, out: str | os.PathLike[str]) -> CommandError | None:
    """An error is returned, not raised, so that the value is printed instead of lost."""
    path = Path(out).expanduser()
    try:
        formats.write(value, format_for(otto, path), path)
    except CommandError as error:
        error.message += " The command itself succeeded, and its result was printed instead."
        error.retryable = False
        return error
    rows = len(split(value)[0])
    _say_saved(otto, path, f"{rows:,} rows " if rows > 1 else "")
    return None


def save_bytes(otto: Invocation, content: bytes, out: str) -> Path:
    with replacing(path := Path(out).expanduser()) as file:
        file.write(content)
    _say_saved(otto, path)
    return path


def _say_saved(otto: Invocation, path: Path, what: str = "") -> None:
    if not otto.prints_envelopes:
        otto.say(f"Saved {what}to {path}")


def format_for(otto: Invocation, path: Path) -> str:
    named = formats.format_of(path)
    # With json, `--output` is about the envelope on stdout.
    if otto.flags.get("output") and otto.output not in ("pretty", "json"):
        return otto.output
    if named or otto.output != "pretty":
        return named or otto.output
    raise usage_error(
        f"The name {path.name} does not say which format to write.",
        f"End it in one of {', '.join(formats.ENDINGS)}, or add --output FORMAT.",
    )
