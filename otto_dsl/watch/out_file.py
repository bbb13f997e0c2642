"""Adding a watch's new rows to its file, each exactly once.

The new version of the file is written beside it, noted in the history, and then renamed. After a crash, the
rows were added if, and only if, that staged file is gone.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from otto_dsl.core import atomic_write
from otto_dsl.formats import appending, writers, written_files
from otto_dsl.watch.history import WatchHistory


class Staged(NamedTuple):
    file: str
    target: str
    last_row_id: int
    content_hash: str


def check(home: str, out: Path, force: bool) -> Path:
    """The file that rows would go to today, once it is known that they can."""
    path = writers.dated(str(out))
    atomic_write.check_writable(path)
    if not force:
        appending.check_nothing_is_lost(home, path, str(writers.format_of(path)))
    return path


def save_rows(home: str, history: WatchHistory, out: Path, force: bool) -> None:
    _finish(home, history)
    if not (rows := history.unsaved_rows()):
        return
    path = writers.dated(str(out))
    format, target = str(writers.format_of(path)), path.resolve()
    file = target.with_name(f".{target.name}.{history.name}.tmp")
    with appending.locked(home, path):
        check(home, out, force)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()
            if target.exists():
                shutil.copymode(target, file)
            appending.append(list(rows.values()), format, path, save_as=file)
            staged = Staged(str(file), str(target), max(rows), written_files.hash_of(file))
            _flush(file.parent)
            history.update(staged=json.dumps(staged))
            file.replace(target)
            _flush(file.parent)
        except OSError as error:
            raise atomic_write.not_written(path, error) from error
        finally:
            _finish(home, history)
            file.unlink(missing_ok=True)


def _flush(folder: Path) -> None:
    """So that its list of files survives a power cut. Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _finish(home: str, history: WatchHistory) -> None:
    if not (noted := history.state.staged):
        return
    staged = Staged(*json.loads(noted))
    file, target = Path(staged.file), Path(staged.target)
    was_renamed = target.exists() and not file.exists()
    if was_renamed:
        written_files.remember(home, target, written_files.APPENDED, staged.content_hash)
    with history.transaction():
        if was_renamed:
            history.remove_unsaved_rows(staged.last_row_id)
        history.update(staged=None)
    file.unlink(missing_ok=True)
