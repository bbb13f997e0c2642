"""Writing a file so that a reader sees all of the old one or all of the new one."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from otto_dsl.core.errors import CommandError

_RETRIES = 20 if sys.platform == "win32" else 0
_RETRY_SECONDS = 0.05


@contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[BinaryIO]:
    """A file that replaces `path` if the block succeeds. An old file's permissions are kept."""
    try:
        if is_device(path):
            with path.open("wb") as device:
                yield device
            return
        with _temporary_file_for(path.resolve(), mode) as file:
            yield file
    except OSError as error:
        raise not_written(path, error) from error


def is_device(path: Path) -> bool:
    """/dev/stdout or a named pipe, which cannot be replaced."""
    return path.exists() and not path.is_file()


def check_writable(path: Path) -> None:
    """Tries to write, and changes nothing. Permissions do not show a read-only disk or Excel's lock."""
    try:
        if is_device(path):
            return
        if path.exists():
            path.open("r+b").close()
        folder = next(each for each in path.resolve().parents if each.exists())
        (trial := _temporary_path_in(folder)).mkdir()
        try:
            # The disk may refuse the name: it is too long, or on Windows it holds a ? or a *.
            (trial / path.name).touch()
            (trial / path.name).unlink()
        finally:
            trial.rmdir()
    except OSError as error:
        raise not_written(path, error) from error


def not_written(path: Path, error: OSError) -> CommandError:
    locked = isinstance(error, PermissionError) and os.path.exists(path)
    return CommandError(
        "file_not_written",
        f"Could not write {path}: {error.strerror}.",
        hint="If the file is open in Excel or another program, close it first." if locked else None,
    )


@contextmanager
def _temporary_file_for(path: Path, mode: int) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_path_in(path.parent)
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            # There may be no old file, and some disks have no permissions.
            with suppress(OSError):
                temporary.chmod(path.stat().st_mode & mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while either file is open, as it briefly is in a reader or a virus scanner."""
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            new.replace(old)
            return
        time.sleep(_RETRY_SECONDS)
    new.replace(old)


def _temporary_path_in(folder: Path) -> Path:
    return folder / f".otto-{os.urandom(6).hex()}.tmp"
