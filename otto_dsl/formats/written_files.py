"""Which files otto wrote with `--out`, and nobody has changed since."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from otto_dsl.core import private_files
from otto_dsl.core.errors import CommandError

RESULTS, DRY_RUN, APPENDED = "results", "dry-run", "appended"


def remember(home: str, path: Path, kind: str, content_hash: str | None = None) -> None:
    # The results are saved, so a failure here only means that the next run asks for --force.
    with suppress(OSError, CommandError):
        if path.is_file():
            private_files.make_folder((note := note_on(home, path)).parent)
            private_files.write(note, f"{kind} {content_hash or hash_of(path)}".encode())


def kind_of(home: str, path: Path) -> str | None:
    """What otto wrote in the file. None if it did not, or if the file has changed."""
    with suppress(OSError, ValueError):
        kind, content = note_on(home, path).read_text("ascii").split()
        return kind if content == hash_of(path) else None
    return None


def note_on(home: str, path: Path) -> Path:
    return Path(home, "written", hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32])


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
